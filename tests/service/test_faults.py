"""After each fault the job completes or fails clearly, and readers see only whole sets of predictions."""

from contextlib import closing, suppress

import psutil
import pytest
from neo4j.exceptions import DriverError, Neo4jError

import ppigraph
from ppigraph.graph.tasks import Task
from ppigraph.workers.service.broker import Broker
from ppigraph.workers.site import Site
from support.cluster import QUICK, owner_process, predicted, wait_for
from support.graphs import pairs
from support.readers import readers

needs_limits = pytest.mark.skipif(
    not hasattr(psutil, "RLIMIT_FSIZE"), reason="this system cannot limit the files of a running process"
)


@pytest.fixture(autouse=True)
def _two_workers(cluster):
    cluster.have_workers(2)


def statuses(ws):
    return sorted(ws.models()["status"])


def assert_trained_once(cluster, ws, start, job, answers):
    assert cluster.job(job)["state"] == "done"
    assert predicted(ws) == start.new
    assert answers == {start.old, start.new}
    assert statuses(ws) == ["active", "superseded"]
    assert cluster.cypher("MATCH (n:Task|Batch) RETURN n") == []


def frozen_while_learning(cluster, job):
    """A worker's process, stopped in a part of the training; nothing if the job got past that."""

    def parts():
        return [task for task in cluster.running(job, "Learning from hidden edges") if task["role"] == "part"]

    while not cluster.job(job).get("ended_at"):
        wait_for(lambda: parts() or cluster.job(job).get("ended_at"))
        for task in parts():
            (child := owner_process(task["owner"])).suspend()
            wait_for(lambda child=child: child.status() == psutil.STATUS_STOPPED)
            # With its result written, the statement that closes the task may be on its way.
            result = cluster.folder / "jobs" / job / f"result-{task['step']}-{task['place']}.json"
            if not result.exists() and task["owner"] in [each["owner"] for each in parts()]:
                return child
            child.resume()
    return None


def test_a_worker_killed_in_mid_training(cluster, ws, start):
    with readers(cluster) as answers:
        while not (child := frozen_while_learning(cluster, job := ws.submit("train", **QUICK, seed=1))):
            ws.db_restore(start.backup, force=True)
        cluster.kill_worker_of(child)
        assert cluster.ended(job)["attempts"] >= 2
    assert_trained_once(cluster, ws, start, job, answers)
    assert "died or stopped answering" in " ".join(ws.jobs_show(job)["messages"][0])


def test_a_worker_killed_in_mid_write_back(cluster, ws, start):
    with readers(cluster) as answers:
        with cluster.writing_held_up() as writer:
            job = ws.submit("train", **QUICK, seed=1)
            cluster.kill_worker_of(writer())
        assert cluster.ended(job)["attempts"] >= 2
    assert_trained_once(cluster, ws, start, job, answers)


def test_a_writer_frozen_past_its_lease_and_then_resumed(cluster, ws, start):
    with readers(cluster) as answers:
        with cluster.writing_held_up() as writer:
            job = ws.submit("train", **QUICK, seed=1)
            (frozen := writer()).suspend()
        assert cluster.ended(job)["attempts"] >= 2
        assert predicted(ws) == start.new
        ws.models_rollback()  # the frozen writer's batches would now undo this
        counter = cluster.cypher("MATCH (s:State) RETURN s.counter")
        other = next(each for each in cluster.processes if each.pid != frozen.ppid())
        frozen.resume()
        # With the other worker gone, a job that ends shows that this one is past its stale task.
        cluster.kill(other)
        ws.ingest(start.files[1])
    assert cluster.job(job)["state"] == "done"
    assert cluster.cypher("MATCH (s:State) RETURN s.counter") == counter
    assert predicted(ws) == start.old
    assert answers <= {start.old, start.new}


def test_a_task_delivered_twice(cluster, ws, start):
    with readers(cluster) as answers, closing(Broker(Site(cluster.folder))) as broker:
        with cluster.training_held_up() as reached:
            job = ws.submit("train", **QUICK, seed=1)
            task = reached(job)
            broker.send([Task.of(task["id"]), Task(job, 0, "plan"), Task(job, 1, "combine")])
            wait_for(broker.is_queue_empty)
            assert reached(job)["owner"] == task["owner"]
        while not cluster.job(job).get("ended_at"):
            open_tasks = cluster.cypher("MATCH (t:Task) RETURN t.id AS id")
            broker.send(Task.of(row["id"]) for row in open_tasks if row["id"])  # null if it ended meanwhile
            wait_for(broker.is_queue_empty)
        broker.send([Task(job, cluster.job(job)["steps"] - 1, "combine")])
        wait_for(broker.is_queue_empty)
    assert_trained_once(cluster, ws, start, job, answers)


def test_redis_restarted(cluster, ws, start):
    with readers(cluster) as answers:
        with cluster.training_held_up() as reached:
            job = ws.submit("train", **QUICK, seed=1)
            reached(job)
            cluster.redis.stop()
        try:
            wait_for(lambda: cluster.cypher("MATCH (t:Task {role: 'part'}) RETURN 1"))  # sent to nobody
        finally:
            cluster.redis.start()
        ws.jobs_wait(job)
    assert_trained_once(cluster, ws, start, job, answers)
    assert cluster.redis.password not in cluster.log()


