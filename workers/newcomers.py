"""Lets a trained model score proteins that it has never seen."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from ppigraph.graph.models import modelled_taxa
from ppigraph.ml.model import Model
from ppigraph.workers.model_data import gather
from ppigraph.workers.networks import read_networks
from ppigraph.workers.site import Site


def with_newcomers(
    site: Site, model: Model, sequences: Mapping[str, str], language_model: str | None
) -> Model:
    """A copy whose network ends with these proteins, without edges. Nothing is stored."""
    old, count = model.network, len(sequences)
    network = replace(
        old,
        ids=[*old.ids, *sequences],
        labels=[*old.labels, *sequences],
        sequences=[*old.sequences, *sequences.values()],
        compartments=old.compartments + [[]] * count,
        families=old.families + [[]] * count,
        self_interacting=np.pad(old.self_interacting, (0, count)),
    )
    taxa = [taxon for taxon in modelled_taxa(site.db) if taxon != old.taxon and "homology" in model.needs]
    others = list(read_networks(site.db, taxa).values())
    return model.applied_to(gather(site, model.kind, network, others, language_model))
