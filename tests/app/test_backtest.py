from ppigraph.ingest.example import write_example
from support.commands import refusal, rows
from support.graphs import pairs

SHAPE = {"proteins": 200, "interactions": 800, "change": 0.15}


def test_a_backtest_looks_for_later_additions_and_changes_nothing(workspace, tmp_path):
    workspace.ingest(*write_example(tmp_path, **SHAPE))
    earlier = pairs(workspace)
    workspace.ingest(write_example(tmp_path, release=1, **SHAPE)[0], force=True)
    later = pairs(workspace)

    found = rows("backtest", "2020-01-01", "--set", "folds=4")

    model, *rivals = (row for row in found if row["pairs"] == "connected")
    assert [row["method"] for row in (model, *rivals)] == ["ranker", "L3", "MPS", "RNM"]
    assert sum(row["added"] for row in found if row["method"] == "ranker") == sum(
        a != b for a, b in later - earlier
    )
    assert {(row["since"], row["until"]) for row in found} == {("2020-01-01", "2021-01-01")}
    assert 0 < model["in_top_100"] <= model["in_top_1000"] <= model["added"]
    assert model["times_best_baseline"] == model["ap"] / max(row["ap"] for row in rivals)
    assert pairs(workspace) == later
    assert workspace.models().empty
    assert "was not loaded before" in refusal("backtest", "2021-01-01")
