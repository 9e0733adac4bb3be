import os
import signal
import subprocess
import sys

import click
import pytest

from ppigraph.cli import cli
from support import releases
from support.commands import command, process, refusal, rows
from support.small_graph import plant_model


def _commands(group, path=()):
    for name, each in group.commands.items():
        yield (*path, name), each
        if isinstance(each, click.Group):
            yield from _commands(each, (*path, name))


def test_help_lists_every_command_and_imports_nothing_slow():
    script = "import sys, ppigraph.cli; print(*sys.modules)"
    imported = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, check=True
    ).stdout
    assert not {"numpy", "pandas", "polars", "neo4j", "celery"} & set(imported.split())

    listed = command("--help").stdout
    assert all(f"\n  {name} " in listed for name in cli.commands)
    for path, each in _commands(cli):
        assert each.help, path
        assert command(*path, "--help").exit_code == 0


@pytest.mark.parametrize("shell", ["bash", "zsh", "fish"])
def test_completion_prints_a_script(shell):
    assert f"_PPIGRAPH_COMPLETE={shell}_complete" in command("completion", shell).stdout


def test_tab_completes_a_recipe():
    typed = {
        "_PPIGRAPH_COMPLETE": "bash_complete",
        "COMP_WORDS": "ppigraph query --recipe sho",
        "COMP_CWORD": "3",
    }
    assert process(env=os.environ | typed).communicate() == ("plain,shortest-path\n", "")


def test_a_pipe_gets_utf_8_and_may_be_closed(workspace):
    cypher, legacy = (
        "UNWIND range(1, 30000) AS n RETURN n AS `Δ`",
        os.environ | {"PYTHONIOENCODING": "cp1252"},
    )
    with process("query", cypher, env=legacy, encoding="utf-8") as running:
        assert running.stdout.readline().strip() == "Δ"
        running.stdout.close()
        assert running.stderr.read() == ""


@pytest.mark.skipif(sys.platform == "win32", reason="Ctrl-C is not a signal there")
def test_ctrl_c_is_one_line_and_a_pipe_gets_no_progress_bar(workspace):
    def as_on_a_terminal():
        signal.signal(signal.SIGINT, signal.SIG_DFL)  # a shell has a background job ignore it

    with process("run", "--example", text=False, preexec_fn=as_on_a_terminal) as running:
        said = b""
        while b"Embedding proteins" not in said:
            said += (line := running.stderr.readline())
            assert line, said
        running.send_signal(signal.SIGINT)
        said += running.stderr.read()
    assert running.returncode == 130
    assert said.endswith(b"Interrupted.\n")
    assert not any(mark in said for mark in (b"Traceback", b"\r", b"\x1b"))


def test_status_says_what_to_do_next(workspace, tmp_path):
    def status():
        return {row["item"]: row["value"] for row in rows("status")}

    assert "run --example" in status()["next"]
    workspace.ingest(
        releases.uniprot(tmp_path / "yeast.tsv", {"P00001": "CDC28", "P00002": "", "P00003": ""})
    )
    assert "a file of interactions" in status()["next"]
    assert "Did you mean CDC28?" in refusal("partners", "cdc82")
    workspace.ingest(releases.dip(tmp_path / "Scere20200101.txt", [(1, 2)]))
    assert status()["model of 4932"] == "none: it needs 300 interactions within the species, and has 1"
    assert (status()["next"], status()["interactions"]) == ("`ppigraph run FILE` with more interactions", 1)

    plant_model(workspace, [(1, 3, 0.5)])
    assert "releases have changed since (2 new)" in status()["model of 4932"]
    assert "`ppigraph run` trains" in status()["next"]
    as_just_trained = """MATCH (r:Release) WITH r ORDER BY r.number
        WITH collect(r.source + ' ' + r.name + ' (' + left(r.sha256, 8) + ')') AS tags
        MATCH (m:Model) SET m.releases = tags"""
    workspace.query(as_just_trained, write=True)
    assert status()["model of 4932"].endswith("up to date")
    assert "shortlist" in status()["next"]

    # Training one species does not pass for having trained another.
    workspace.ingest(releases.dip(tmp_path / "human.txt", [(9, n) for n in range(10, 310)], taxon=9606))
    workspace.query(as_just_trained, write=True)
    assert status()["model of 9606"] == "none"
    assert "`ppigraph run` trains" in status()["next"]
