"""Small files in each format that the readers know, written for the tests."""

DIP_HEADER = "\t".join(
    [
        *(f"{column} interactor {side}" for column in ("ID", "Alt. ID", "Alias(es)") for side in "AB"),
        "Interaction detection method(s)",
        "Publication 1st author(s)",
        "Publication Identifier(s)",
        "Taxid interactor A",
        "Taxid interactor B",
        "Interaction type(s)",
        "Source database(s)",
        "Interaction identifier(s)",
        "Confidence value(s)",
    ]
)


def mitab_row(
    a="uniprotkb:P00001",
    b="uniprotkb:P00002",
    *,
    method='psi-mi:"MI:0018"(two hybrid)',
    type_='psi-mi:"MI:0915"(physical association)',
    pubmed="pubmed:11",
    taxa=(9606, 9606),
    source='psi-mi:"MI:0469"(IntAct)',
    width=42,
    **numbered,
):
    """`numbered` sets other columns, counted from 1 as in the format's description: c36="true"."""
    cells = [a, b, "-", "-", "-", "-", method, "-", pubmed, *(f"taxid:{t}" for t in taxa), type_, source]
    cells += ["-"] * (width - len(cells))
    for name, value in numbered.items():
        cells[int(name[1:]) - 1] = value
    return "\t".join(cells) + "\n"


def dip_row(a="DIP-1N|refseq:NP_000001|uniprotkb:P00001", b="DIP-2N", **columns):
    dip = {"source": "MI:0465(dip)", "taxa": (4932, 4932), "width": 18, "c17": ""}
    return mitab_row(a, b, **dip | columns)


def xml_term(tag, id_):
    return f'<{tag}><xref><primaryRef db="psi-mi" id="{id_}"/></xref></{tag}>'


def xml_interaction(*members, bait=None, extra="", stoichiometry=1):
    roles = {bait: f"<experimentalRoleList>{xml_term('experimentalRole', 'MI:0496')}</experimentalRoleList>"}
    participants = "".join(
        f"<participant><interactorRef>{member}</interactorRef>{roles.get(member, '')}"
        f'<stoichiometry value="{stoichiometry}"/></participant>'
        for member in members
    )
    return (
        "<interaction><experimentList><experimentRef>9</experimentRef></experimentList>"
        f"<participantList>{participants}</participantList>"
        f"{xml_term('interactionType', 'MI:0915')}{extra}</interaction>\n"
    )


def xml_entry(*interactions, method="MI:0018", first=0):
    """Interactors 1 to 4 are the proteins P00001 to P00004, counted on from `first`; 5 is RNA."""
    interactors = "".join(
        f'<interactor id="{n}"><xref><primaryRef db="uniprotkb" id="P{first + n:05d}"/></xref>'
        f'{xml_term("interactorType", "MI:0326" if n < 5 else "MI:0320")}<organism ncbiTaxId="9606"/>'
        "</interactor>\n"
        for n in range(1, 6)
    )
    return (
        "<entry><source><names><shortLabel>IntAct</shortLabel></names></source>\n"
        '<experimentList><experimentDescription id="9">'
        '<bibref><xref><primaryRef db="pubmed" id="11"/></xref></bibref>'
        f"{xml_term('interactionDetectionMethod', method)}</experimentDescription></experimentList>\n"
        f"<interactorList>{interactors}</interactorList>\n"
        f"<interactionList>{''.join(interactions)}</interactionList></entry>\n"
    )


def xml_file(*entries):
    return f'<entrySet xmlns="http://psi.hupo.org/mi/mif300">\n{"".join(entries)}</entrySet>\n'


