from itertools import permutations

import pytest

from ppigraph.ingest.admission import admit
from ppigraph.ingest.ledger import Ledger
from ppigraph.ingest.picture import Picture
from ppigraph.workers.history import as_release, candidates
from ppigraph.workers.incoming import Incoming
from support.commands import command, refusal, rows
from support.graphs import contents, pairs
from support.releases import accession, dip, node, sheet, uniprot

P1, P2, P3, P4, P9 = map(accession, (1, 2, 3, 4, 9))


def picture_of(*paths, **options):
    picture = Picture(Ledger(), [])
    for number, file in enumerate((Incoming(path, options) for path in paths), 1):
        picture, _ = admit(
            picture, as_release(file.as_release(number)), file.contents, file.path, force=False
        )
    return picture


def in_every_order(*paths, **options):
    """The proteins and the known pairs, which must not depend on the order of the files."""
    results = []
    for order in permutations(paths):
        picture = picture_of(*order, **options)
        known = picture.interactions()["known"].select("a", "b").rows()
        results.append((picture.tables["proteins"].sort("id").rows(), sorted(known)))
    assert all(result == results[0] for result in results)
    return [row[0] for row in results[0][0]], results[0][1]


def test_a_file_that_replaces_a_sequence_says_so(workspace, tmp_path, caplog):
    workspace.ingest(uniprot(tmp_path / "new.tsv", {P1: {"Sequence": "MKV"}, P2: {"Sequence": "MAE"}}))
    assert "replaces" not in caplog.text

    workspace.ingest(uniprot(tmp_path / "old.tsv", {P1: {"Sequence": "MKW"}, P2: {"Sequence": "MAE"}}))

    assert f"old.tsv replaces the sequences of 1 proteins: {P1}." in caplog.text


def test_isoforms_chains_and_dip_ids_are_one_protein(tmp_path):
    full = dip(
        tmp_path / "Scere20150101.txt", [(node(5, f"{P1}-2"), 2), (node(6, f"{P1}-PRO_0000000001"), 3)]
    )
    core = dip(tmp_path / "Scere20150101CR.txt", [(node(2, None), 3)])
    assert in_every_order(full, core) == ([P1, P2, P3], [(P1, P2), (P1, P3), (P2, P3)])


def test_a_retired_accession_joins_its_successor_by_refseq_within_its_species(tmp_path):
    release = dip(
        tmp_path / "Scere20150101.txt", [(node(1, P9, "NP_000001"), 2), (node(3, P3, "NP_000003"), 2)]
    )
    yeast = uniprot(tmp_path / "yeast.tsv", {P1: {"Gene Names": "SSC1", "RefSeq": "NP_000001.1;"}})
    human = uniprot(tmp_path / "human.tsv", {P4: {"RefSeq": "NP_000003.1;"}}, taxon=9606)
    assert in_every_order(release, yeast, human) == ([P1, P2, P3, P4], [(P1, P2), (P2, P3)])


def test_a_mapping_file_joins_a_retired_accession_and_makes_no_protein_itself(tmp_path):
    release = dip(tmp_path / "Scere20150101.txt", [(9, 2), (1, 2)])
    mapping = sheet(tmp_path / "moved.tsv", "old\tnew", f"{P9}\t{P1}", f"{P3}\t{P4}")
    assert in_every_order(release, mapping) == ([P1, P2], [(P1, P2)])


def test_a_split_accession_is_reported_and_not_guessed(tmp_path):
    release = dip(tmp_path / "Scere20150101.txt", [(9, 2)])
    mapping = sheet(tmp_path / "moved.tsv", "old\tnew", f"{P9}\t{P1}", f"{P9}\t{P3}")
    ids, known = in_every_order(release, mapping)
    assert (ids, known) == ([P2, P9], [(P2, P9)])
    assert candidates(picture_of(release, mapping)) == {P9: f"{P1}, {P3}"}


def test_hprd_s_lists_of_accessions_are_settled_by_a_record_or_its_gene(tmp_path):
    links = sheet(tmp_path / "BINARY.txt", "AAA1\t00001\tNP_000001.1\tBBB2\t00002\tNP_000002.1\tin vivo\t123")
    mappings = sheet(
        tmp_path / "HPRD_ID_MAPPINGS.txt",
        f"00001\tAAA1\tNM_000001.1\tNP_000001.1\t1\t100001\t{P9},{P1}\tFirst",
        f"00002\tBBB2\tNM_000002.1\tNP_000002.1\t2\t100002\t{P3},{P4}\tSecond",
    )
    human = uniprot(tmp_path / "human.tsv", {P1: "RENAMED1", P2: "BBB2"}, taxon=9606)
    assert in_every_order(links, mappings)[1] == [("HPRD:00001", "HPRD:00002")]
    assert in_every_order(links, mappings, human) == ([P1, P2], [(P1, P2)])


