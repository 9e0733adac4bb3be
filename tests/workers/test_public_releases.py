"""Real DIP releases, against counts taken from the files themselves."""

import gzip
from collections import Counter

from support.graphs import contents, pairs, wipe
from support.releases import counts

HUMAN = ["Hsapi20150429", "Hsapi20150701", "Hsapi20160731", "Hsapi20170205"]


def physical_rows(path):
    with gzip.open(path, "rt") as file:
        fields = [line.split("\t") for line in file][1:]
    return [row for row in fields if set(row[6].split("|")) != {"MI:0254(genetic interference)"}]


def own_id(interactor):
    """The accession without isoform or chain, else the DIP id."""
    if "uniprotkb:" not in interactor:
        return interactor.split("|")[0]
    return interactor.partition("uniprotkb:")[2].replace(",", "-").split("-")[0]


def refseq(interactor):
    return interactor.partition("refseq:")[2].split("|")[0]


def known(workspace):
    return {each for each in contents(workspace, without=["since"]) if each[1] == "INTERACTS_WITH"}


def test_yeast_has_every_physical_row_once(workspace, data):
    path = data / "sources/dip/Scere20170205.txt.gz"
    [row] = workspace.ingest(path).to_dict("records")
    expected = Counter(tuple(sorted(map(own_id, fields[:2]))) for fields in physical_rows(path))
    assert (row["skipped"], expected.total()) == (15, 22_977 - 15)
    assert pairs(workspace) == set(expected)
    assert row["added"] == len(expected)
    assert workspace.gaps()["id"][3] == "P12398"


def test_human_releases_in_order_end_as_the_last_alone(workspace, data):
    dip = data / "sources/dip"
    steps = counts(workspace.ingest(*(dip / f"{name}.txt.gz" for name in HUMAN)))
    in_order = known(workspace)
    assert counts(workspace.ingest(dip / "Mmusc20170205.txt.gz"))[0][1] == 0
    assert {edge[:3] for edge in in_order} <= {edge[:3] for edge in known(workspace)}

    wipe(workspace._site.db)
    workspace.ingest(dip / f"{HUMAN[-1]}.txt.gz")
    assert known(workspace) == in_order

    # By DIP's own ids, the steps add 167, 955 and 42 pairs, and remove 6, 71 and none. Ours are pairs of
    # proteins with more than genetic evidence: a node is its latest accession, or that of its RefSeq id.
    latest, old = {}, []
    for name, step in zip(HUMAN, steps, strict=True):
        new = [row[:2] for row in physical_rows(dip / f"{name}.txt.gz")]
        ends = {end for pair in new for end in pair}
        latest |= {end.split("|")[0]: end for end in ends}
        by_refseq = {refseq(end): own_id(end) for end in ends if refseq(end) and "uniprotkb:" in end}
        ids = {
            node: own_id(end) if "uniprotkb:" in end else by_refseq.get(refseq(end), refseq(end) or node)
            for node, end in latest.items()
        }
        before, after = (
            {frozenset(ids[end.split("|")[0]] for end in pair) for pair in rows} for rows in (old, new)
        )
        assert step[:2] == (len(after - before), len(before - after))
        old = new


def test_a_release_that_only_reorders_changes_nothing(workspace, data):
    workspace.ingest(data / "sources/dip/Hpylo20150429.txt.gz")
    before = contents(workspace)
    assert counts(workspace.ingest(data / "sources/dip/Hpylo20160731.txt.gz"))[0][:3] == (0, 0, 0)
    assert contents(workspace) == before