UNIPROT_TABLE = (
    "Entry\tReviewed\tEntry Name\tProtein names\tGene Names\tOrganism\tLength\tSequence\t"
    "Subcellular location [CC]\tProtein families\tRefSeq\n"
    "P00001\treviewed\tONE_YEAST\tNAD(+) kinase (NK) (EC 2.7.1.23) [Cleaved into: Half (H)]\t"
    "ONE1 UNO YAL001C\t"
    "Saccharomyces cerevisiae (strain S288c) (Baker's yeast)\t5\tMKVLA\t"
    "SUBCELLULAR LOCATION: Nucleus, nucleolus {ECO:0000269|PubMed:1}. Nucleus membrane; Lipid-anchor. "
    "Note=Not in the cytoplasm. Mostly.\tKinase superfamily, PCL1,2 family; Other family\tNP_000001.2;\n"
    "Q00002\tunreviewed\t\tDeleted in something 1\tYBR002W\tHomo sapiens (Human)\t3\tMAA\t\t\t\n"
)
FLAT_FILE = """\
ID   ONE_YEAST               Reviewed;           5 AA.
AC   P00001; Q00009;
DE   RecName: Full=NAD(+) kinase {ECO:0000305};
DE   AltName: Full=NK;
GN   Name=ONE1 {ECO:0000303|PubMed:1,
GN   ECO:0000303|PubMed:2}; Synonyms=UNO; OrderedLocusNames=YAL001C;
OX   NCBI_TaxID=559292;
CC   -!- SUBCELLULAR LOCATION: Nucleus, nucleolus {ECO:0000269|PubMed:1}. Nucleus
CC       membrane; Lipid-
CC       anchor. Note=Not in the cytoplasm.
CC   -!- SIMILARITY: In the N-terminal section; belongs to the kinase superfamily.
CC       PCL1,2 family. {ECO:0000305}.
CC   -!- SIMILARITY: In the C-terminal section; belongs to the other family.
CC   -----------------------------------------------------------------------
CC   Made up for a test
DR   RefSeq; NP_000001.2; NM_000001.1. [P00001-1]
DR   Pfam; PF00001; One; 1.
SQ   SEQUENCE   5 AA;  500 MW;  0000000000000000 CRC64;
     MKV LA
//
"""
SUBCELL = """\
Release:     2026_01 of 28-Jan-2026
  ID         Identifier (location)             Once; starts an entry
ID   Nucleolus.
AC   SL-0001
SL   Nucleus, nucleolus.
//
ID   Nucleus membrane.
AC   SL-0002
SL   Nucleus membrane.
HI   Membrane.
HP   Nucleus envelope.
//
IT   Lipid-anchor.
AC   SL-9901
//
"""
FASTA = (
    ">sp|P00001|ONE_YEAST NAD(+) kinase OS=Saccharomyces cerevisiae OX=559292 GN=ONE1 PE=1 SV=1\nMKV\nLA\n"
    ">tr|Q00002|Q00002_HUMAN Unknown protein OS=Homo sapiens OX=9606 PE=4 SV=1\nMAE\n"
)
BIOGRID = (
    "#BioGRID Interaction ID\tBioGRID ID Interactor A\tBioGRID ID Interactor B\t"
    "Official Symbol Interactor A\tOfficial Symbol Interactor B\tExperimental System\t"
    "Experimental System Type\tPublication Source\tOrganism ID Interactor A\tOrganism ID Interactor B\t"
    "SWISS-PROT Accessions Interactor A\tSWISS-PROT Accessions Interactor B\n"
    "1\t31\t32\tONE1\tTWO2\tTwo-hybrid\tphysical\tPUBMED:11\t559292\t559292\tP00001\t-\n"
    "2\t32\t31\tTWO2\tONE1\tAffinity Capture-MS\tphysical\tDOI:10.1101/12\t559292\t559292\t-\tP00001\n"
    "3\t31\t33\tONE1\tTRI3\tNegative Genetic\tgenetic\tPUBMED:13\t559292\t559292\tP00001\t-\n"
    "4\t31\t34\tONE1\tRNA4\tAffinity Capture-RNA\tphysical\tPUBMED:14\t559292\t559292\tP00001\t-\n"
)
HPRD = "ONE\t00001\tNP_000001.2\t-\t00002 \tNP_000002.1\t VV;yeast 2-hybrid\t11,12\n"
HPRD_MAPPINGS = "00001\tONE\tNM_000001.1\tNP_000001.2\t216\t100640\tQ00009,P00001\tProtein one\n"
STRING_LINKS = (
    "protein1 protein2 combined_score\n"
    "4932.YAL001C 4932.YBR002W 900\n4932.YAL001C 4932.YCR003W 400\n"
    "4932.YBR002W 4932.YAL001C 900\n4932.YCR003W 4932.YAL001C 400\n"
)
STRING_ALIASES = "#string_protein_id\talias\tsource\n" + "".join(
    f"4932.YAL001C\t{alias}\n"
    for alias in [
        "P00001\tUniProt_AC",
        "Q00009\tUniProt_AC",
        "P00001\tEnsembl_UniProt",
        "P00003\tEnsembl_UniProt",
        "ONE1\tUniProt_GN_Name",
        "NP_000001.2\tUniProt_DR_RefSeq",
        "1ABC\tUniProt_DR_PDB",
    ]
)
STRING_INFO = "#string_protein_id\tpreferred_name\tprotein_size\tannotation\n4932.YAL001C\tONE1\t5\tOne.\n"
BENCH_SHEET = (
    "a,b,gene_a,gene_b,score,rank,reason,result,assay,date\n"
    'P00001,P00002,ONE1,TWO2,0.9,1,"Shares 3, or 4, partners",Positive,Y2H,2026-01-05\n'
    "P00001,P00003,ONE1,TRI3,0.8,2,Alike,negative,co-IP,2026-01-05\n"
    "P00001,P00004,ONE1,FOR4,0.7,3,Alike,inconclusive,Y2H,\n"
    "P00001,P00005,ONE1,FIV5,0.6,4,Alike,,,\n"
)

BY_FORMAT = {
    "MITAB": DIP_HEADER + "\n" + mitab_row() + mitab_row(b="uniprotkb:P00003", c36="true"),
    "PSI-MI XML": xml_file(xml_entry(xml_interaction(1, 2, 3, bait=2))),
    "BioGRID TAB3": BIOGRID,
    "HPRD interactions": HPRD,
    "HPRD id mappings": HPRD_MAPPINGS,
    "STRING links": STRING_LINKS,
    "STRING aliases or info": STRING_ALIASES,
    "UniProt table": UNIPROT_TABLE,
    "UniProt flat file": FLAT_FILE,
    "UniProt subcell.txt": SUBCELL,
    "FASTA": FASTA,
    "accession changes": "old,new\nQ00009,P00001\n",
    "pair table": 'bait,prey,result,assay\nONE1,TWO2,positive,"Y2H, twice"\nP00001,TRI3,negative,co-IP\n',
}


def written(folder, content, name="input"):
    path = folder / name
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def tables(contents):
    """All that a graph is made from, in a form that can be compared."""
    return contents.entries.rows(), contents.claims.rows(), contents.location_parents.rows()


def stated(contents, key):
    """One entry, without what the file does not state."""
    entry = next(row for row in contents.entries.iter_rows(named=True) if row["key"] == key)
    return {name: value for name, value in entry.items() if value is not None and name != "key"}
