"""The object that `ppigraph.open` gives."""

import os
from pathlib import Path
from typing import Self

from ppigraph.api.base import PathLike
from ppigraph.api.bench import BenchMethods
from ppigraph.api.database import DatabaseMethods
from ppigraph.api.evaluation import EvaluationMethods
from ppigraph.api.families import FamilyMethods
from ppigraph.api.loading import LoadingMethods
from ppigraph.api.models import ModelMethods
from ppigraph.api.predictions import PredictionMethods
from ppigraph.api.proteins import ProteinMethods
from ppigraph.api.querying import QueryMethods
from ppigraph.api.ranking import RankingMethods
from ppigraph.api.service import ServiceMethods
from ppigraph.api.status import StatusMethods
from ppigraph.workers.site import Site


class Workspace(
    LoadingMethods,
    ServiceMethods,
    ModelMethods,
    PredictionMethods,
    ProteinMethods,
    QueryMethods,
    RankingMethods,
    BenchMethods,
    StatusMethods,
    DatabaseMethods,
    EvaluationMethods,
    FamilyMethods,
):
    """A folder of models and its graph. Each command is a method of the same name, and gives a DataFrame."""

    def __init__(self, folder: PathLike | None = None) -> None:
        self._site = Site(Path(folder or os.environ.get("PPIGRAPH_WORKSPACE") or "ppigraph-data"))

    @property
    def folder(self) -> Path:
        return self._site.folder

    def close(self) -> None:
        """Drop the connection. A managed server stays up until it has been idle for a while."""
        self._site.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"ppigraph.open({str(self.folder)!r})"
