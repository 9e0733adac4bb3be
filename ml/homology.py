"""Sequence similarity: spaced seeds find a promising diagonal, and a banded local alignment scores it.

Every filter looks at the two sequences alone, so a pair's value never depends on what else was searched.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse
from scoring_matrices import ScoringMatrix

from ppigraph.ml.compiled import compiled, each, spans

VERSION = 1  # for caches: goes up whenever a pair's value would change

_LETTERS = "ARNDCQEGHILKMFPSTWYV"
_UNKNOWN = len(_LETTERS)
_CODES = np.array([_LETTERS.find(chr(byte).upper()) % (_UNKNOWN + 1) for byte in range(128)], np.uint8)
_BLOSUM = np.array(ScoringMatrix.from_name("BLOSUM62").shuffle(_LETTERS + "X"), np.int32)
_GAP_OPEN, _GAP_EXTEND = 12, 1
_LAMBDA, _LOG_K = 0.267, np.log(0.041)  # Karlin-Altschul constants for that matrix and those gaps
_CHANCE = 2e-6  # the expected number of alignments this good between two unrelated sequences

_GROUPS = ("KREQ", "DN", "C", "G", "H", "ILVM", "FY", "W", "P", "STA")
_GROUP_OF = np.array([next(g for g, group in enumerate(_GROUPS) if c in group) for c in _LETTERS], np.uint64)
_SHAPES = (
    "11101111",
    "1101100111",
    "110101011001",
    "11100100101001",
    "1100110000101001",
    "101100010001000111",
)
_BUCKET_BITS = 20
_HALF = 32  # a seed is judged by the residues this near it
_MIN_IDENTICAL, _MIN_UNGAPPED = 13, 44
_BAND = 40
_CHUNK_RESIDUES, _CHUNK_CELLS = 400_000, 40_000_000


class _Packed(NamedTuple):
    """Sequences end to end, with 2 * _HALF unknown letters around each."""

    letters: np.ndarray
    masked: np.ndarray  # the same, with repetitive stretches unknown
    starts: np.ndarray
    ends: np.ndarray
    ranks: np.ndarray  # alphabetical, which settles ties the same way in every search


def search(queries: Sequence[str], targets: Sequence[str]) -> sparse.coo_array:
    """(queries, targets) similarities from 0 to 1: bit score over the geometric mean of the self scores.

    Identical sequences get 1. A pair that stands on both sides is aligned only once.
    """
    asked, offered = set(queries) - {""}, set(targets) - {""}
    if not asked or not offered:
        return sparse.coo_array((len(queries), len(targets)), dtype=np.float32)
    # In this order, every pair of a query and a target is a query and some later sequence.
    distinct = sorted(asked - offered) + sorted(asked & offered) + sorted(offered - asked)
    packed = _pack(distinct)
    first_target = len(distinct) - len(offered)
    step = int(
        np.clip(_CHUNK_RESIDUES // (packed.ends - packed.starts).mean(), 1, 1 + _CHUNK_CELLS // len(distinct))
    )
    found = each(lambda chunk: _search_chunk(packed, chunk, first_target), spans(len(asked), step))
    first, second, values = map(np.concatenate, zip(*found, strict=True))
    upper = sparse.csr_array((values, (first, second)), shape=(len(distinct),) * 2)
    similar = upper + upper.T + sparse.eye_array(len(distinct), dtype=np.float32)
    return (_picking(queries, distinct) @ similar @ _picking(targets, distinct).T).tocoo()


def within(sequences: Sequence[str]) -> sparse.csr_array:
    """The similarities among one species' sequences, with an empty diagonal."""
    upper = sparse.triu(search(sequences, sequences), k=1)
    return sparse.csr_array(upper + upper.T)


def _picking(sequences: Sequence[str], distinct: list[str]) -> sparse.csr_array:
    place = {sequence: at for at, sequence in enumerate(distinct)}
    rows = [row for row, sequence in enumerate(sequences) if sequence]
    columns = [place[sequences[row]] for row in rows]
    ones = np.ones(len(rows), np.float32)
    return sparse.csr_array((ones, (rows, columns)), shape=(len(sequences), len(distinct)))


