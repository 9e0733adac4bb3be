"""Whatever is done to a file, reading it gives sound tables or an InputError."""

import gzip
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ppigraph.ingest.errors import InputError
from ppigraph.ingest.read import read_file, read_pairs, read_sequences
from support.samples import BY_FORMAT, written

SPLINTERS = [
    "",
    "\t",
    "\n",
    '"',
    "|",
    "-",
    " ",
    "#",
    ">",
    "(",
    ":",
    ";",
    ",",
    ".",
    "\0",
    "²",
    "٣",
    "9" * 5000,
]
edits = st.lists(st.tuples(st.integers(0, 10_000), st.integers(0, 2), st.sampled_from(SPLINTERS)), max_size=4)


def check(path):
    for read in (read_pairs, read_sequences, read_file):
        try:
            contents = read(path)
        except InputError as error:
            assert str(path) in str(error)
            contents = None
    if contents:
        keys = contents.entries["key"].to_list()
        claims = contents.claims.select("a", "b", "negative").rows()
        assert all(keys)
        assert keys == sorted(set(keys))
        assert claims == sorted(set(claims))
        assert all(a <= b and a in keys and b in keys for a, b, _ in claims)
        assert len(claims) + contents.skipped.total() <= contents.rows


@pytest.mark.parametrize("format_", BY_FORMAT)
@given(edits=edits, kept=st.none() | st.integers(0, 2000))
def test_edited_and_cut_files(tmp_path_factory, format_, edits, kept):
    tokens = re.findall(r"\w+|\W", BY_FORMAT[format_])
    for position, length, splinter in edits:
        start = position % len(tokens)
        tokens[start : start + length] = [splinter]
    check(written(tmp_path_factory.getbasetemp(), "".join(tokens)[:kept]))


@given(
    st.sampled_from([b"", b"\x1f\x8b", b"PK\x03\x04", gzip.compress(b">a\nMK")[:12], b"a,b\n"]), st.binary()
)
def test_any_bytes(tmp_path_factory, start, rest):
    check(written(tmp_path_factory.getbasetemp(), start + rest))
