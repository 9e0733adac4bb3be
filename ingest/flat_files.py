"""The layout of UniProt's text files: lines that start with a code, and `//` after each record."""

from collections import defaultdict
from collections.abc import Collection, Iterator

from ppigraph.ingest.files import CUT, InputFile

SEQUENCE = "  "  # the code of the lines that hold residues


def records(file: InputFile, openers: Collection[str]) -> Iterator[tuple[int, dict[str, list[str]]]]:
    """Each record's first line and its texts by code. What stands between records is passed over."""
    start = 0
    texts: dict[str, list[str]] = defaultdict(list)
    for line, text in file.lines():
        if text[:2] in openers and text[2:5] == "   ":
            if start:
                break
            start, texts = line, defaultdict(list)
        if start and text.startswith("//"):
            yield start, texts
            start = 0
        elif start:
            texts[text[:2]].append(text[5:].rstrip())
    if start:
        raise file.error(f"the record does not end with //; {CUT}", start)
