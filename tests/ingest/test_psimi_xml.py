import pytest

from ppigraph.ingest.errors import InputError
from support.samples import mitab_row, tables, xml_entry, xml_file, xml_interaction


def pairs(contents):
    return [(int(a[1:]), int(b[1:])) for a, b in contents.claims.select("a", "b").rows()]


def test_a_pair_is_the_same_as_in_mitab(read):
    assert tables(read(xml_file(xml_entry(xml_interaction(1, 2))))) == tables(read(mitab_row()))


@pytest.mark.parametrize(
    ("interaction", "expected"),
    [
        (xml_interaction(1, 2, 3, bait=2), [(1, 2), (2, 3)]),
        (xml_interaction(3, 1, 2), [(1, 2), (1, 3)]),
        (xml_interaction(5, 3, 2), [(2, 3)]),
    ],
    ids=["bait", "no bait", "with RNA"],
)
def test_a_complex_becomes_spokes_that_are_never_binary(read, interaction, expected):
    contents = read(xml_file(xml_entry(interaction)))

    assert pairs(contents) == expected
    assert contents.claims["kinds"].to_list() == [["co-complex"]] * len(expected)
    assert contents.rows - contents.skipped.total() == len(expected)


def test_one_participant_is_a_pair_only_as_a_multimer(read):
    contents = read(xml_file(xml_entry(xml_interaction(1, stoichiometry=2), xml_interaction(2))))

    assert pairs(contents) == [(1, 1)]
    assert contents.skipped == {"one interactor only": 1}


def test_negative_predicted_and_abstract_interactions_are_not_evidence(read):
    negative = xml_entry(xml_interaction(1, 2, extra="<negative>true</negative>"), "<abstractInteraction/>")

    contents = read(xml_file(negative, xml_entry(xml_interaction(3, 4), method="MI:0063")))

    assert contents.claims.select("a", "b", "negative").rows() == [("P00001", "P00002", True)]
    assert contents.skipped == {"predicted, not observed": 1, "a modelled complex, not an experiment": 1}


def test_a_contact_within_one_molecule_is_not_a_pair(read):
    interactions = [
        xml_interaction(3, 3, extra="<intraMolecular>true</intraMolecular>"),
        xml_interaction(4, 4, extra="<intraMolecular>false</intraMolecular>"),
    ]

    contents = read(xml_file(xml_entry(*interactions)))

    assert pairs(contents) == [(4, 4)]
    assert contents.skipped == {"one interactor only": 1}


def test_a_protein_is_the_reference_marked_as_its_identity(read):
    references = (
        '<primaryRef db="uniprotkb" id="P00009" refType="see-also"/>'
        '<secondaryRef db="uniprotkb" id="P00001" refType="identical object" refTypeAc="MI:0356"/>'
    )
    text = xml_file(xml_entry(xml_interaction(1, 2)))

    assert pairs(read(text.replace('<primaryRef db="uniprotkb" id="P00001"/>', references))) == [(1, 2)]


def test_each_entry_has_its_own_ids(read):
    entries = [xml_entry(xml_interaction(1, 2), first=first) for first in (0, 10)]

    assert pairs(read(xml_file(*entries))) == [(1, 2), (11, 12)]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (xml_file(xml_entry(xml_interaction(1, 2)))[:-30], "not well formed.*cut short"),
        (xml_file(xml_entry(xml_interaction(1, 7))), "line 10: .*refers to interactor 7"),
        (xml_file("<a>" * 300 + "</a>" * 300), "nested deeper than the limit of 256"),
        (xml_file(xml_entry()), "holds no interactions"),
        (xml_file(xml_entry(xml_interaction(1, 2))).replace("xmlns", 'level="1" xmlns'), "XML 1.0; download"),
    ],
    ids=["cut", "dangling", "deep", "empty", "old"],
)
def test_a_broken_document_is_refused(read, text, cause):
    with pytest.raises(InputError, match=cause):
        read(text)


def test_entities_are_not_read(read, tmp_path):
    (tmp_path / "other.txt").write_text("private words")
    doctype = f'<!DOCTYPE entrySet [<!ENTITY name SYSTEM "{(tmp_path / "other.txt").as_uri()}">]>\n'

    with pytest.raises(InputError, match="entities are not read") as error:
        read(doctype + xml_file(xml_entry(xml_interaction(1, 2))).replace("IntAct", "&name;"))
    assert "private words" not in str(error.value)
