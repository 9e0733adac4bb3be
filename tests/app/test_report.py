"""The example as a new user meets it: the tutorial, and the report in a real browser."""

import re
from pathlib import Path

import pytest

from ppigraph.ingest.example import write_example
from ppigraph.ingest.taxa import SIMULATED_TAXON
from support import releases
from support.browser import chromium, open_report
from support.commands import command

MARKUP = "<img/src=x/onerror=alert(1)></script><a/href=//x>%{x}"


@pytest.fixture(scope="module")
def browser():
    with chromium() as opened:
        yield opened


@pytest.fixture
def page(browser):
    browser.page.goto("about:blank")
    yield browser.page
    assert browser.errors == []
    assert all(url.startswith("file:") for url in browser.requests)


def _drawn(page):
    return {text.strip() for text in page.locator("#network .annotation-text").all_text_contents()}


def _click_point(page, selector):
    (point := page.locator(selector).first).scroll_into_view_if_needed()
    box = point.bounding_box()
    page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    page.wait_for_selector(".hovertext")
    tooltip = page.locator(".hovertext").first.text_content()
    page.mouse.down()
    page.mouse.up()
    return tooltip


# py2neo, which is no longer maintained, uses what Python has since deprecated.
@pytest.mark.filterwarnings("ignore::DeprecationWarning:py2neo", "ignore::DeprecationWarning:interchange")
def test_the_tutorial_runs(example, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    written = (example.folder / "report.html").stat().st_mtime_ns
    text = (Path(__file__).parents[2] / "docs/python.md").read_text(encoding="utf-8")
    names = {}
    exec("\n".join(re.findall(r"```python\n(.*?)```", text, re.DOTALL)), names)

    assert (len(names["best"]), len(names["top_ten"]), len(names["plate"])) == (20, 10, 24)
    assert "Did you mean" in names["message"]
    assert set(names["path"]["status"]) == {"known"}
    assert names["graph"].number_of_edges() == 1600
    assert names["records"][0]["proteins"] == 400
    assert names["node"]["id"] == names["protein"]
    assert {path.name for path in tmp_path.iterdir()} == {"plate.xlsx", "network.cx2", "report.html"}
    assert (example.folder / "report.html").stat().st_mtime_ns == written, "its `run` changed nothing"


def test_run_writes_the_report_again_when_it_is_missing(example):
    (path := example.folder / "report.html").unlink()
    assert f"The report is at {path}" in command("run", "--example").stderr
    assert path.stat().st_size < 6_000_000


def test_search_network_and_charts(example, page):
    best = example.predictions(top=1).iloc[0]
    open_report(page, example.folder / "report.html")
    assert page.is_visible("#simulated")
    assert best["reason"] in page.locator("#rows tr").first.inner_text()
    assert page.locator("#baselines .bars .point").count() == 3
    assert page.locator("#calibration .points .point").count() > 2

    partners = example.partners("SIMG7")
    predicted = partners[partners["status"] == "predicted"]
    page.fill("#search", "simg7")
    assert page.inner_text("#found") == f"{len(predicted)} predictions found."
    page.fill("#search", "no such thing")
    assert page.locator("#rows tr").count() == 0

    page.fill("#protein", "SIM00009")
    page.select_option("#partners", "50")
    partners = example.partners("SIM00009", top=50)
    labels = partners["gene_b"].fillna(partners["b"])
    assert _drawn(page) == {page.inner_text("#centre"), *labels}
    lines = page.eval_on_selector_all(
        "#network .legendlines path", "all => all.map(e => e.style.strokeDasharray)"
    )
    assert [bool(dashes) for dashes in lines] == [False, True, False]

    tooltip = _click_point(page, "#network .scatterlayer .trace:last-child .point")
    assert "Predicted, with score" in tooltip
    page.wait_for_function("label => centre.textContent === label", arg=labels[0])

    assert "Nucleus" in page.text_content("#map .legend")
    page.select_option("#colour", "family")
    page.select_option("#vector", "sequence")
    assert "family" in page.text_content("#map .legend")


def test_a_new_release_a_second_species_and_names_that_look_like_markup(example, page, tmp_path):
    example.ingest(write_example(tmp_path, release=5)[0])
    record = {"Gene Names": MARKUP, "Protein families": f"{MARKUP} family"}
    example.ingest(
        releases.uniprot(tmp_path / "odd.tsv", {"P00001": record, "P00002": "PLAIN"}),
        releases.dip(tmp_path / "<b>.txt", [(1, 2)]),
    )
    confirmed = example.query(recipe="confirmed", release="2025-01-01")
    path = example.report(tmp_path / "both.html")

    open_report(page, path)
    assert page.input_value("#species") == str(SIMULATED_TAXON)
    assert f"Predictions confirmed: {len(confirmed)}" in page.inner_text("#changes")
    assert page.locator("#changes button").first.inner_text() == confirmed.loc[0, "label_a"]

    with page.expect_event("load"):
        page.select_option("#species", "4932")
    page.wait_for_selector("body[data-ready]")
    assert "No model is active" in page.inner_text("#verdict")
    assert page.inner_text("#centre") == MARKUP
    assert _drawn(page) == {MARKUP, "PLAIN"}
    assert "<b>.txt" in page.inner_text("#changes")
    assert page.locator("img, #network a[href], #changes b").count() == 0
