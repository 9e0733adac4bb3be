#!/usr/bin/env bash
# Rewrite requirements.lock from pyproject.toml. Add --upgrade to move to the newest versions.
set -euo pipefail
cd "$(dirname "$0")/.."
.venv/bin/uv pip compile -q pyproject.toml --all-extras --group dev --universal --python-version 3.11 \
    --generate-hashes --no-annotate --custom-compile-command scripts/lock.sh -o requirements.lock "$@"
