"""Writes the simulated example in real file formats: a DIP-style download and a UniProt table."""

from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from ppigraph.ingest.simulation import Simulation, simulate
from ppigraph.ingest.taxa import SIMULATED_TAXON, species_name

__all__ = ["SIMULATED_TAXON", "Simulation", "simulate", "write_example"]

_FIRST_PUBMED_ID = 990_000_000  # far above any real one
_SCREENS = 6
# Method, interaction type and share of the evidence.
_EXPERIMENTS = [
    ("MI:0018(two hybrid)", "MI:0915(physical association)", 0.36),
    ("MI:0676(tandem affinity purification)", "MI:0914(association)", 0.24),
    ("MI:0019(coimmunoprecipitation)", "MI:0915(physical association)", 0.18),
    ("MI:0096(pull down)", "MI:0407(direct interaction)", 0.08),
    ("MI:0114(x-ray crystallography)", "MI:0407(direct interaction)", 0.04),
    ("MI:0424(protein kinase assay)", "MI:0217(phosphorylation reaction)", 0.04),
    ("MI:0045(experimental interaction detection)", "MI:0218(physical interaction)", 0.06),
]


def write_example(
    folder: Path | str,
    *,
    proteins: int = 400,
    interactions: int = 1500,
    seed: int = 0,
    taxon: int = SIMULATED_TAXON,
    release: int = 0,
    change: float = 0.03,
) -> list[Path]:
    """Write the interactions and the proteins, and return their paths in that order.

    `release`, from -5 to 5, picks an earlier or later release of the same network, dated that many years
    from 2020. The other options are those of `simulate`. The same options always give the same bytes.
    """
    species = simulate(proteins=proteins, interactions=interactions, seed=seed, taxon=taxon, change=change)
    tag = "" if taxon == SIMULATED_TAXON else f"_{taxon}"
    tables = {
        Path(folder, f"simulated{tag}_{2020 + release}0101.txt"): _mitab(species, release, seed),
        Path(folder, f"simulated{tag}_uniprot.tsv"): _uniprot_table(species),
    }
    Path(folder).mkdir(parents=True, exist_ok=True)
    for path, table in tables.items():
        table.write_csv(path, separator="\t", quote_style="never")
    return list(tables)


def _evidence(edges: int, seed: int) -> pl.DataFrame:
    """For each edge, one to three experiments: half from a few large screens, half from small papers."""
    state = np.random.RandomState(seed)
    methods, types, shares = zip(*_EXPERIMENTS, strict=True)
    papers = _SCREENS + edges // 8
    experiment_of_paper = state.choice(len(shares), size=papers, p=shares)
    experiment_of_paper[:_SCREENS] = np.arange(_SCREENS) % 2
    items = []
    for share in (1.0, 0.2, 0.06):
        paper = state.randint(np.where(state.random_sample(edges) < 0.5, _SCREENS, papers))
        item = pl.DataFrame(
            {
                "methods": pl.Series(methods).gather(experiment_of_paper[paper]),
                "types": pl.Series(types).gather(experiment_of_paper[paper]),
                "paper": paper + 1,
                "present": state.random_sample(edges) < share,
            }
        )
        pubmed = pl.format("pubmed:{}|pubmed:DIP-{}S", pl.col("paper") + _FIRST_PUBMED_ID, "paper")
        items.append(item.with_columns(pubmed=pubmed).select(pl.when("present").then(pl.exclude("present"))))
    return pl.select(
        pl.concat_str([pl.lit(item[name]) for item in items], separator="|", ignore_nulls=True).alias(name)
        for name in ("methods", "types", "pubmed")
    )


def _mitab(species: Simulation, release: int, seed: int) -> pl.DataFrame:
    # As in DIP, the order of rows and of A and B changes from one release to the next.
    state = np.random.RandomState([seed, 2020 + release])
    reported = state.permutation(species.reported_in(release))
    side = state.randint(2, size=len(reported))
    interactors = pl.Series([f"DIP-{id_}N|uniprotkb:{id_}" for id_ in species.ids])
    evidence = _evidence(len(species.edges), seed)[reported]
    taxid, blank = pl.lit(f"taxid:{species.taxon}({species_name(species.taxon)})"), pl.lit("-")
    columns: dict[str, Any] = {
        "ID interactor A": interactors.gather(species.edges[reported, side]),
        "ID interactor B": interactors.gather(species.edges[reported, 1 - side]),
        "Alt. ID interactor A": blank,
        "Alt. ID interactor B": blank,
        "Alias(es) interactor A": blank,
        "Alias(es) interactor B": blank,
        "Interaction detection method(s)": evidence["methods"],
        "Publication 1st author(s)": blank,
        "Publication Identifier(s)": evidence["pubmed"],
        "Taxid interactor A": taxid,
        "Taxid interactor B": taxid,
        "Interaction type(s)": evidence["types"],
        "Source database(s)": pl.lit("MI:0000(simulated)"),
        "Interaction identifier(s)": pl.format("DIP-SIM{}E", pl.Series(reported + 1)),
        "Confidence value(s)": blank,
    }
    return pl.select(**columns)


def _uniprot_table(species: Simulation) -> pl.DataFrame:
    numbers = range(1, len(species.ids) + 1)
    columns: dict[str, Any] = {
        "Entry": pl.Series(species.ids),
        "Reviewed": pl.lit("reviewed"),
        "Protein names": pl.Series([f"Simulated protein {number}" for number in numbers]),
        "Gene Names": pl.Series(
            [f"{gene or ''} SIMORF{n}".strip() for n, gene in enumerate(species.genes, 1)]
        ),
        "Organism": pl.lit(species_name(species.taxon)),
        "Organism (ID)": pl.lit(species.taxon),
        "Length": pl.Series(species.sequences).str.len_chars(),
        "Sequence": pl.Series(species.sequences),
        "Subcellular location [CC]": "SUBCELLULAR LOCATION: " + pl.Series(species.locations) + ".",
        "Protein families": pl.Series(species.families),
    }
    return pl.select(**columns)
