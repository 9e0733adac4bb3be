from support.releases import dip, uniprot


def test_roles_and_quotes_are_written_as_the_standard_asks(workspace, tmp_path):
    names = uniprot(tmp_path / "names.tsv", {"P00001": "ONE:1\\", "P00002": "TWO"})
    workspace.ingest(names, dip(tmp_path / "Scere20200101.txt", [(1, 2)]))
    workspace.export(path := tmp_path / "graph.mitab")

    pair = path.read_text(encoding="utf-8").splitlines()[1].split("\t")
    assert pair[16:20] == ['psi-mi:"MI:0499"(unspecified role)'] * 4
    assert pair[4] == 'uniprotkb:"ONE:1/"(gene name)'
