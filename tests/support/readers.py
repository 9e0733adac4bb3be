"""Readers that poll while a test does harm, through the product and over plain Bolt."""

import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

from neo4j.exceptions import DriverError, Neo4jError

import ppigraph
from support.cluster import predicted

_POSITION = "MATCH (s:State) RETURN s.counter, s.progress"
_PREDICTIONS = """
    MATCH (a)-[p:PREDICTED_INTERACTION]->(b)
    RETURN count(p) AS edges, count(DISTINCT CASE WHEN a.id < b.id THEN [a, b] ELSE [b, a] END) AS pairs,
           count(p.model) AS named, sum(COUNT { (a)-[:INTERACTS_WITH]-(b) }) AS known"""


def _check_over_bolt(cluster):
    position = cluster.cypher(_POSITION)
    [found], [again] = cluster.cypher(_PREDICTIONS), cluster.cypher(_PREDICTIONS)
    assert found["edges"] > 0
    # Else it may have seen parts of two committed states: a batch's progress shows before its deletions do.
    if cluster.cypher(_POSITION) == position and found == again:
        assert found["edges"] == found["pairs"] == found["named"]
        assert found["known"] == 0
    return True


@contextmanager
def readers(cluster, *, outage=False):
    """Gives the set of all that the product answered. With `outage`, Neo4j may be unreachable at times."""
    finished = threading.Event()
    excused = (ppigraph.Error, DriverError, Neo4jError) if outage else ()

    def poll(read, answers):
        while not finished.wait(0.1):
            try:
                answers.add(read())
            except excused:
                continue
        answers.add(read())

    with ppigraph.open() as workspace, ThreadPoolExecutor(2) as pool:
        answers = {predicted(workspace)}
        polls = [
            pool.submit(poll, lambda: predicted(workspace), answers),
            pool.submit(poll, lambda: _check_over_bolt(cluster), set()),
        ]
        try:
            yield answers
        finally:
            finished.set()
        for each in polls:
            each.result()