def test_two_trainings_at_once(cluster, ws, start):
    with readers(cluster) as answers:
        with cluster.training_held_up() as reached:
            both = {seed: ws.submit("train", **QUICK, seed=seed) for seed in (1, 0)}
            for job in both.values():
                reached(job)
        assert [cluster.ended(job)["state"] for job in both.values()] == ["done", "done"]
    assert statuses(ws) == ["active", "superseded", "superseded"]
    [active] = ws.models().query("status == 'active'").itertuples()
    assert predicted(ws) == (start.old, start.new)[active.seed]
    assert cluster.cypher("MATCH ()-[p:PREDICTED_INTERACTION]->() RETURN DISTINCT p.model AS id") == [
        {"id": active.id}
    ]
    assert answers <= {start.old, start.new}


def test_an_ingest_during_a_training(cluster, ws, start, tmp_path):
    confirmed = {row[:2] for row in start.new[:20]}
    table = tmp_path / "screen.tsv"
    table.write_text("a\tb\n" + "".join(f"{a}\t{b}\n" for a, b in confirmed))

    def still_open(predictions):
        return tuple(row for row in predictions if row[:2] not in confirmed)

    with readers(cluster) as answers:
        with cluster.training_held_up() as reached:
            job = ws.submit("train", **QUICK, seed=1)
            reached(job)
            assert ws.ingest(table)["added"].tolist() == [20]
        assert cluster.ended(job)["state"] == "done"
    assert confirmed <= pairs(ws)
    assert predicted(ws) == still_open(start.new)
    assert ws.predictions()["rank"].tolist() == list(range(1, len(start.new) - 19))
    assert answers <= {start.old, still_open(start.old), still_open(start.new)}


def test_a_job_that_keeps_killing_its_worker_fails_with_the_cause(cluster, ws, start):
    with readers(cluster) as answers, cluster.training_held_up() as reached:
        job, owners = ws.submit("train", **QUICK, seed=1), []
        for _ in range(3):
            owners.append(wait_for(lambda: (owner := reached(job)["owner"]) not in owners and owner))
            owner_process(owners[-1]).kill()
        with pytest.raises(ppigraph.Error, match=r"failed 3 times.*died.*out of memory"):
            ws.jobs_wait(job)
    assert ws.jobs()[["state", "attempts"]].to_numpy().tolist() == [["failed", 3]]
    assert answers == {start.old}


@needs_limits
def test_a_full_disk_under_the_workspace(cluster, ws, start):
    def limit_files(size):
        limits = psutil.RLIMIT_FSIZE, (size, psutil.RLIM_INFINITY)
        for worker in (psutil.Process(each.pid) for each in cluster.processes):
            worker.rlimit(*limits)  # first, so that a child that is not yet listed inherits it
            for child in worker.children():
                with suppress(psutil.NoSuchProcess):  # it ends when its job has failed
                    child.rlimit(*limits)

    with readers(cluster) as answers:
        try:
            with cluster.training_held_up() as reached:
                job = ws.submit("train", **QUICK, seed=1)
                reached(job)
                limit_files(1000)
            failed = cluster.ended(job)
        finally:
            limit_files(psutil.RLIM_INFINITY)
        assert failed["state"] == "failed"
        assert "File too large" in failed["error"]
        assert (predicted(ws), statuses(ws)) == (start.old, ["active"])
        wait_for(lambda: not (cluster.folder / "jobs" / job).exists())

        cluster.ended(job := ws.submit("train", **QUICK, seed=1))
    assert_trained_once(cluster, ws, start, job, answers)


def test_neo4j_killed_and_restarted_in_mid_write_back(cluster, ws, start):
    with readers(cluster, outage=True) as answers:
        with cluster.writing_held_up() as writer:
            job = ws.submit("train", **QUICK, seed=1)
            writer()
            cluster.kill_neo4j()
        restart_neo4j(cluster)
        cluster.ended(job)
    assert_trained_once(cluster, ws, start, job, answers)


@needs_limits
def test_a_full_disk_under_neo4j(cluster, ws, start):
    def refuses_writes():
        try:
            cluster.cypher("MATCH (j:Job) SET j.probe = rand()")
        except (DriverError, Neo4jError):
            return True

    with readers(cluster, outage=True) as answers:
        server = psutil.Process(cluster.neo4j.running().pid)
        with cluster.writing_held_up() as writer:
            job = ws.submit("train", **QUICK, seed=1)
            writer()
            server.rlimit(psutil.RLIMIT_FSIZE, (1, psutil.RLIM_INFINITY))
        wait_for(refuses_writes)
        cluster.kill_neo4j()
        restart_neo4j(cluster)
        cluster.ended(job)
    assert_trained_once(cluster, ws, start, job, answers)


def restart_neo4j(cluster):
    def answers():
        try:
            return cluster.cypher("RETURN 1")
        except (DriverError, Neo4jError):  # the driver's old connections are dead
            return False

    assert cluster.neo4j.address(cluster.neo4j.start()) == cluster.address
    wait_for(answers)
