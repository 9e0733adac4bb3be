import hashlib

import numpy as np
import pytest

from ppigraph.ingest.example import SIMULATED_TAXON, simulate, write_example
from ppigraph.ingest.identifiers import UNIPROT_ACCESSION
from ppigraph.ingest.read import read_file
from ppigraph.ingest.taxa import species_name, species_of


def pairs(path):
    return set(read_file(path).claims.select("a", "b").rows())


def test_the_example_is_a_whole_download_called_simulated(tmp_path):
    interactions, proteins = map(read_file, write_example(tmp_path))

    assert (interactions.source, interactions.series) == ("simulated", f"simulated:{SIMULATED_TAXON}:full")
    assert (interactions.claims.height, proteins.entries.height) == (1500, 400)
    assert set(interactions.entries["accessions"].list.first()) <= set(proteins.entries["key"])
    assert len({kind for kinds in interactions.claims["kinds"] for kind in kinds}) == 4
    assert not any(map(UNIPROT_ACCESSION.fullmatch, proteins.entries["key"]))
    for column in ("gene", "sequence", "locations", "families"):
        assert 0 < proteins.entries[column].null_count() < 150


def test_a_seed_gives_the_same_bytes(tmp_path):
    def digest(folder, seed):
        return [
            hashlib.sha256(path.read_bytes()).digest() for path in write_example(tmp_path / folder, seed=seed)
        ]

    assert digest("first", 0) == digest("second", 0) != digest("third", 1)


def test_releases_add_and_withdraw_a_few_interactions(tmp_path):
    paths = [write_example(tmp_path, release=release)[0] for release in (-1, 0, 1)]
    earlier, present, later = map(pairs, paths)

    assert [read_file(path).release for path in paths] == ["2019-01-01", "2020-01-01", "2021-01-01"]
    assert (
        (len(present - earlier), len(earlier - present))
        == (len(later - present), len(present - later))
        == (45, 4)
    )


def test_another_species_shares_no_protein(tmp_path):
    default, mouse = (
        read_file(write_example(tmp_path, taxon=taxon)[0]) for taxon in (SIMULATED_TAXON, 10090)
    )

    assert (mouse.taxa, mouse.series) == ((10090,), "simulated:10090:full")
    assert not set(default.entries["key"]) & set(mouse.entries["key"])


def test_the_network_has_hubs_and_the_sequences_realistic_lengths():
    species = simulate(proteins=2000, interactions=20_000)

    degrees = np.bincount(species.edges[species.reported_in(0)].ravel())
    assert degrees.max() > 6 * np.median(degrees)
    assert 300 < np.median([len(sequence) for sequence in species.sequences if sequence]) < 550


@pytest.mark.parametrize("options", [{"proteins": 20}, {"change": 0.5}, {"release": 6}])
def test_impossible_options_are_refused(tmp_path, options):
    with pytest.raises(ValueError, match=r"cannot fit|release must be"):
        write_example(tmp_path, **options)


def test_strains_fold_into_their_species():
    assert [species_of(taxon) for taxon in (559292, 83333, 85962, 9606, 12345)] == [
        4932,
        562,
        210,
        9606,
        12345,
    ]
    assert [species_name(taxon) for taxon in (83333, 12345)] == ["Escherichia coli", "taxon 12345"]
