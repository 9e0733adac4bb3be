"""Redis and Celery: sending tasks to a workspace's workers, and knowing who listens."""

import logging
import socket
import ssl
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from urllib.parse import parse_qs, urlsplit

import redis
from celery import Celery
from kombu.exceptions import OperationalError
from redis.backoff import NoBackoff
from redis.retry import Retry

from ppigraph.graph.owners import lease_seconds
from ppigraph.graph.tasks import Task
from ppigraph.graph.ticker import every
from ppigraph.workers.errors import JobError
from ppigraph.workers.running import broker_url
from ppigraph.workers.service.logs import log_as_service
from ppigraph.workers.site import Site

log = logging.getLogger(__name__)

UNREACHABLE = (redis.RedisError, OperationalError)

_TIMEOUTS = {"socket_connect_timeout": 5, "socket_timeout": 30}


def _checked_url() -> str:
    if not (url := broker_url()):
        raise JobError("This needs Redis: set PPIGRAPH_BROKER_URL, for example to redis://localhost:6379/0.")
    with suppress(ValueError):
        parts = urlsplit(url)
        is_plain = parts.path.strip("/").isdigit() or parts.path in ("", "/")
        # Celery splits a URL at a semicolon, and reads only the TLS options as Redis's own client does.
        is_plain = is_plain and not parts.fragment and ";" not in url and "@" not in parts.query
        is_plain = is_plain and all(option.startswith("ssl_") for option in parse_qs(parts.query))
        if parts.scheme in ("redis", "rediss") and parts.hostname and parts.port != 0 and is_plain:
            return url
    # A library's own message could repeat a piece of the password.
    raise JobError(
        "PPIGRAPH_BROKER_URL must look like redis://:password@host:6379/0, with any special character "
        "of the password percent-encoded."
    )


class Broker:
    """Each workspace has its own queue, so several can share one Redis."""

    def __init__(self, site: Site) -> None:
        self._url = _checked_url()
        self._site = site
        self.redis = redis.Redis.from_url(self._url, retry=Retry(NoBackoff(), 1), **_TIMEOUTS)

    @cached_property
    def queue(self) -> str:
        return f"ppigraph.{self._site.prepare()}"

    @cached_property
    def app(self) -> Celery:
        app = Celery("ppigraph", set_as_current=False, include=["ppigraph.workers.service.tasks"])
        app.backend_cls = "disabled"  # unlike the setting, this wins over a stray CELERY_RESULT_BACKEND
        tls = {"ssl_cert_reqs": ssl.CERT_REQUIRED} if self._url.startswith("rediss") else False
        app.conf.update(
            # These two, unlike broker_url, are not overridden by another project's CELERY_BROKER_URL.
            broker_read_url=self._url,
            broker_write_url=self._url,
            broker_use_ssl=tls,
            broker_connection_max_retries=None,
            # Lost workers are noticed by their leases, so Redis need not deliver anything again soon.
            broker_transport_options={"visibility_timeout": 24 * 3600, "socket_keepalive": True, **_TIMEOUTS},
            accept_content=["json"],
            task_serializer="json",
            task_default_queue=self.queue,
            task_ignore_result=True,
            task_acks_late=True,
            task_publish_retry_policy={"max_retries": 1},
            worker_prefetch_multiplier=1,
            worker_enable_prefetch_count_reduction=False,
            worker_cancel_long_running_tasks_on_connection_loss=False,
            worker_enable_remote_control=False,
            worker_pool_start_method="spawn",  # neither OpenMP nor a Neo4j driver survives a fork
            worker_proc_alive_timeout=120,
            worker_lost_wait=1,
            worker_redirect_stdouts=False,
            beat_max_loop_interval=min(5, lease_seconds() / 6),
            redbeat_redis_url=self._url,
            redbeat_redis_options=_TIMEOUTS,
            redbeat_key_prefix=f"{self.queue}:beat:",
            redbeat_lock_timeout=lease_seconds(),
        )
        return app

    def close(self) -> None:
        self.redis.close()
        if "app" in vars(self):
            self.app.close()

    def explain(self, error: Exception) -> str:
        parts = urlsplit(self._url)
        where = f"Redis at {parts.hostname}:{parts.port or 6379}"
        if isinstance(error, redis.AuthenticationError):
            return f"{where} refused the password. Check PPIGRAPH_BROKER_URL."
        if "CERTIFICATE_VERIFY_FAILED" in str(error):
            return (
                f"The certificate of {where} is not trusted, or is for another host. To name your own "
                "authority, end PPIGRAPH_BROKER_URL with ?ssl_ca_certs=/path/to/ca.pem."
            )
        return f"Cannot reach {where}. Start it, or unset PPIGRAPH_BROKER_URL to run jobs without workers."

    def check(self) -> None:
        try:
            self.redis.ping()
        except UNREACHABLE as error:
            raise JobError(self.explain(error)) from None

    def send(self, tasks: Iterable[Task]) -> None:
        """A task that is lost on the way is sent again: see `recovery`."""
        with suppress(*UNREACHABLE), self.app.connection_for_write() as connection:
            for task in tasks:
                self.app.send_task(f"ppigraph.{task.role}", [task.id], connection=connection)

    def is_queue_empty(self) -> bool:
        return not self.redis.llen(self.queue)

    def has(self, role: str, *, here: bool = False) -> bool:
        """Whether a worker, or a scheduler, has reported lately; with `here`, from this host."""
        return bool(self.redis.exists(self._presence_keys(role)[here]))

    def _presence_keys(self, role: str) -> list[str]:
        return [f"{self.queue}:{role}", f"{self.queue}:{role}:{socket.gethostname()}"]

    @contextmanager
    def serving_as(self, role: str) -> Iterator[None]:
        """Check that this process can serve the workspace, and report for as long as the block runs."""
        self.check()
        self._site.models.mkdir(exist_ok=True)  # refuses a workspace that is not the graph's
        log_as_service()
        keys, was_heard = self._presence_keys(role), True

        def report() -> None:
            nonlocal was_heard
            try:
                for key in keys:
                    self.redis.set(key, 1, px=int(500 * lease_seconds()))
                was_heard = True
            except UNREACHABLE:
                if was_heard:
                    log.warning("Redis does not answer. The %s keeps trying.", role)
                was_heard = False

        report()
        log.info("The %s is ready, on the workspace %s.", role, self._site.folder)
        try:
            with every(lease_seconds() / 15, report):
                yield
        finally:
            with suppress(*UNREACHABLE):
                self.redis.delete(*keys)  # any other puts them back within moments
