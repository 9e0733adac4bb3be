"""Set up .venv with the locked versions, then run a command in it. Needs only Python and pip.

python bootstrap.py ppigraph run --example
python bootstrap.py pytest
"""

import compileall
import hashlib
import os
import re
import signal
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
SCRIPTS = ENVIRONMENT / ("Scripts" if os.name == "nt" else "bin")
LOCK = ROOT / "requirements.lock"
STAMP = ENVIRONMENT / "installed"


def pip_index(python: Path) -> list[str]:
    """uv does not read pip's settings, where an institution's mirror is named."""
    configured = subprocess.run(
        [python, "-m", "pip", "config", "get", "global.index-url"], capture_output=True, text=True
    )
    return os.environ.get("PIP_INDEX_URL", configured.stdout).split()


def install() -> None:
    print("Installing ppigraph and its libraries into .venv. This happens once.", file=sys.stderr)
    python = SCRIPTS / "python"
    venv.create(ENVIRONMENT, with_pip=True, symlinks=os.name != "nt")
    uv = re.search(r"^uv==\S+", LOCK.read_text(encoding="utf-8"), re.MULTILINE)
    assert uv
    subprocess.run([python, "-m", "pip", "install", "-q", "--disable-pip-version-check", uv[0]], check=True)
    settings = dict(zip(["UV_DEFAULT_INDEX"], pip_index(python), strict=False)) | dict(os.environ)
    for wanted in (["--compile-bytecode", "--require-hashes", "-r", LOCK.name], ["--no-deps", "-e", "."]):
        subprocess.run(
            [python, "-m", "uv", "pip", "install", "-q", *wanted], cwd=ROOT, env=settings, check=True
        )
    for folder in ("app", "workers", "ingest", "graph", "ml"):
        compileall.compile_dir(ROOT / folder, quiet=1)


def main() -> int:
    if not (3, 11) <= sys.version_info[:2] < (3, 14):
        sys.exit("ppigraph needs Python 3.11, 3.12 or 3.13.")
    wanted = hashlib.sha256(
        bytes(ROOT) + LOCK.read_bytes() + (ROOT / "pyproject.toml").read_bytes()
    ).hexdigest()
    if not STAMP.exists() or STAMP.read_text() != wanted:
        try:
            install()
        except subprocess.CalledProcessError:
            sys.exit("The installation failed; the lines above say why.")
        STAMP.write_text(wanted)
    if len(sys.argv) < 2:
        return 0
    os.environ["PATH"] = f"{SCRIPTS}{os.pathsep}{os.environ.get('PATH', '')}"
    with subprocess.Popen(sys.argv[1:]) as command:
        signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the command's to handle
        return command.wait()


if __name__ == "__main__":
    sys.exit(main())
