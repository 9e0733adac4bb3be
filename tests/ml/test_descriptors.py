import gzip
import math

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ppigraph.ml.descriptors.sets import SETS, column_names, describe
from ppigraph.ml.errors import ModelError

each_set = pytest.mark.parametrize("kind", SETS)
sequences = st.text("ACDEFGHIKLMNPQRSTVWYUOXBZ*acdxé-", max_size=80)


def read_fasta(path):
    records = (record.split() for record in gzip.decompress(path.read_bytes()).decode().split(">")[1:])
    return {record[0]: record[-1] for record in records}


def named(sequence, kind):
    return dict(zip(column_names(kind), describe([sequence], kind)[0], strict=True))


def test_the_multimodal_set_matches_ifeature(data):
    expected = pl.read_csv(data / "descriptors/ifeature_yeast-guo.tsv.gz", separator="\t")
    known = read_fasta(data / "benchmarks/yeast-guo/sequences.fasta.gz")

    found = describe([known[protein] for protein in expected["id"]], "multimodal")

    np.testing.assert_allclose(found, expected.drop("id").to_numpy(), rtol=1e-7)


def test_the_mmi_set_matches_the_laboratorys_matrix_also_where_there_is_an_x(data):
    folder = data / "benchmarks/zhou-hpylori"
    expected = pl.read_csv(folder / "ding_features.tsv.gz", separator="\t")
    known = read_fasta(folder / "sequences.fasta.gz")

    a, b = (describe([known[protein] for protein in expected[side]], "mmi") for side in "ab")

    assert any("X" in known[protein] for protein in expected["a"])
    found = np.hstack([a[:, :119], b[:, :119], a[:, 119:], b[:, 119:]])
    # The matrix has six significant digits.
    np.testing.assert_allclose(found, expected.drop("a", "b").to_numpy(), rtol=5e-6, atol=5e-6)


def test_multimodal_values_worked_by_hand():
    values = named("AACD", "multimodal")

    grantham = (195**2 + 154**2) + (195**2 + 126**2) + 126**2
    assert values["aac_A"] == 0.5
    assert values["gaac_negative"] == 0.25
    assert [name for name, value in values.items() if "triad" in name and value] == ["triad_117", "triad_176"]
    assert values["qso_grantham_A"] == pytest.approx(2 / (1 + 0.1 * grantham))
    assert values["qso_grantham_lag3"] == pytest.approx(0.1 * 126**2 / (1 + 0.1 * grantham))
    assert values["qso_schneider_lag3"] / values["qso_schneider_D"] == pytest.approx(0.1 * 0.819**2)
    assert values["qso_grantham_lag4"] == 0


def test_mmi_values_worked_by_hand():
    values = named("ACAD", "mmi")

    pair = 3 / 4 * math.log((3 / 4) / (3 / 5 * 2 / 5))
    p, q = (2 / 4) / (2 / 5), (2 / 3) / (1 / 4)
    assert values["mmi_pair_01"] == pytest.approx(pair)
    assert values["mmi_triple_012"] == pytest.approx(pair - (-p * math.log(p) + q * math.log(q)))
    assert values["mmi_group_0"] == values["nmbac_A"] == 0.5
    assert values["nmbac_H_lag4"] == 0


@each_set
@given(batch=st.lists(sequences, max_size=5))
def test_each_row_is_finite_and_depends_on_its_own_sequence_only(kind, batch):
    rows = describe(batch, kind)

    assert rows.shape == (len(batch), {"multimodal": 468, "mmi": 319}[kind])
    assert np.isfinite(rows).all()
    for sequence, row in zip(batch, rows, strict=True):
        np.testing.assert_array_equal(describe([sequence], kind)[0], row)


@each_set
def test_a_giant_among_short_sequences(kind):
    giant = "".join(np.random.default_rng(0).choice(list("ACDEFGHIKLMNPQRSTVWY"), 35_000))

    rows = describe(["MKV", giant, "", giant, "MKV"], kind)

    assert np.isfinite(rows).all()
    assert not rows[2].any()
    np.testing.assert_array_equal(rows, rows[::-1])


@each_set
def test_case_and_signs_are_ignored_and_odd_letters_are_read_as_x(kind):
    np.testing.assert_array_equal(*describe(["mkuvl-bzoa*", "MKXVLXXXA"], kind))


def test_the_multimodal_set_leaves_x_out():
    np.testing.assert_array_equal(*describe(["MKXVLA", "MKVLA"], "multimodal"))


def test_an_unknown_set_is_refused_with_the_choices():
    with pytest.raises(ModelError, match="multimodal, mmi"):
        describe(["MKV"], "other")
