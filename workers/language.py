"""Language-model vectors, computed once for each sequence that a workspace sees."""

import logging
from collections.abc import Callable, Iterable, Sequence

import numpy as np

from ppigraph.ml.language.cache import VectorCache
from ppigraph.workers.files import replacing
from ppigraph.workers.job import Context, State, Step
from ppigraph.workers.site import Site
from ppigraph.workers.snapshot import network_of

log = logging.getLogger(__name__)

# Seconds of one core with the smallest ESM-2, and minutes with the one of 650 million weights.
_RESIDUES_PER_PART = 50_000

# (context, state) -> each language model that the job will use, with sequences that it will be asked for
Wanted = Callable[[Context, State], Iterable[tuple[str | None, Sequence[str]]]]


def vectors(site: Site, language_model: str, sequences: Sequence[str]) -> np.ndarray:
    """(sequences, width); zeros for an empty sequence. Any that no step has cached are computed here."""
    return _cache(site, language_model).vectors(sequences)


def embedding_step(wanted: Wanted) -> Step:
    """A step that shares out the wanted sequences that are not in the cache."""

    def plan(context: Context, state: State) -> list[tuple[str, str]]:
        by_model: dict[str, list[str]] = {}
        for language_model, sequences in wanted(context, state):
            if language_model:
                by_model.setdefault(language_model, []).extend(sequences)
        return [
            (language_model, name)
            for number, (language_model, sequences) in enumerate(by_model.items())
            for name in _write_parts(context, language_model, sequences, f"language-{number}")
        ]

    return Step(title="Running the language model", plan=plan, part=_embed)


def _cache(site: Site, language_model: str) -> VectorCache:
    return VectorCache(site.cache / "language", language_model)


def _write_parts(context: Context, language_model: str, sequences: list[str], prefix: str) -> list[str]:
    missing = _cache(context.site, language_model).missing(filter(None, sequences))
    if not missing:
        return []
    residues = np.cumsum([len(sequence) for sequence in missing])
    log.info(
        f"Running {language_model} over {len(missing):,} new sequences, {residues[-1]:,} residues in all."
    )
    parts: dict[str, list[str]] = {}
    for sequence, so_far in zip(missing, residues, strict=True):
        parts.setdefault(f"{prefix}-{so_far // _RESIDUES_PER_PART}.txt", []).append(sequence)
    for name, part in parts.items():
        with replacing(context.scratch / name) as draft:
            draft.write_text("\n".join(part), encoding="utf-8")
    return list(parts)


def _embed(context: Context, state: State, part: tuple[str, str]) -> None:
    language_model, name = part
    _cache(context.site, language_model).fill((context.scratch / name).read_text("utf-8").split("\n"))


def _wanted_by_fits(context: Context, state: State) -> Iterable[tuple[str | None, Sequence[str]]]:
    for fit in state["fits"]:
        for taxon in sorted({fit["taxon"], fit["teacher"]}):
            yield fit["language_model"], network_of(context, taxon).sequences


EMBED = embedding_step(_wanted_by_fits)
