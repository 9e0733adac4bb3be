import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

from ppigraph.ml import homology

LETTERS = list("ACDEFGHIKLMNPQRSTVWY")


def protein(rng, length):
    return "".join(rng.choice(LETTERS, length))


def mutated(rng, sequence, share):
    return "".join(rng.choice(LETTERS) if rng.random() < share else letter for letter in sequence)


@pytest.fixture(scope="module")
def sequences():
    rng = np.random.default_rng(0)
    founders = [protein(rng, 200), protein(rng, 40) * 6, protein(rng, 90)]
    drifts = [(0, 0), (0.2, 7), (0.45, 0), (0.6, 21)]
    relatives = [mutated(rng, founder, share)[cut:] for founder in founders for share, cut in drifts]
    return [*relatives, relatives[0], "", "M", "XXXX", "Q" * 80, "mk*é-U" + founders[0].lower()]


@given(st.data())
def test_a_pairs_value_does_not_depend_on_the_other_sequences(sequences, data):
    picks = st.lists(st.integers(0, len(sequences) - 1), max_size=8)
    rows, columns = data.draw(picks), data.draw(picks)
    whole = homology.search(sequences, sequences).toarray()

    part = homology.search([sequences[row] for row in rows], [sequences[column] for column in columns])

    assert np.array_equal(whole, whole.T)
    assert np.array_equal(part.toarray(), whole[np.ix_(rows, columns)])


def test_small_chunks_change_nothing(sequences, monkeypatch):
    whole = homology.within(sequences)
    monkeypatch.setattr(homology, "_CHUNK_RESIDUES", 400)

    assert (homology.within(sequences) != whole).nnz == 0


def test_similarity_falls_with_divergence_and_spares_the_unrelated(sequences):
    similar = homology.within(sequences).toarray()

    assert similar[0, 12] == 1 > similar[0, 17] > similar[0, 1] > similar[0, 2] > 0.2
    assert not similar[:4, 4:12].any() and not similar[13:17].any() and not similar.diagonal().any()


def test_a_gap_costs_what_blosum62_says():
    rng = np.random.default_rng(1)
    left, right = protein(rng, 100), protein(rng, 100)
    own = sum(homology._BLOSUM.diagonal()[homology._LETTERS.index(letter)] for letter in left + right)

    def bits(raw):
        return 0.267 * raw - np.log(0.041)

    [value] = homology.search([left + right], [left + "W" * 5 + right]).data

    assert value == pytest.approx(bits(own - 11 - 5) / np.sqrt(bits(own) * bits(own + 5 * 11)))


def test_a_domain_is_found_in_a_sequence_as_long_as_titin():
    rng = np.random.default_rng(2)
    titin = protein(rng, 35_000)

    found = homology.search([mutated(rng, titin[30_000:30_200], 0.3), mutated(rng, titin, 0.1)], [titin])

    assert isinstance(found, sparse.coo_array)
    assert 0 < found.toarray()[0, 0] < 0.1 < 0.8 < found.toarray()[1, 0] < 1
