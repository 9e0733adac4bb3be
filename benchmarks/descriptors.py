"""The 468 descriptors side by side with iFeatureOmega: the same file, the same values, one thread each.

iFeatureOmega pins libraries that no longer build, so it needs an environment of its own:

    python -m venv peer
    peer/bin/pip install --no-deps iFeatureOmegaCLI==1.0.2
    peer/bin/pip install "numpy<2" "pandas<3" scikit-learn matplotlib networkx biopython rdkit
    python benchmarks/descriptors.py proteins.fasta --peer peer/bin/python
"""

import argparse
import json
import subprocess
import tempfile
import time
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

from ppigraph.ingest.read import read_sequences
from ppigraph.ml.descriptors.sets import LAGS, describe

_PEER = """
import sys, time
import numpy as np
from iFeatureOmegaCLI import iProtein

fasta, parameters, output = sys.argv[1:]
start = time.process_time()
proteins, blocks = iProtein(fasta), []
proteins.import_parameters(parameters)
for name in ("AAC", "GAAC", "CTriad", "QSOrder"):
    proteins.get_descriptor(name)
    blocks.append(proteins.encodings.to_numpy(float))
np.savez(output, seconds=time.process_time() - start, values=np.hstack(blocks))
"""


def compare(fasta: Path, peer: str, proteins: int) -> dict[str, float]:
    """Proteins per second of processor time, from the file to the matrix and without imports."""
    # iFeatureOmega refuses a file in which any sequence is no longer than the lag.
    sequences = [sequence for sequence in read_sequences(fasta).values() if len(sequence) > LAGS][:proteins]
    with tempfile.TemporaryDirectory() as folder:
        sample, parameters, output = (Path(folder, name) for name in ("in.fasta", "in.json", "out.npz"))
        sample.write_text("".join(f">s{number}\n{text}\n" for number, text in enumerate(sequences)))
        parameters.write_text(json.dumps({"QSOrder": {"nlag": LAGS, "weight": 0.1}}))
        subprocess.run([peer, "-c", _PEER, sample, parameters, output], check=True, stdout=subprocess.DEVNULL)
        with np.load(output) as found:
            their_seconds, theirs = float(found["seconds"]), found["values"]
        with threadpool_limits(1):
            start = time.process_time()
            ours = describe(list(read_sequences(sample).values()), "multimodal")
            our_seconds = time.process_time() - start
    np.testing.assert_allclose(ours, theirs, rtol=1e-9)
    return {
        "proteins": len(sequences),
        "ppigraph_per_second": len(sequences) / our_seconds,
        "ifeatureomega_per_second": len(sequences) / their_seconds,
        "ratio": their_seconds / our_seconds,
    }


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("fasta", type=Path)
    parser.add_argument("--peer", required=True, help="the Python that has iFeatureOmega")
    parser.add_argument("--proteins", type=int, default=1000)
    print(json.dumps(compare(**vars(parser.parse_args()))))
