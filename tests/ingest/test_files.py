"""What every format shares: packing, line ends, limits and bad downloads."""

import gzip
import io
import pkgutil
import zipfile

import pytest

from ppigraph.ingest import files, formats, limits
from ppigraph.ingest.errors import InputError
from ppigraph.ingest.read import format_of, read_file
from ppigraph.ingest.tables import CLAIMS, ENTRIES
from support.samples import BY_FORMAT, DIP_HEADER, dip_row, mitab_row, tables


def zipped(members):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in members.items():
            archive.writestr(name, text)
    return buffer.getvalue()


def test_every_format_has_a_sample():
    assert len(BY_FORMAT) == len(list(pkgutil.iter_modules(formats.__path__)))


@pytest.mark.parametrize("format_", BY_FORMAT)
def test_a_format_is_told_by_content_however_it_is_packed(read, tmp_path, format_):
    text = BY_FORMAT[format_]
    clean = read(text)

    assert clean.format == format_of(tmp_path / "input") == format_
    assert (clean.entries.schema, clean.claims.schema) == (ENTRIES, CLAIMS)
    windows = "\ufeff" + text.replace("\n", "\r\n") + "\r\n"
    for variant in (
        gzip.compress(text.encode()),
        zipped({"x": text}),
        windows,
        text.replace("\n", "\r"),
        text[:-1],
    ):
        assert tables(read(variant, "misleading.fasta")) == tables(clean)


def test_an_archive_is_named_by_its_main_member(read):
    archive = zipped({"Scere20170205.txt": dip_row(), "README": "Hello", "x_negative.txt": "No"})

    assert read(archive, "download.zip").series == "DIP:4932:full"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "the file is empty"),
        (" \n\n", "the file is empty"),
        (gzip.compress(b""), "the file is empty"),
        (DIP_HEADER + "\n", "holds no interactions"),
        ("\n<!DOCTYPE html>\n<html><body>Please log in</body></html>", "a web page"),
        ('<?xml version="1.0"?>\n<html>\n</html>', "a web page"),
        (gzip.compress(mitab_row().encode() * 9000)[:-20], "cut short"),
        (zipped({"x": mitab_row()})[:-20], "cut short"),
        (zipped({"x": "1", "y": "2"}), "holds 2 files"),
        (zipped({"xl/workbook.xml": "<"}), "workbook cannot be read"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "not UTF-8 text"),
        ("Once upon a time there was a protein.\nIt had no partner at all.\n", "not recognised.*MITAB"),
        ('<graphml>\n<edge source="a" target="b"/>\n</graphml>', "not recognised"),
        ('[\n{"a":"x","b":"y"},\n{"a":"x","b":"z"}\n]', "not recognised"),
    ],
    ids=range(14),
)
def test_a_bad_download_is_refused(read, content, cause):
    with pytest.raises(InputError, match=f"Scere20170205.txt.*{cause}"):
        read(content, "Scere20170205.txt")


def test_a_spreadsheets_unicode_text_is_read(read):
    claims = read("a\tb\r\nONE1\tTGF-\u03b2\r\n".encode("utf-16")).claims

    assert claims.select("a", "b").rows() == [("ONE1", "TGF-\u03b2")]


def test_a_missing_file_or_a_folder_is_refused(tmp_path):
    with pytest.raises(InputError, match="absent: no such file"):
        read_file(tmp_path / "absent")
    with pytest.raises(InputError, match="is a folder"):
        read_file(tmp_path)


def test_an_endless_line_is_refused(read):
    with pytest.raises(InputError, match="line 2: the line is over the limit of 4,194,304"):
        read(gzip.compress(mitab_row().encode() + b"x" * 3 * limits.MAX_LINE_LENGTH, 1))


@pytest.mark.parametrize(
    "pack", [str.encode, lambda text: gzip.compress(text.encode()), lambda text: zipped({"x": text})]
)
def test_size_is_limited_after_unpacking(read, monkeypatch, pack):
    monkeypatch.setattr(limits, "MAX_FILE_BYTES", 5000)
    with pytest.raises(InputError, match="over the limit of 5,000 bytes"):
        read(pack(mitab_row() * 100))


def test_blocks_change_neither_the_result_nor_line_numbers(read, monkeypatch):
    text = (
        DIP_HEADER
        + "\n"
        + "".join(mitab_row(b=f"uniprotkb:P0000{n % 7}", pubmed=f"pubmed:{n}") for n in range(20))
    )
    whole = read(text)
    monkeypatch.setattr(files, "_BLOCK_LENGTH", 500)

    assert tables(read(text)) == tables(whole)
    with pytest.raises(InputError, match="line 22"):
        read(text + "cut")
