"""Family prediction on DIP yeast, as means over several seeds.

    python benchmarks/families.py $PPIGRAPH_TEST_DATA --workspace yeast

The two files are loaded into that workspace, which keeps the homology and the vectors between runs.
"""

import argparse
from pathlib import Path

import pandas as pd

import ppigraph

FILES = ("sources/dip/Scere20170205.txt.gz", "sources/uniprot/yeast.tsv.gz")


def means(tables: list[pd.DataFrame]) -> str:
    return pd.concat(tables).groupby(tables[0].columns[0], sort=False).mean().round(3).to_string()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path, help="the folder of public data sets")
    parser.add_argument("--workspace", type=Path, required=True)
    parser.add_argument("--min-members", type=int, default=16)
    parser.add_argument("--language-model")
    parser.add_argument("--seeds", type=int, nargs="+", default=[1, 2, 3])
    parser.add_argument(
        "--f1-only", action="store_true", help="the language model then reads far fewer proteins"
    )
    options = parser.parse_args()

    with ppigraph.open(options.workspace) as workspace:
        workspace.ingest(*(options.data / file for file in FILES))
        runs = [{"seed": seed, "language_model": options.language_model} for seed in options.seeds]
        f1 = [workspace.families_evaluate(min_members=options.min_members, **run) for run in runs]
        print(means(f1))
        if not options.f1_only:
            print(means([workspace.families_precision(**run) for run in runs]))
