"""A real site on one core, and the load on another."""

import argparse
import os
import re
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import NamedTuple

import django

from tests.support.servers import Postgres, Redis, family_of
from tests.support.site import MANAGE, Site, wait_for

SERVER_CORE, LOAD_CORE = sorted(os.sched_getaffinity(0))[:2]

# Scripts import the site's models, but never open its database.
os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
django.setup()


class Stage(NamedTuple):
    site: Site
    postgres: Postgres | None
    redis: Redis | None


def parser_for(description: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description.splitlines()[0])
    parser.add_argument("--postgres", action="store_true", help="with Redis, instead of SQLite")
    return parser


@contextmanager
def on_the_server_core() -> Iterator[None]:
    """Processes started inside stay there. This one then moves to the other core."""
    os.sched_setaffinity(0, {SERVER_CORE})
    try:
        yield
    finally:
        os.sched_setaffinity(0, {LOAD_CORE})


@contextmanager
def unstarted(postgres: bool) -> Iterator[Stage]:
    with ExitStack() as stack:
        site = Site(Path(stack.enter_context(tempfile.TemporaryDirectory())), MANAGE)
        del site.env["LOOKALIKE_WORKER_NICENESS"]
        if not postgres:
            yield Stage(site, None, None)
        else:
            database, redis = stack.enter_context(Postgres()), stack.enter_context(Redis())
            yield Stage(site.use(database.url, redis.url), database, redis)


@contextmanager
def serving(postgres: bool) -> Iterator[Stage]:
    with ExitStack() as stack:
        with on_the_server_core():
            stage = stack.enter_context(unstarted(postgres))
            stack.enter_context(stage.site.running("serve"))
        _describe(stage)
        try:
            yield stage
        finally:
            print(stage.site.output.partition("to stop.\n")[2][-3000:], end="")


def seconds_to_drain(site: Site, *queues: str) -> float:
    began = time.monotonic()
    wait_for(lambda: site.owes_nothing(*queues), seconds=3600, every=0.5)
    return time.monotonic() - began


def web_process(site: Site) -> int:
    return next(pid for pid, name in site.processes().items() if name == "web")


def peak_megabytes(pid: int) -> float:
    return _megabytes(pid, "VmHWM")


def resident_megabytes(pid: int) -> float:
    return _megabytes(pid, "VmRSS")


def cpu_seconds(pid: int) -> float:
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def cpu_seconds_of(*servers: Site | Postgres | Redis | None) -> float:
    """Of all their living processes."""
    families = (family_of(server.process.pid) for server in servers if server)
    return sum(cpu_seconds(pid) for family in families for pid in family)


def _megabytes(pid: int, field: str) -> float:
    return int(re.findall(rf"{field}:\s+(\d+)", Path(f"/proc/{pid}/status").read_text())[0]) / 1000


def _describe(stage: Stage) -> None:
    names = set()
    for server in filter(None, stage):
        for pid, name in family_of(server.process.pid).items():
            names.add((name, *os.sched_getaffinity(pid)))
    print("Cores:", ", ".join(f"{name} {cores}" for name, *cores in sorted(names)), end="; ")
    print("the load", list(os.sched_getaffinity(0)))
    question = "SHOW synchronous_commit" if stage.postgres else "PRAGMA synchronous"
    ask = f"from django.db import connection as c; k = c.cursor(); k.execute({question!r})"
    print(f"{question}: {stage.site.python(f'{ask}; print(*k.fetchone())')}")
