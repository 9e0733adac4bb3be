"""The species that interaction databases cover most, and the strains that stand for them."""

SIMULATED_TAXON = 999_999_999  # far above any id that NCBI has given out

# NCBI taxon: name, then the strains that fold into it.
_SPECIES: dict[int, tuple[str, tuple[int, ...]]] = {
    197: ("Campylobacter jejuni", (192222,)),
    210: ("Helicobacter pylori", (85962, 85963)),
    287: ("Pseudomonas aeruginosa", (208964,)),
    562: ("Escherichia coli", (83333, 511145, 316407, 316385)),
    1280: ("Staphylococcus aureus", (93061,)),
    1423: ("Bacillus subtilis", (224308,)),
    1773: ("Mycobacterium tuberculosis", (83332,)),
    3702: ("Arabidopsis thaliana", ()),
    4530: ("Oryza sativa", (39947,)),
    4896: ("Schizosaccharomyces pombe", (284812,)),
    4932: ("Saccharomyces cerevisiae", (559292, 580240)),
    5476: ("Candida albicans", (237561,)),
    5833: ("Plasmodium falciparum", (36329,)),
    6239: ("Caenorhabditis elegans", ()),
    7227: ("Drosophila melanogaster", ()),
    7955: ("Danio rerio", ()),
    8355: ("Xenopus laevis", ()),
    9031: ("Gallus gallus", ()),
    9606: ("Homo sapiens", ()),
    9823: ("Sus scrofa", ()),
    9913: ("Bos taurus", ()),
    10090: ("Mus musculus", ()),
    10116: ("Rattus norvegicus", ()),
    44689: ("Dictyostelium discoideum", (352472,)),
    SIMULATED_TAXON: ("Simulated species", ()),
}
_SPECIES_OF_STRAIN = {strain: species for species, (_, strains) in _SPECIES.items() for strain in strains}
_SPECIES_BY_NAME = {name.lower(): species for species, (name, _) in _SPECIES.items()}
_COMMON_NAMES = {
    "arabidopsis": 3702,
    "fissionyeast": 4896,
    "yeast": 4932,
    "worm": 6239,
    "fly": 7227,
    "zebrafish": 7955,
    "human": 9606,
    "mouse": 10090,
    "rat": 10116,
}


def species_of(taxon: int) -> int:
    """The species of a common strain; any other id stays as given."""
    return _SPECIES_OF_STRAIN.get(taxon, taxon)


def species_name(taxon: int) -> str:
    """The Latin name, or "taxon N" for a species outside the table."""
    species = _SPECIES.get(species_of(taxon))
    return species[0] if species else f"taxon {taxon}"


def species_named(organism: str) -> int | None:
    """The species behind UniProt's wording, such as "Homo sapiens (Human)"."""
    return _SPECIES_BY_NAME.get(organism.partition("(")[0].strip().lower())


def species_called(name: str) -> int | None:
    """The species that a user names, in English or in full or short Latin.

    >>> [species_called(name) for name in ("Human", "E. coli", "ecoli", "Mus musculus", "unicorn")]
    [9606, 562, 562, 10090, None]
    """
    names = dict(_COMMON_NAMES)
    for latin, species in _SPECIES_BY_NAME.items():
        genus, epithet = latin.split()
        names[genus + epithet] = names[genus[0] + epithet] = species
    return names.get("".join(filter(str.isalnum, name.lower())))


def parse_taxon(text: str) -> int | None:
    """The species for a taxid as written. PSI-MI's 0 and negative ids (in vitro, synthetic) name none."""
    return species_of(int(text)) or None if text.isascii() and text.isdigit() and len(text) < 11 else None
