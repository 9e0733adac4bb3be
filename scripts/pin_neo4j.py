"""Rewrite graph/server/jars.tsv from what Maven resolves. Needs `mvn`.

python scripts/pin_neo4j.py 5.26.30 5.24.0
"""

import argparse
import hashlib
import subprocess
import tempfile
from pathlib import Path

POM = """<project><modelVersion>4.0.0</modelVersion>
<groupId>ppigraph</groupId><artifactId>pin</artifactId><version>1</version>
<dependencies><dependency><groupId>{}</groupId><artifactId>{}</artifactId><version>{}</version></dependency>
</dependencies></project>"""


def resolved(purpose: str, *coordinates: str) -> list[str]:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "pom.xml").write_text(POM.format(*coordinates))
        options = ["-DincludeScope=runtime", "-DoutputAbsoluteArtifactFilename=true", "-DoutputFile=list"]
        subprocess.run(["mvn", "-q", "dependency:list", *options], cwd=folder, check=True)
        lines = Path(folder, "list").read_text().splitlines()
    rows = []
    for line in (line.strip().split(" -- ")[0] for line in lines if ":jar:" in line):
        group, artifact, _, *classifier, version, _, path = line.split(":")
        jar = Path(path[: path.index(".jar") + 4]).read_bytes()
        fields = purpose, group, artifact, version, "".join(classifier), hashlib.sha256(jar).hexdigest()
        rows.append("\t".join(fields))
    return sorted(rows)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("server")
    parser.add_argument("browser")
    versions = parser.parse_args()
    table = [
        "purpose\tgroup\tartifact\tversion\tclassifier\tsha256",
        *resolved("server", "org.neo4j", "neo4j", versions.server),
        *resolved("browser", "org.neo4j.client", "neo4j-browser", versions.browser),
    ]
    (Path(__file__).parents[1] / "graph/server/jars.tsv").write_text("\n".join(table) + "\n")
