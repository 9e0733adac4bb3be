"""Two one-thread workers against one, training several simulated species from an empty cache.

PYTHONPATH=tests python benchmarks/workers.py
"""

import os
import shutil
import time
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

import click

import ppigraph
from ppigraph.ingest.example import write_example
from support.cluster import Cluster, predicted

_TAXA = (4932, 9606, 562, 7227, 6239, 10090)


def timed_training(cluster: Cluster, workspace: ppigraph.Workspace, top: int | None) -> Counter:
    """Seconds by step."""
    seconds: Counter = Counter()
    last, job = time.monotonic(), workspace.submit("train", top=top)
    while not (found := cluster.job(job)).get("ended_at"):
        time.sleep(0.2)
        seconds[found.get("step", "Queued")] += -last + (last := time.monotonic())
    if found["state"] != "done":
        raise click.ClickException(found["error"])
    return seconds


@click.command(help=__doc__)
@click.option("--species", type=click.IntRange(1, len(_TAXA)), default=4, show_default=True)
@click.option("--proteins", default=3000, show_default=True, help="In each species.")
@click.option("--interactions", default=12_000, show_default=True, help="In each species.")
@click.option("--top", type=int, help="As for `ppigraph train`.")
def main(species: int, proteins: int, interactions: int, top: int | None) -> None:
    with TemporaryDirectory() as name:
        folder = Path(name)
        cluster = Cluster(folder / "workspace", folder)
        del cluster.environment["PPIGRAPH_LEASE_SECONDS"]
        os.environ.update(cluster.environment)
        try:
            with ppigraph.open() as workspace:
                cluster.have_workers(2)
                # A small job first, so that neither side pays for imports, compiling or a cold server.
                workspace.db_backup(folder / "empty.zip")
                workspace.ingest(*write_example(folder))
                workspace.train()
                workspace.db_restore(folder / "empty.zip", force=True)
                for seed, taxon in enumerate(_TAXA[:species]):
                    sizes = {"proteins": proteins, "interactions": interactions}
                    workspace.ingest(*write_example(folder, **sizes, seed=seed, taxon=taxon))
                workspace.db_backup(folder / "loaded.zip")

                seconds, predictions = {}, set()
                for count in (2, 1):
                    if count == 1:
                        cluster.kill(next(iter(cluster.processes)))
                    workspace.db_restore(folder / "loaded.zip", force=True)
                    shutil.rmtree(workspace.folder / "cache")
                    seconds[count] = timed_training(cluster, workspace, top)
                    predictions.add(predicted(workspace))
        finally:
            cluster.close()
            cluster.neo4j.stop()

    table = [[step, seconds[1][step], seconds[2][step]] for step in seconds[1] | seconds[2]]
    table.append(["all", seconds[1].total(), seconds[2].total()])
    print(f"{'seconds':32}  one worker  two workers")
    for step, one, two in table:
        print(f"{step:32}{one:12.1f}{two:13.1f}")
    print(
        f"\nratio: {seconds[2].total() / seconds[1].total():.2f}; same predictions: {len(predictions) == 1}"
    )


if __name__ == "__main__":
    main()
