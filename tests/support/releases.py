"""Small input files, written by hand."""

TWO_HYBRID = "MI:0018(two hybrid)"
PULL_DOWN = "MI:0676(tandem affinity purification)"
YEAST = 4932


def accession(number):
    return f"P{number:05d}"


def node(number, uniprot=..., refseq=None):
    """A DIP interactor. By default its accession has the same number."""
    uniprot = accession(number) if uniprot is ... else uniprot
    return "|".join(
        filter(None, [f"DIP-{number}N", refseq and f"refseq:{refseq}", uniprot and f"uniprotkb:{uniprot}"])
    )


def dip(path, rows, taxon=YEAST):
    """Each row is two interactors, as numbers or from `node`, and perhaps a list of methods."""
    lines = []
    for number, (a, b, *methods) in enumerate(rows):
        methods = methods[0] if methods else [TWO_HYBRID]
        ends = [node(end) if isinstance(end, int) else end for end in (a, b)]
        evidence = ["|".join(methods), "-", "|".join("pubmed:1234|pubmed:DIP-1S" for _ in methods)]
        types = "|".join("MI:0915(physical association)" for _ in methods)
        source = ["MI:0465(dip)", f"DIP-{number}E", "dip-quality-status:core"]
        lines.append("\t".join([*ends, *"----", *evidence, *[f"taxid:{taxon}(x)"] * 2, types, *source]))
    path.write_text("\n".join(lines) + "\n")
    return path


def uniprot(path, records, taxon=YEAST):
    """`records` maps each accession to its gene names, or to a dict of columns."""
    columns = [
        "Gene Names",
        "Organism (ID)",
        "Sequence",
        "Subcellular location [CC]",
        "Protein families",
        "RefSeq",
    ]
    lines = ["\t".join(["Entry", "Reviewed", *columns])]
    for entry, record in records.items():
        stated = {"Organism (ID)": str(taxon), "Sequence": "MKVLAAGIVEW"}
        stated |= record if isinstance(record, dict) else {"Gene Names": record}
        lines.append("\t".join([entry, "reviewed", *(stated.get(column, "") for column in columns)]))
    path.write_text("\n".join(lines) + "\n")
    return path


def sheet(path, *lines):
    path.write_text("\n".join(lines) + "\n")
    return path


def counts(table):
    return [tuple(row) for row in table[["added", "removed", "changed", "unchanged"]].to_numpy()]
