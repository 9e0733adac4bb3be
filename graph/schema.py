"""The graph's one declaration. Constraints, indexes, writes and the schema page all come from it."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

Type = Literal["string", "integer", "float", "boolean", "datetime", "strings", "vector", "bytes"]


class Property(NamedTuple):
    type: Type
    meaning: str
    indexed: Literal["RANGE", "TEXT"] | None = None


@dataclass(frozen=True, eq=False)
class Node:
    label: str
    meaning: str
    key: str  # the property that is unique
    properties: dict[str, Property]


@dataclass(frozen=True, eq=False)
class Edge:
    """At most one edge of a type joins two nodes. Between proteins it leaves the one with the smaller id."""

    label: str
    meaning: str
    start: Node
    end: Node
    properties: dict[str, Property] = field(default_factory=dict)


PROTEIN = Node(
    "Protein",
    "One protein, whichever ids the sources use for it.",
    "id",
    {
        "id": Property("string", "The UniProt accession when there is one, else the source's own id."),
        "gene": Property("string", "The primary gene name.", "RANGE"),
        "label": Property("string", "Never null: the gene, else the ORF name, else the id.", "RANGE"),
        "name": Property("string", "The protein's name."),
        "taxon": Property("integer", "NCBI taxon, with common strains folded into their species.", "RANGE"),
        "sequence": Property("string", "Amino acids, in upper case."),
        "length": Property("integer", "The sequence's length."),
        "aliases": Property("strings", "Its other ids and names."),
        "lookup": Property("string", "Every id and name in lower case, each followed by `|`.", "TEXT"),
        "sequence_vector": Property("vector", "The auto-encoder's summary of the sequence descriptors."),
        "network_vector": Property("vector", "The CBOW embedding of walks over its interactions."),
    },
)
LOCATION = Node("Location", "A place in the cell.", "name", {"name": Property("string", "UniProt's term.")})
FAMILY = Node(
    "Family", "A superfamily, family or subfamily.", "name", {"name": Property("string", "UniProt's name.")}
)
RELEASE = Node(
    "Release",
    "One loaded file.",
    "number",
    {
        "number": Property("integer", "Its place in the order of loading, from 1."),
        "source": Property("string", "The database or lab that it came from."),
        "series": Property("string", "The line of releases that it continues."),
        "name": Property("string", "The release's date or version, else the file's name.", "RANGE"),
        "whole": Property(
            "boolean", "Whether it replaces its series' last release, rather than only adding."
        ),
        "file": Property("string", "The file's name."),
        "format": Property("string", "The file's format."),
        "sha256": Property("string", "The file's checksum."),
        "options": Property("string", "The options that it was loaded with, as JSON."),
        "taxa": Property("string", "The species that its interactions are about, as a JSON list."),
        "loaded_at": Property("datetime", "When it was loaded."),
        "added": Property("integer", "Pairs that it added; proteins, for a file without interactions."),
        "removed": Property("integer", "Those that it retired."),
        "changed": Property("integer", "Those whose evidence or identity it changed."),
        "unchanged": Property("integer", "Those that it repeated."),
        "skipped": Property("integer", "Rows that were left out."),
    },
)
MODEL = Node(
    "Model",
    "One trained model of one species.",
    "id",
    {
        "id": Property("string", "Also the name of its folder in the workspace."),
        "kind": Property("string", "`ranker`, `multimodal`, `mmi-forest` or `esm-pair`."),
        "taxon": Property("integer", "The species."),
        "status": Property("string", "`active`, `superseded` or `rejected`.", "RANGE"),
        "verdict": Property("string", "How it fared against the baselines and the model before it."),
        "trained_at": Property("datetime", "When it was trained."),
        "seed": Property("integer", "The seed of all its randomness."),
        "parameters": Property("string", "Its settings, as JSON."),
        "releases": Property("strings", "The releases that give the data it was trained on."),
        "fingerprint": Property("string", "A digest of the data that it was trained on."),
        "proteins": Property("integer", "How many proteins it was trained on."),
        "interactions": Property("integer", "How many interactions it was trained on."),
        "predictions": Property("integer", "How many pairs it predicted."),
        "ap": Property("float", "Average precision on held-out interactions."),
        "baseline_ap": Property("float", "The best baseline's, on the same interactions."),
        "precision_at_100": Property("float", "The share of its top 100 that were held-out interactions."),
        "precision_at_500": Property("float", "The same for its top 500."),
        "metrics": Property("string", "Every held-out figure, with calibration and cut-offs, as JSON."),
    },
)
LEDGER_PAGE = Node(
    "LedgerPage",
    "Part of what a release said, in its own ids: the difference from its series' last release.",
    "id",
    {
        "id": Property("string", "Release, table and page."),
        "release": Property("integer", "The release's number.", "RANGE"),
        "table": Property("string", "Which table it is a page of."),
        "rows": Property("bytes", "The rows, as Parquet."),
    },
)
STAMP = Node(
    "Stamp",
    "What a derived result was last computed from, so that it is not computed again.",
    "id",
    {"id": Property("string", "The result."), "fingerprint": Property("string", "A digest of its inputs.")},
)
STATE = Node(
    "State",
    "The graph's one record of its format, its workspace and its writer.",
    "id",
    {
        "id": Property("integer", "Always 1."),
        "format": Property("integer", "The format version."),
        "workspace": Property("string", "The id of the workspace that holds the model files."),
        "counter": Property("integer", "How many changes have ended."),
        "changing": Property("string", "The change in progress, if any."),
        "undoing": Property("boolean", "Whether that change is being abandoned."),
        "progress": Property("integer", "How many of its batches are applied."),
        "owner": Property("string", "The process that holds the writer's lease."),
        "lease_until": Property("integer", "When the lease ends, in milliseconds since 1970."),
    },
)
BATCH = Node(
    "Batch",
    "One step of the change in progress, with its inverse.",
    "number",
    {
        "number": Property("integer", "Its place in the change, from 0."),
        "statement": Property("string", "The Cypher that applies it."),
        "rows": Property("bytes", "That statement's parameters, as Parquet."),
        "undo_statement": Property("string", "The Cypher that takes it back."),
        "undo_rows": Property("bytes", "That statement's parameters, as Parquet."),
    },
)
JOB = Node(
    "Job",
    "One run of a command that does lasting work.",
    "id",
    {
        "id": Property("string", "What `ppigraph jobs` knows it by."),
        "kind": Property("string", "Such as `ingest`, `train` or `run`."),
        "state": Property("string", "`queued`, `running`, `done`, `failed` or `cancelled`."),
        "data": Property("string", "Its options and what its steps have added, as JSON."),
        "step": Property("string", "The title of the step that it has reached."),
        "step_number": Property("integer", "That step's place, from 1."),
        "steps": Property("integer", "How many steps it has."),
        "parts": Property("integer", "How many independent parts that step has."),
        "parts_done": Property("integer", "How many of them are finished."),
        "attempts": Property("integer", "The most times that any of its tasks was started."),
        "messages": Property("strings", "What workers said while running it, each as JSON."),
        "error": Property("string", "Why it failed."),
        "schedule": Property("string", "The schedule that started it."),
        "owner": Property("string", "The process that runs it, when workers do not."),
        "lease_until": Property("integer", "When that process counts as dead, in milliseconds since 1970."),
        "created_at": Property("datetime", "When it was asked for."),
        "ended_at": Property("datetime", "When it ended."),
    },
)
TASK = Node(
    "Task",
    "An unfinished piece of a job that workers run.",
    "id",
    {
        "id": Property("string", "Job, step, role and place."),
        "job": Property("string", "The job's id.", "RANGE"),
        "step": Property("integer", "The step's place in the job, from 0."),
        "role": Property("string", "`plan`, `part` or `combine`."),
        "place": Property("integer", "A part's place in its step's plan."),
        "part": Property("string", "What the plan gave it, as JSON."),
        "attempts": Property("integer", "How many times it was started."),
        "sent_at": Property("integer", "When it was last sent to workers, in milliseconds since 1970."),
        "owner": Property("string", "The process that is running it."),
        "lease_until": Property("integer", "When that process counts as dead, in milliseconds since 1970."),
    },
)
SCHEDULE = Node(
    "Schedule",
    "When to look for new releases and retrain.",
    "name",
    {
        "name": Property("string", "The user's name for it."),
        "cron": Property("string", "Its cron expression."),
        "timezone": Property("string", "The time zone of that expression."),
        "watch": Property("string", "The folder or URL that it looks in."),
        "options": Property("string", "The options of `run` that it uses, as JSON."),
        "looked_at": Property("float", "When it last ran, or was added, in seconds since 1970."),
        "outcome": Property("string", "What came of that."),
        "seen": Property("string", "The files that it has dealt with, as JSON."),
        "releases": Property("strings", "The releases that were loaded when it last trained."),
    },
)

_EVIDENCE = {
    "sources": Property("strings", "The databases and labs that report it."),
    "methods": Property("strings", "The detection methods or assays."),
    "kinds": Property("strings", "Of `binary`, `co-complex`, `enzymatic` and `unspecified`."),
    "pubmed": Property("strings", "PubMed ids."),
    "since": Property("string", "The name of the first release that reported it."),
}
_PREDICTION = {
    "score": Property("float", "Calibrated, from 0 to 1.", "RANGE"),
    "rank": Property("integer", "1 is the species' best. A confirmed pair leaves a gap.", "RANGE"),
    "model": Property("string", "The id of the model."),
    "reason": Property("string", "The evidence, in one sentence."),
}

INTERACTS_WITH = Edge("INTERACTS_WITH", "Exactly what is known now.", PROTEIN, PROTEIN, _EVIDENCE)
PREDICTED_INTERACTION = Edge(
    "PREDICTED_INTERACTION",
    "Exactly what the active model predicts now; never a known pair.",
    PROTEIN,
    PROTEIN,
    _PREDICTION
    | {
        "score": _PREDICTION["score"]._replace(indexed=None),  # rank orders the same way
        "previous_score": Property("float", "Its score under the model before, if that predicted it."),
        "previous_rank": Property("integer", "Its rank under that model."),
    },
)
CONFIRMED_PREDICTION = Edge(
    "CONFIRMED_PREDICTION",
    "A prediction, as it stood when a release reported the pair.",
    PROTEIN,
    PROTEIN,
    {name: value._replace(indexed=None) for name, value in _PREDICTION.items()}
    | {"release": Property("string", "The name of that release.", "RANGE")},
)
RETIRED_INTERACTION = Edge(
    "RETIRED_INTERACTION",
    "Once known, and now reported by no series.",
    PROTEIN,
    PROTEIN,
    _EVIDENCE | {"until": Property("string", "The name of the release that dropped it.", "RANGE")},
)
TESTED_NEGATIVE = Edge(
    "TESTED_NEGATIVE",
    "Tested, with no interaction found. It never removes a known edge.",
    PROTEIN,
    PROTEIN,
    _EVIDENCE,
)
LOCATED_IN = Edge("LOCATED_IN", "Where UniProt places the protein.", PROTEIN, LOCATION)
MEMBER_OF = Edge("MEMBER_OF", "The narrowest family that UniProt gives.", PROTEIN, FAMILY)
PREDICTED_FAMILY = Edge(
    "PREDICTED_FAMILY",
    "The likely family of a protein that has none.",
    PROTEIN,
    FAMILY,
    {"score": Property("float", "From 0 to 1."), "model": Property("string", "What predicted it.")},
)
LOCATION_PART_OF = Edge("PART_OF", "Leads up to the compartment.", LOCATION, LOCATION)
FAMILY_PART_OF = Edge("PART_OF", "Leads up to the family and superfamily.", FAMILY, FAMILY)

NODES = [value for value in list(globals().values()) if isinstance(value, Node)]
EDGES = [value for value in list(globals().values()) if isinstance(value, Edge)]
KINDS: list[Node | Edge] = [*NODES, *EDGES]
