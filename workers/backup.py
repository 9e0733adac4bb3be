"""One zip file with the graph, as Parquet tables, and the models. It goes over Bolt, to suit any server."""

import json
import os
import shutil
import zipfile
import zlib
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory

import polars as pl

from ppigraph.graph import additions, backup, elements, formats, jobs, schema
from ppigraph.graph.changes import to_parquet, writer
from ppigraph.graph.database import Row
from ppigraph.graph.elements import Kind
from ppigraph.graph.errors import GraphError
from ppigraph.workers import site as sites
from ppigraph.workers.errors import JobError
from ppigraph.workers.files import replacing
from ppigraph.workers.site import Site

_MANIFEST = "ppigraph-backup.json"
_ADDITIONS = "graph/additions.json"
_COUNTED: dict[str, Kind] = {
    "proteins": schema.PROTEIN,
    "interactions": schema.INTERACTS_WITH,
    "predictions": schema.PREDICTED_INTERACTION,
    "releases": schema.RELEASE,
    "models": schema.MODEL,
}


def _formats() -> dict[str, int]:
    return {"graph": formats.current_format(), "workspace": 1 + len(sites.MIGRATIONS)}


def _member(kind: Kind) -> str:
    return f"graph/{backup.name_of(kind)}.parquet"


def _summary(path: Path, manifest: Row) -> Row:
    counts = {name: manifest["rows"][_member(kind)] for name, kind in _COUNTED.items()}
    return {"file": str(path), "made_at": manifest["made_at"], **counts}


def _model_ids(site: Site) -> set[str]:
    return set(elements.read_all(site.db, schema.MODEL, [])["id"])


def back_up(site: Site, path: Path, *, force: bool = False) -> Row:
    now, db, models = datetime.now(UTC), site.existing_db, site.models
    if path.is_dir():
        path /= f"ppigraph-{now:%Y%m%d-%H%M%S}.zip"
    if path.exists() and not (force and path.is_file()):
        raise JobError(f"{path} exists already. Choose another name, or replace a file with --force.")
    manifest: Row = {"formats": _formats(), "made_at": now.isoformat(timespec="seconds"), "rows": {}}
    with replacing(path) as draft, draft.open("wb") as file:
        # With the lease, neither the graph nor the model files can change. Readers are not held up.
        with writer(db) as holder, zipfile.ZipFile(file, "w", strict_timestamps=False) as archive:
            for kind in backup.KINDS:
                table = backup.read_table(db, kind)
                archive.writestr(_member(kind), to_parquet(table))
                manifest["rows"][_member(kind)] = len(table)
            archive.writestr(_ADDITIONS, json.dumps(additions.read_additions(db)), zipfile.ZIP_DEFLATED, 1)
            ids = _model_ids(site)
            for folder in sorted(models.iterdir()):
                for model_file in sorted(folder.rglob("*")) if folder.name in ids else ():
                    archive.write(model_file, model_file.relative_to(site.folder), zipfile.ZIP_DEFLATED, 1)
            manifest["members"] = archive.namelist()
            archive.writestr(_MANIFEST, json.dumps(manifest, indent=1))
            holder.apply("backing up", [])  # fails if the lease was lost on the way
        file.flush()
        os.fsync(file.fileno())
    return _summary(path, manifest)


def _unpack(path: Path, folder: Path) -> tuple[Row, dict[Kind, pl.DataFrame], Row]:
    """Check the whole file, and leave its models in `folder`, in the workspace's current format."""
    try:
        with zipfile.ZipFile(path) as archive:
            manifest = json.loads(archive.read(_MANIFEST))
            for name, newest in _formats().items():
                if manifest["formats"][name] > newest:
                    raise JobError(
                        f"{path} has {name} format {manifest['formats'][name]}, and this ppigraph reads "
                        f"formats up to {newest}. Upgrade ppigraph."
                    )
            tables = {}
            for kind in backup.KINDS:  # an older format may lack a table, or some of its columns
                stored = [archive.read(_member(kind))] if _member(kind) in manifest["rows"] else []
                tables[kind] = pl.concat(
                    [elements.empty(kind), *map(pl.read_parquet, stored)], how="diagonal"
                )
                tables[kind] = tables[kind].select(elements.columns_of(kind).names())
            added = json.loads(archive.read(_ADDITIONS))
            archive.extractall(folder, [name for name in manifest["members"] if name.startswith("models/")])
    except (
        zipfile.BadZipFile,
        zlib.error,
        EOFError,
        KeyError,
        ValueError,
        pl.exceptions.PolarsError,
    ) as error:
        raise JobError(
            f"{path} is damaged, or is not from `ppigraph db backup`. Nothing was changed."
        ) from error
    for migrate in sites.MIGRATIONS[manifest["formats"]["workspace"] - 1 :]:
        migrate(folder)
    return manifest, tables, added


def restore(site: Site, path: Path, *, force: bool = False) -> Row:
    """Make the graph and the models what they were, as one change: readers see the old graph or the new."""
    with TemporaryDirectory(prefix="ppigraph-") as unpacked:
        manifest, tables, added = _unpack(path, Path(unpacked))
        db, models = site.db, site.subfolder("models")
        jobs.tidy(db)
        if active := jobs.job_list(db, active=True):
            raise JobError(f"Job {active[0]['id']} has not ended. Wait, or use `ppigraph jobs cancel`.")
        with writer(db) as holder:
            if not force and not backup.is_empty(db):
                raise JobError("The graph is not empty. To replace it with the backup, add --force.")
            # The files come first, so that the graph never names a model that is not there.
            for file in filter(Path.is_file, Path(unpacked).glob("models/*/**/*")):
                target = site.folder / file.relative_to(unpacked)
                target.parent.mkdir(parents=True, exist_ok=True)
                with replacing(target) as draft:
                    shutil.copyfile(file, draft)
            dropped = _model_ids(site) - set(tables[schema.MODEL]["id"])
            batches = backup.restoration(
                db, tables, workspace=site.prepare(), format_=manifest["formats"]["graph"]
            )
            holder.apply(f"restoring {path.name}", batches)
            for folder in models.iterdir():
                if folder.name in dropped:
                    shutil.rmtree(folder, ignore_errors=True)
            try:
                additions.put_back(db, added)
            except GraphError as error:
                raise JobError(
                    f"All is restored but some of your own nodes, edges and properties. {error} "
                    "Mend that, and restore again with --force."
                ) from error
    formats.prepare(db)
    return _summary(path, manifest)
