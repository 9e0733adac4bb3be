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
RUN = [loading.LOAD, annotating.IF_ONLINE, loading.REPORT_GAPS, *EMBED, *_TRAIN, families.PREDICT_FAMILIES]
