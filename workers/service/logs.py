"""The log of a process that nobody watches."""

import logging


def log_as_service() -> None:
    """Send every message to standard error with its time and process."""
    logging.basicConfig(format="%(asctime)s [%(process)d] %(levelname)s %(message)s", force=True)
    logging.getLogger("ppigraph").handlers.clear()
    for name in ("ppigraph", "worker"):
        logging.getLogger(name).setLevel(logging.INFO)
    for name in ("neo4j", "celery.worker.consumer"):  # a traceback for every try at a server that is away
        logging.getLogger(name).setLevel(logging.CRITICAL)