def _pack(sequences: list[str]) -> _Packed:
    gap = "X" * 2 * _HALF
    letters = _CODES[np.frombuffer(gap.join(["", *sequences, ""]).encode("ascii", "replace"), np.uint8)]
    lengths = np.array([len(sequence) for sequence in sequences])
    ends = np.cumsum(lengths + len(gap))
    ranks = np.argsort(sorted(range(len(sequences)), key=sequences.__getitem__))
    return _Packed(letters, _mask_repetitive(letters), ends - lengths, ends, ranks)


def _search_chunk(packed: _Packed, chunk: slice, first_target: int) -> tuple[np.ndarray, ...]:
    first_target = max(first_target, chunk.start + 1)
    best = np.zeros((max(0, len(packed.starts) - first_target), chunk.stop - chunk.start), np.int32)
    for shape in _SHAPES:
        offsets = np.flatnonzero(np.array(list(shape)) == "1")
        _best_diagonals(packed, offsets, chunk.start, first_target, best)
    second, first = np.nonzero(best)
    keys = best[second, first]
    first, second = first + chunk.start, second + first_target
    raw, own = _align(packed, first, second, keys)
    lengths = packed.ends - packed.starts
    nats, own_nats = _LAMBDA * raw - _LOG_K, _LAMBDA * own - _LOG_K
    real = np.log(lengths[first] * lengths[second]) - nats < np.log(_CHANCE)
    values = np.minimum(nats / np.sqrt(own_nats[0] * own_nats[1]), 1).astype(np.float32)
    return first[real], second[real], values[real]


@compiled
def _mask_repetitive(letters: np.ndarray) -> np.ndarray:
    """Blank each window of 12 in which a quarter of all pairs of residues are the same letter."""
    masked = letters.copy()
    counts = np.zeros(_UNKNOWN + 1, np.int64)
    alike = 0
    for at in range(len(letters)):
        if letters[at] != _UNKNOWN:
            alike += counts[letters[at]]
            counts[letters[at]] += 1
        if at >= 12 and letters[at - 12] != _UNKNOWN:
            counts[letters[at - 12]] -= 1
            alike -= counts[letters[at - 12]]
        if alike >= 17:
            for back in range(12):
                masked[at - back] = _UNKNOWN
    return masked