def test_a_lab_s_names_find_their_proteins_whichever_file_came_first(tmp_path):
    table = uniprot(tmp_path / "yeast.tsv", {P1: "ABC1 YAL001C", P2: "DEF1 ABC1 OLD2", P3: "P2RY12"})
    ours = sheet(tmp_path / "ours.csv", "a,b", "abc1,OLD2", f"sp|{P2}|X_YEAST,p2ry12", "yal001c,mine")
    ids, known = in_every_order(table, ours, taxon=559292)
    assert ids == [P1, P2, P3, "mine"]
    assert known == [(P1, P2), (P1, "mine"), (P2, P3)]


def test_one_name_in_two_species_is_two_proteins(workspace, tmp_path):
    workspace.ingest(sheet(tmp_path / "yeast.csv", "a,b", "act1,x1"), taxon=4932)
    workspace.ingest(sheet(tmp_path / "human.csv", "a,b", "ACT1,x2", "act1,x3"), taxon=9606)
    found = workspace.query(
        "MATCH (p:Protein)--() RETURN p.taxon AS taxon, count(DISTINCT p) AS n ORDER BY taxon"
    )
    assert found.to_numpy().tolist() == [[4932, 2], [9606, 3]]
    assert "--taxon" in refusal("partners", "act1")
    assert len(workspace.partners("act1", taxon=9606)) == 2


def test_an_ambiguous_or_unknown_name_is_refused_with_its_line(workspace, tmp_path):
    workspace.ingest(uniprot(tmp_path / "yeast.tsv", {P1: "ABC1 TWIN", P2: "DEF1 TWIN"}))
    before = contents(workspace)
    message = refusal("ingest", sheet(tmp_path / "ours.csv", "a,b", "ABC1,DEF1", "ABC1,twin"))
    assert f"ours.csv, line 3: 'twin' could be any of {P1}, {P2}" in message
    message = refusal("ingest", sheet(tmp_path / "typo.csv", "a,b", "ABC1,DEF2"))
    assert "typo.csv, line 2: 'DEF2'" in message
    assert "--taxon" in message
    assert contents(workspace) == before


def test_a_name_keeps_its_meaning_when_a_later_file_makes_it_ambiguous(workspace, tmp_path):
    workspace.ingest(
        sheet(tmp_path / "ours.csv", "a,b", "ABC1,DEF1"),
        uniprot(tmp_path / "a.tsv", {P1: "ABC1", P2: "DEF1"}),
    )
    workspace.ingest(
        uniprot(tmp_path / "b.tsv", {P3: "ABC1"}), uniprot(tmp_path / "c.tsv", {P4: "DEF1"}, taxon=9606)
    )
    assert pairs(workspace) == {(P1, P2)}


def test_commands_take_identifiers_then_genes_then_synonyms(workspace, tmp_path):
    workspace.ingest(dip(tmp_path / "Scere20150101.txt", [(1, 2), (2, 3)]))
    assert "No gene names are loaded" in refusal("partners", "CDC28")
    awkward = "O'Neil\"\\1"
    workspace.ingest(
        uniprot(tmp_path / "yeast.tsv", {P1: "CDC28 CDK1", P2: f"CLN2 CDC28 {P3}", P3: awkward}),
        uniprot(tmp_path / "human.tsv", {P4: "CLN2"}, taxon=9606),
    )
    meanings = {"cdc28": P1, "cdk1": P1, "dip-2n": P2, P3: P3, f"{P1}-2": P1, "CLN2": P2, awkward: P3}
    assert {name: rows("partners", name)[0]["a"] for name in meanings} == meanings
    assert f"Taking CLN2 to mean {P2}" in command("partners", "CLN2").stderr
    assert "Did you mean CDC28" in refusal("partners", "CDC82")


@pytest.mark.parametrize("order", [1, -1])
def test_locations_and_families_have_their_hierarchies(workspace, tmp_path, order):
    where, family = "Subcellular location [CC]", "Protein families"
    records = {
        P1: {
            where: "SUBCELLULAR LOCATION: Nucleus, nucleolus.",
            family: "Big superfamily, A family, Type 1 subfamily",
        },
        P2: {where: "SUBCELLULAR LOCATION: Nucleus. Cytoplasm.", family: "B family, Type 1 subfamily"},
    }
    fasta = sheet(tmp_path / "yeast.fasta", f">sp|{P1}|X_YEAST Kinase OX=559292", "MKVLAAGIVEW")
    for path in [uniprot(tmp_path / "yeast.tsv", records), fasta][::order]:
        workspace.ingest(path)

    def above(edge, protein):
        cypher = f"MATCH ({{id: $id}})-[:{edge}]->()-[:PART_OF*0..]->(x) RETURN x.name AS name"
        return set(workspace.query(cypher, id=protein)["name"])

    assert above("LOCATED_IN", P1) == {"Nucleolus", "Nucleus"}
    assert above("MEMBER_OF", P1) == {"Big superfamily", "A family", "A family, Type 1 subfamily"}
    assert above("MEMBER_OF", P2) == {"B family", "B family, Type 1 subfamily"}
