"""The step that decides which models a job fits."""

import logging
from datetime import UTC, datetime

from ppigraph.graph.database import Row
from ppigraph.graph.models import read_models
from ppigraph.graph.overview import of_species
from ppigraph.graph.reading import consistently
from ppigraph.ml.model import model_class
from ppigraph.workers.errors import JobError
from ppigraph.workers.job import Context, State, Step
from ppigraph.workers.networks import fingerprint
from ppigraph.workers.wording import species_label

log = logging.getLogger(__name__)

FEWEST_INTERACTIONS = 300
DEFAULTS: State = {"model": "ranker", "settings": {}, "language_model": None, "top": 100_000, "seed": 0}


def check_recipe(options: State) -> State:
    for name in ("top", "seed"):
        value = options.get(name)
        if value is not None and not (isinstance(value, int) and 0 <= value < 2**31):
            raise JobError(f"--{name} must be a whole number from 0 to {2**31 - 1:,}, not {value!r}.")
    if options.get("model") or options.get("settings"):
        model_class(options.get("model") or DEFAULTS["model"])(**(options.get("settings") or {}))
    return options


def asked_for(state: State) -> State:
    """Those of DEFAULTS that the job was given."""
    return {name: state[name] for name in DEFAULTS if state.get(name) not in (None, {})}


def recipe_of(model: Row) -> State:
    """A stored model's options, under the names of DEFAULTS."""
    return {"model": model["kind"], "seed": model["seed"], **model["parameters"]}


def is_users_choice(state: State) -> bool:
    """A kind that the user names goes live whatever its figures; one that a schedule names does not."""
    return state.get("model") is not None and not state.get("schedule")


def same_method(one: State, other: State) -> bool:
    return all(one[name] == other[name] for name in ("model", "settings", "language_model"))


def _data_fingerprint(own: State, species: list[State]) -> str:
    relatives = [each for each in species if own["sequences"] and each["sequences"] and each["interactions"]]
    return fingerprint(own["fingerprint"], [each["fingerprint"] for each in relatives if each is not own])


def _is_current(context: Context, models: list[Row], data: str, asked: State) -> bool:
    """Whether the newest model saw this very data, with any options that were asked for."""
    if not models or models[-1]["fingerprint"] != data:
        return False
    active = [model for model in models if model["status"] == "active"]
    if not all((context.site.models / model["id"]).exists() for model in active):
        return False
    tried = [*active, *(model for model in models[-1:] if model["status"] == "rejected")]
    return any(asked.items() <= recipe_of(model).items() for model in tried)


def _teacher(own: State, species: list[State]) -> State | None:
    """The species whose model can stand in for one that has sequences and too few interactions."""
    able = [each for each in species if each["interactions"] >= FEWEST_INTERACTIONS and each["sequences"]]
    if not own["sequences"]:
        return None
    return max(
        able, key=lambda each: each["interactions"] * each["sequences"] / each["proteins"], default=None
    )


def _select(context: Context, state: State, _: list) -> State:
    db, now = context.db, datetime.now(UTC)
    context.site.models.mkdir(exist_ok=True)  # another workspace is refused before any work is done
    asked = asked_for(state)
    stored = consistently(db, lambda: read_models(db))
    fits, current, too_small = [], [], []
    for own in (each for each in state["species"] if each["taxon"] in state["taxa"]):
        taxon, data = own["taxon"], _data_fingerprint(own, state["species"])
        models = [model for model in stored if model["taxon"] == taxon]
        active = next((model for model in models if model["status"] == "active"), None)
        if state.get("only_if_changed") and _is_current(context, models, data, asked):
            lacks_edges = bool(active and of_species(db, taxon)["predictions"] != active["predictions"])
            current.append(
                {"id": (active or models[-1])["id"], "fingerprint": data, "lacks_edges": lacks_edges}
            )
            continue
        teacher: State | None = own
        if own["interactions"] < FEWEST_INTERACTIONS:
            teacher = _teacher(own, state["species"]) if state.get("taxon") or active else None
        if teacher is None:
            too_small.append(f"{species_label(taxon)} has {own['interactions']:,}")
            continue

        recipe = DEFAULTS | asked
        if state.get("only_if_changed") and active and active["kind"] == recipe["model"]:
            recipe = recipe_of(active) | asked  # new data does not undo the user's earlier choices
        id_ = f"{recipe['model']}-{taxon}-{now:%Y%m%d-%H%M%S}-{context.job_id[:4]}"
        fit = recipe | {"id": id_, "taxon": taxon, "teacher": teacher["taxon"], "fingerprint": data}
        fits.append(fit)
        if (
            active
            and teacher is own
            and not is_users_choice(state)
            and not same_method(recipe, recipe_of(active))
        ):
            # The active model's settings defend their place on the same data and the same hidden edges.
            fits.append(
                fit | recipe_of(active) | {"id": f"rival-{taxon}", "seed": fit["seed"], "rival_of": id_}
            )

    if too_small:
        skipped = (
            f"{', '.join(too_small)}; a model needs {FEWEST_INTERACTIONS} interactions within its species"
        )
        if not fits and not state.get("only_if_changed"):
            raise JobError(f"There is too little to train on: {skipped}. Load more with `ppigraph ingest`.")
        log.warning("Not modelled: %s.", skipped)
    elif not state["taxa"] and not state.get("only_if_changed"):
        raise JobError("No interactions are loaded. Start with `ppigraph ingest FILE`.")
    if current:
        log.info("Nothing new for %s.", ", ".join(each["id"] for each in current))
    return {"fits": fits, "current": current}


# Adds `fits`, each a recipe with the species that it is for and the one that it learns from, and `current`.
SELECT = Step(title="Choosing what to train", combine=_select)