@compiled
def _seeds(
    packed: _Packed, sequence: int, offsets: np.ndarray, buckets: np.ndarray, around: np.ndarray
) -> int:
    """Fill in each position's bucket (-1 for none), and its 64 nearest letters as six planes of bits."""
    start, length = packed.starts[sequence], packed.ends[sequence] - packed.starts[sequence]
    planes = np.zeros(6, np.uint64)
    for at in range(-_HALF, length):
        letter = packed.masked[start + at + _HALF]
        bits = 0 if letter == _UNKNOWN else letter + 32
        for plane in range(6):
            planes[plane] = planes[plane] << np.uint64(1) | np.uint64(bits >> plane & 1)
        if at < 0:
            continue
        word, whole = np.uint64(0), True
        for offset in offsets:
            letter = packed.masked[start + at + offset - offsets[-1] // 2]
            whole &= letter != _UNKNOWN
            word = word << np.uint64(4) | _GROUP_OF[letter % _UNKNOWN]
        bucket = word * np.uint64(0x9E3779B97F4A7C15) >> np.uint64(64 - _BUCKET_BITS)
        buckets[at] = np.int64(bucket) if whole else -1
        for plane in range(6):
            around[at, plane] = planes[plane]
    return length


@compiled
def _count_bits(word: np.uint64) -> np.uint64:
    word -= word >> np.uint64(1) & np.uint64(0x5555555555555555)
    word = (word & np.uint64(0x3333333333333333)) + (word >> np.uint64(2) & np.uint64(0x3333333333333333))
    word = word + (word >> np.uint64(4)) & np.uint64(0x0F0F0F0F0F0F0F0F)
    return word * np.uint64(0x0101010101010101) >> np.uint64(56)


@compiled
def _best_diagonals(
    packed: _Packed, offsets: np.ndarray, first_query: int, first_target: int, best: np.ndarray
) -> None:
    """Raise best[target, query] to its best seed's key: identities in the high bits, diagonal below."""
    longest = (packed.ends - packed.starts).max()
    buckets, around = np.empty(longest, np.int64), np.empty((longest, 6), np.uint64)
    bounds = np.zeros(2**_BUCKET_BITS + 1, np.int32)
    queries = range(first_query, first_query + best.shape[1])
    for query in queries:
        for at in range(_seeds(packed, query, offsets, buckets, around)):
            if buckets[at] >= 0:
                bounds[buckets[at]] += 1
    for bucket in range(1, len(bounds)):
        bounds[bucket] += bounds[bucket - 1]
    index = np.empty((bounds[-1], 8), np.uint64)  # six planes, the query and the position: one cache line
    for query in queries:
        for at in range(_seeds(packed, query, offsets, buckets, around)):
            if buckets[at] >= 0:
                bounds[buckets[at]] -= 1
                entry = bounds[buckets[at]]
                for plane in range(6):
                    index[entry, plane] = around[at, plane]
                index[entry, 6], index[entry, 7] = query, at

    for target in range(first_target, len(packed.starts)):
        for at in range(_seeds(packed, target, offsets, buckets, around)):
            if buckets[at] < 0:
                continue
            for entry in range(np.uint64(bounds[buckets[at]]), np.uint64(bounds[buckets[at] + 1])):
                same = index[entry, 5] & around[at, 5]
                for plane in range(5):
                    same &= ~(index[entry, plane] ^ around[at, plane])
                identical = np.int64(_count_bits(same))
                if identical < _MIN_IDENTICAL:
                    continue
                owner, there = np.int64(index[entry, 6]), np.int64(index[entry, 7])
                if owner >= target:
                    continue
                diagonal = at - there if packed.ranks[owner] < packed.ranks[target] else there - at
                key = identical << 24 | diagonal + 2**23
                cell = target - first_target, owner - first_query
                seeds = packed.starts[owner] + there, packed.starts[target] + at
                if key > best[cell] and _ungapped(packed.masked, *seeds) >= _MIN_UNGAPPED:
                    best[cell] = key


@compiled
def _ungapped(letters: np.ndarray, first: int, second: int) -> int:
    best = running = 0
    for offset in range(-_HALF, _HALF):
        one, other = letters[np.uint64(first + offset)], letters[np.uint64(second + offset)]
        running = max(0, running + _BLOSUM[one, other])
        best = max(best, running)
    return best


@compiled
def _align(
    packed: _Packed, first: np.ndarray, second: np.ndarray, keys: np.ndarray
) -> tuple[np.ndarray, ...]:
    """Each pair's alignment score near its key's diagonal, and the two scores against themselves."""
    raw, own = np.zeros(len(keys)), np.zeros((2, len(keys)))
    for pair in range(len(keys)):
        one, other = first[pair], second[pair]
        if packed.ranks[one] > packed.ranks[other]:
            one, other = other, one
        rows = packed.letters[packed.starts[one] : packed.ends[one]]
        columns = packed.letters[packed.starts[other] : packed.ends[other]]
        raw[pair] = _banded(rows, columns, keys[pair] % 2**24 - 2**23)
        for side, letters in enumerate((rows, columns)):
            for letter in letters:
                own[side, pair] += max(0, _BLOSUM[letter, letter])
    return raw, own


@compiled
def _banded(rows: np.ndarray, columns: np.ndarray, diagonal: int) -> int:
    """Smith-Waterman with affine gaps, within _BAND of column = row + diagonal."""
    above = np.zeros(2 * _BAND + 2, np.int64)
    down = np.zeros(2 * _BAND + 2, np.int64)
    best = 0
    for row in range(max(0, -diagonal - _BAND), min(len(rows), len(columns) - diagonal + _BAND)):
        left = row + diagonal - _BAND
        across = 0
        for cell in range(max(0, -left), min(2 * _BAND + 1, len(columns) - left)):
            here, beyond = np.uint64(cell), np.uint64(cell + 1)
            match = above[here] + _BLOSUM[rows[row], columns[np.uint64(left + cell)]]
            down[here] = gap = max(down[beyond] - _GAP_EXTEND, above[beyond] - _GAP_OPEN, 0)
            score = max(match, gap)
            above[here] = max(score, across)
            across = max(across - _GAP_EXTEND, score - _GAP_OPEN)
            best = max(best, score)
    return best
