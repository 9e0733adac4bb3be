import pytest
from scipy import special

from support.commands import command, refusal, rows
from support.graphs import pairs


@pytest.fixture(scope="module")
def best(example):
    return example.predictions(top=1).iloc[0]


def test_explain_takes_the_stored_score_apart(example, best):
    found = rows("explain", best.gene_b.lower(), best.a)

    assert {(row["a"], row["b"], row["score"]) for row in found} == {(best.b, best.a, best.score)}
    assert special.expit(sum(row["contribution"] for row in found)) == pytest.approx(best.score)
    assert found[0]["contribution"] > 0
    assert found[0]["detail"] in best.reason


def test_every_step_of_a_path_is_a_known_interaction(example, best):
    ids = dict(example.query("MATCH (p:Protein) RETURN p.label, p.id").to_numpy())
    known = {frozenset(pair) for pair in pairs(example)}

    paths = [
        path.split()
        for row in example.explain(best.a, best.b, paths=9).paths
        for path in row.split("; ")
        if path
    ]

    assert len(paths) > 3
    for path in paths:
        assert (path[0], path[-1]) == (best.gene_a, best.gene_b)
        steps = zip(path[::2], path[1::2], path[2::2], strict=False)
        assert all(frozenset((ids[one], ids[other])) in known for one, sign, other in steps if sign == "-")


def test_explain_warns_of_a_known_pair_and_refuses_what_is_no_pair(example, best):
    known = min(pair for pair in pairs(example) if pair[0] != pair[1])

    assert "trained on this pair" in command("explain", *known).stderr
    assert "two different proteins" in refusal("explain", best.a, best.gene_a)
    assert "No protein is called 'NOPE'" in refusal("explain", best.a, "NOPE")


def test_a_new_sequence_gets_the_partners_of_its_homologue_and_is_not_stored(example, tmp_path):
    [(sequence, partners)] = example.query(
        "MATCH (p:Protein)-[:INTERACTS_WITH]-(q) WHERE p.sequence IS NOT NULL "
        "WITH p, collect(q.id) AS partners "
        "RETURN p.sequence, partners ORDER BY size(partners) DESC, p.id LIMIT 1"
    ).to_numpy()
    copy = f">copy Simulated protein 7 GN=SIMG7\n{sequence[10:]}\n"
    (both := tmp_path / "both.fasta").write_text(f">odd\nMXUXK\n{copy}")
    (alone := tmp_path / "alone.fasta").write_text(copy)
    count = "MATCH (p:Protein) RETURN count(p)"
    before = example.query(count)

    found = rows("partners", "--fasta", both, "--top", 5)

    assert [row["a"] for row in found] == ["odd"] * 5 + ["copy"] * 5
    assert sum(row["b"] in partners for row in found[5:]) >= 3
    scores = [row["score"] for row in found[5:]]
    assert scores == sorted(scores, reverse=True)
    assert example.score(
        [(row["b"], "copy") for row in found[5:]], fasta=alone
    ).score.tolist() == pytest.approx(scores)
    assert example.query(count).equals(before)


def test_a_backtest_needs_two_releases(example):
    assert "needs two releases" in refusal("backtest")
