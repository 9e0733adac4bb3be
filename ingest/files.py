"""A file's bytes and lines, whether it is plain, gzipped or zipped."""

import gzip
import io
import json
import logging
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cached_property
from pathlib import Path, PurePosixPath
from typing import IO, cast

import polars as pl

from ppigraph.ingest import limits
from ppigraph.ingest.errors import InputError

log = logging.getLogger(__name__)

_HEAD_LENGTH = 2**18
_BLOCK_LENGTH = 2**24
# IntAct packs its few negative results beside each download, and macOS adds files of its own.
_SIDE_MEMBER = re.compile(r"_negative\.\w+$|^__MACOSX/|(^|/)(readme|\.)", re.IGNORECASE)
CUT = "the download may be cut short; fetch it again"
RESAVED = "it is no longer laid out as the database wrote it; load the original download"


class InputFile:
    """One file to read. `name` is that of the unpacked content."""

    def __init__(self, path: Path | str) -> None:
        self.path = Path(path)
        self.name = self.path.name.removesuffix(".gz")
        self.is_workbook = False
        self._member: str | None = None
        self._ends_with_line_break = False  # as of the last block read
        if self.path.is_dir():
            raise self.error("this is a folder; name the files in it")
        if self.path.exists() and not self.path.is_file():
            raise self.error("this is a pipe or a device; save its content to a file first")
        with self._reporting_damage(), self.path.open("rb") as raw:
            self._magic = raw.read(4)
            self.check_size(self.path.stat().st_size)
            if self._magic == b"PK\x03\x04":
                self._look_into(zipfile.ZipFile(raw))

    def error(self, cause: str, line: int | None = None) -> InputError:
        return InputError.at(self.path, line, cause)

    def check_size(self, size: int) -> None:
        limit = limits.MAX_WORKBOOK_BYTES if self.is_workbook else limits.MAX_FILE_BYTES
        if size > limit:
            raise self.error(f"the content is over the limit of {limit:,} bytes; load it in parts")

    @cached_property
    def head(self) -> list[str]:
        """The first lines that are not blank, from which the format is told. A workbook has none."""
        if self.is_workbook:
            return []
        text = next(self.blocks(_HEAD_LENGTH), (1, ""))[1]
        if "\0" in text:
            raise self.error("this is not UTF-8 text or an xlsx workbook; save it as one of those")
        lines = [line for line in text.split("\n") if line.strip()]
        if not lines:
            raise self.error("the file is empty")
        if re.match(
            r"\s*(<\?xml[^>]*>\s*)?(<!--.*?-->\s*)?<(!doctype html|html|head|body)", text, re.I | re.S
        ):
            raise self.error("this is a web page, such as a login or error page; download the data again")
        return lines[:200]

    @cached_property
    def _encoding(self) -> str:
        """UTF-8, or the UTF-16 that spreadsheets call Unicode text."""
        with self.open() as stream:
            return json.detect_encoding(stream.read(4))

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        with self._reporting_damage(), ExitStack() as stack:
            stream: IO[bytes] = stack.enter_context(self.path.open("rb"))
            if self._member:
                stream = stack.enter_context(zipfile.ZipFile(stream).open(self._member))
            elif self._magic.startswith(b"\x1f\x8b"):
                stream = cast(IO[bytes], stack.enter_context(gzip.open(stream)))
            yield stream

    def blocks(self, length: int) -> Iterator[tuple[int, str]]:
        """The text in runs of whole lines, each with the number of its first line."""
        line, size = 1, 0
        with self.open() as stream, io.TextIOWrapper(stream, self._encoding, errors="replace") as text:
            while block := text.read(length):
                block += text.readline(limits.MAX_LINE_LENGTH + 1)
                size += len(block)
                self.check_size(size)
                self._check_line_lengths(block, line)
                self._ends_with_line_break = block.endswith("\n")
                yield line, block
                line += block.count("\n")

    def lines(self) -> Iterator[tuple[int, str]]:
        for first, block in self.blocks(_HEAD_LENGTH):
            yield from enumerate(block.removesuffix("\n").split("\n"), first)

    def field_batches(
        self, width: int, *, separator: str = "\t", header: bool, or_wider: bool = False
    ) -> Iterator[pl.DataFrame]:
        """The rows of a database's unquoted table of `width` columns, as `line` and `fields`."""
        if self.head[-1].startswith('"'):
            raise self.error(f"the cells are in quotes, so {RESAVED}")
        for first, block in self.blocks(_BLOCK_LENGTH):
            text = pl.col("text")
            rows = (
                pl.Series("text", [block])
                .str.split("\n")
                .explode()
                .to_frame()
                .with_row_index("line", first)
                .filter(text.str.contains(r"\S"), ~text.str.starts_with("#"))
                .select("line", fields=text.str.split(separator))
            )
            if header and first == 1 and not self.head[0].startswith("#"):
                rows = rows.slice(1)
            short = rows.filter(pl.col("fields").list.len() < width)
            if short.height:
                line, fields = short.row(0)
                raise self.error(f"the row has {len(fields)} of {width} columns; {CUT}", line)
            beyond = pl.col("fields").list.slice(width).list.join("").str.contains(r"\S")
            if not or_wider and len(wide := rows.filter(beyond)):
                raise self.error(f"the row has more than {width} columns, so {RESAVED}", wide["line"][0])
            yield rows

    def check_last_line(self) -> None:
        """For formats whose last column would hide a cut: the databases end every row with a line break."""
        if not self._ends_with_line_break:
            raise self.error(f"the last row has no line break; {CUT}")

    def _look_into(self, archive: zipfile.ZipFile) -> None:
        members = [member for member in archive.infolist() if not member.is_dir()]
        self.is_workbook = any(member.filename == "xl/workbook.xml" for member in members)
        self.check_size(sum(member.file_size for member in members))
        if self.is_workbook:
            return
        names = [member.filename for member in members]
        main = [name for name in names if not _SIDE_MEMBER.search(name)] or names
        if len(main) != 1:
            raise self.error(f"the archive holds {len(main)} files; unpack it and name those that you need")
        self._member = main[0]
        self.name = PurePosixPath(main[0]).name
        if len(names) > 1:
            log.info("%s: reading %s only, of %d files in the archive", self.path, self.name, len(names))

    def _check_line_lengths(self, block: str, first: int) -> None:
        start = 0
        while len(block) - start > limits.MAX_LINE_LENGTH:
            end = block.rfind("\n", start, start + limits.MAX_LINE_LENGTH + 1)
            if end < 0:
                cause = f"the line is over the limit of {limits.MAX_LINE_LENGTH:,} characters"
                raise self.error(cause, first + block.count("\n", 0, start))
            start = end + 1

    @contextmanager
    def _reporting_damage(self) -> Iterator[None]:
        try:
            yield
        except FileNotFoundError:
            raise self.error("no such file") from None
        except (EOFError, zlib.error, gzip.BadGzipFile, zipfile.BadZipFile) as error:
            raise self.error(f"the archive is damaged ({error}); {CUT}") from None
        except (OSError, RuntimeError) as error:  # zipfile raises the latter for a password
            raise self.error(f"cannot be read: {error}") from None


def field(index: int) -> pl.Expr:
    """One column of `field_batches`, counted from 0; empty where the rows stop before it."""
    return pl.col("fields").list.get(index, null_on_oob=True).str.strip_chars().fill_null("")
