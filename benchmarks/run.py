"""Time ppigraph, and print tab-separated rows. With no names, everything: about an hour on two cores.

python benchmarks/run.py --data DATA [example yeast huri tenth large loading peers workers descriptors]
"""

import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import inputs
from features import time_features, time_loading
from peers import race_peers, race_rnm

PARTS = (*inputs.NAMES, "loading", "peers", "workers", "descriptors")


def script(name: str, *arguments: object) -> None:
    support = {"PYTHONPATH": str(Path(__file__).parents[1] / "tests")}  # Redis and worker processes
    line = [sys.executable, Path(__file__).with_name(name), *arguments]
    subprocess.run(list(map(str, line)), env=os.environ | support, check=True)


def measure(part: str, data: Path, folder: Path, ifeature: str | None) -> None:
    if part in inputs.NAMES:
        given, costs = inputs.prepare(part, data, folder), {}
        for feature, costs[feature] in time_features(given, folder):
            print(part, feature, costs[feature], sep="\t")
        if part == "yeast":
            script("recipes.py", folder / "workspace")
        if part in ("yeast", "huri"):
            print(part, race_rnm(folder, costs["train"].seconds), sep="\t")
    elif part == "loading":
        for interactions in (200_000, 2_000_000):
            for feature, cost in time_loading(interactions, folder / str(interactions)):
                print(f"{interactions:,} rows", feature, cost, sep="\t")
    elif part == "peers":
        for race in race_peers(inputs.prepare("yeast", data, folder), folder):
            print("yeast", race, sep="\t")
    elif part == "workers":
        script("workers.py")
    elif ifeature:
        proteome = data / "sources/uniprot/uniprotkb_proteome_UP000002311_2023_11_30.fasta.gz"
        script("descriptors.py", proteome, "--peer", ifeature)
    else:
        print("descriptors", "iFeatureOmega", "not installed", sep="\t")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("parts", nargs="*", help=", ".join(PARTS))
    parser.add_argument("--data", type=Path, default=os.environ.get("PPIGRAPH_TEST_DATA", "."))
    parser.add_argument(
        "--ifeature", metavar="PYTHON", help="an environment with iFeatureOmega: see descriptors.py"
    )
    options = parser.parse_args()
    if unknown := set(options.parts) - set(PARTS):
        parser.error(f"no such part: {', '.join(unknown)}")
    for name in ("NEO4J_URI", "PPIGRAPH_BROKER_URL"):  # each part makes a workspace of its own
        os.environ.pop(name, None)
    sys.stdout.reconfigure(line_buffering=True)
    print("# input, feature, seconds, GB in Python, GB with Neo4j")
    print("# input, job, peer, our seconds, its seconds, ratio")
    for part in options.parts or PARTS:
        with tempfile.TemporaryDirectory() as folder:
            measure(part, options.data.resolve(), Path(folder), options.ifeature)
