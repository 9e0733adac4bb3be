"""Times every recipe, and the report, on a workspace that holds DIP yeast.

ppigraph run Scere20170205.txt.gz yeast.tsv.gz --offline --workspace yeast
python benchmarks/recipes.py yeast
"""

import shutil
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median

from playwright.sync_api import sync_playwright

import ppigraph

# Hubs, the largest compartment and the largest family: the slow cases.
_PARAMETERS = {
    "protein": "CDC28",
    "other": "SSB1",
    "location": "Nucleus",
    "family": "Protein kinase superfamily",
    "pubmed": 11283351,
    "members": "ARP2,ARP3,ARC15,ARC18,ARC19,ARC35",
}
_OTHERWISE = {"between-families": {"other": "Cyclin family"}, "shortest-path": {"other": "COX4"}}


def _seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def time_recipes(workspace: ppigraph.Workspace) -> None:
    workspace.status()  # the server is up before any clock starts
    print(f"{'recipe':20} {'rows':>5} {'first, ms':>10} {'median of 9, ms':>16}")
    for name, needs in workspace.recipes()[["name", "parameters"]].itertuples(index=False):
        given = {key: value for key, value in _PARAMETERS.items() if key in needs.split()}
        ask = partial(workspace.query, recipe=name, **given | _OTHERWISE.get(name, {}))
        first, *later = (1000 * _seconds(ask) for _ in range(10))
        print(f"{name:20} {len(ask()):5} {first:10.0f} {median(later):16.0f}")


def time_report(workspace: ppigraph.Workspace, path: Path) -> None:
    writing = _seconds(lambda: workspace.report(path))
    print(f"\nreport: {path.stat().st_size / 1e6:.1f} MB, written in {writing:.1f} s")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=["--disable-gpu"])
        requests: list[str] = []
        errors: list[object] = []
        for _ in range(3):
            page = browser.new_page(viewport={"width": 1400, "height": 900})
            page.on("request", lambda request: requests.append(request.url))
            page.on("pageerror", lambda error: errors.append(error))
            page.on("console", lambda line: errors.append(line.text) if line.type == "error" else None)
            page.goto(path.as_uri(), wait_until="commit")
            page.wait_for_selector("body[data-ready]", timeout=120_000)
            marks = page.evaluate(
                "performance.getEntriesByType('mark').map(mark => [mark.name, mark.startTime])"
            )
            search = _seconds(partial(page.fill, "#search", "kinase"))
            network = _seconds(partial(page.fill, "#protein", "CDC28"))
            print(", ".join(f"{name} at {at / 1000:.2f} s" for name, at in marks), end="; ")
            print(f"search {search:.2f} s ({page.inner_text('#found')})", end=" ")
            print(f"network {network:.2f} s ({page.inner_text('#centre')})")
            page.close()
        outside = [url for url in requests if not url.startswith("file:")]
        print(f"{len(outside)} network requests, {len(errors)} console errors", *outside, *errors)


if __name__ == "__main__":
    with ppigraph.open(sys.argv[1]) as opened, tempfile.TemporaryDirectory() as folder:
        time_recipes(opened)
        time_report(opened, Path(folder, "report.html"))
