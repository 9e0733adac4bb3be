"""The main job, and the parts of it that can be run alone."""

from ppigraph.workers import (
    annotating,
    embedding,
    families,
    language,
    loading,
    promotion,
    selection,
    snapshot,
    training,
)

_LOAD = [loading.LOAD, loading.REPORT_COUNTS, annotating.IF_ONLINE, loading.REPORT_GAPS]
_TRAIN = [
    selection.SELECT,
    training.HOMOLOGY,
    language.EMBED,
    *training.FIT,
    *training.PREDICT,
    promotion.PUBLISH,
]

EMBED = [snapshot.SNAPSHOT, *embedding.EMBED]
TRAIN = [snapshot.SNAPSHOT, *_TRAIN]
RUN = [*_LOAD, *EMBED, *_TRAIN, families.PREDICT_FAMILIES]
