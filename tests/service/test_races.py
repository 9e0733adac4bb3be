"""Neo4j has no snapshots: a node can be deleted while a statement reads it."""

from concurrent.futures import ThreadPoolExecutor

import neo4j
import pytest

from ppigraph.graph import jobs, models, overview, owners, schedules, tasks
from support.cluster import wait_for

JOB = "Job {id: toString(n), state: 'running', owner: $owner, created_at: datetime()}"
SCHEDULE = "Schedule {name: toString(n), options: '{}', seen: '{}'}"
RELEASE = "Release {number: n, taxa: '[1]', loaded_at: datetime()}"
MODEL = "Model {id: toString(n), taxon: 1, parameters: '{}', metrics: '{}'}"


@pytest.fixture
def db(workspace):
    return workspace._site.db


@pytest.mark.parametrize(
    ("node", "is_whole"),
    [
        (JOB, lambda db: all(job["id"] and job["created_at"] for job in jobs.job_list(db))),
        (JOB, lambda db: jobs.tidy(db) is None),
        (SCHEDULE, lambda db: all(each["seen"] == {} for each in schedules.read_schedules(db).values())),
        (RELEASE, lambda db: all(each["loaded_at"] for each in overview.release_list(db))),
        (RELEASE, lambda db: models.modelled_taxa(db) in ([], [1])),
        (MODEL, lambda db: all(model["id"] and model["taxon"] for model in models.read_models(db))),
    ],
    ids=["jobs", "tidying", "schedules", "releases", "species", "models"],
)
def test_a_listing_leaves_out_what_is_deleted_meanwhile(db, node, is_whole):
    def come_and_go():
        for _ in range(12):
            db.write(f"UNWIND range(1, 400) AS n CREATE (:{node})", owner=owners.new_owner())
            db.write("MATCH (x:Job|Schedule|Release|Model) DELETE x")

    assert is_whole(db)
    with ThreadPoolExecutor() as pool:
        changing = pool.submit(come_and_go)
        while not changing.done():
            assert is_whole(db)
    changing.result()


def test_a_task_that_is_withdrawn_meanwhile_is_not_sent_again(db):
    _, kept = (tasks.create_job(db, job, "train", {}, None) for job in ("cancelled", "kept"))
    with (
        ThreadPoolExecutor() as pool,
        neo4j.GraphDatabase.driver(db.address.uri, auth=db.address.auth) as driver,
        driver.session() as session,
        session.begin_transaction() as cancelling,
    ):
        cancelling.run("MATCH (t:Task {job: 'cancelled'}) DELETE t").consume()
        lost = pool.submit(tasks.unanswered, db, -60)
        wait_for(lambda: db.read("SHOW TRANSACTIONS YIELD status WHERE status STARTS WITH 'Blocked'"))
    assert lost.result() == [kept]
