"""The kinds of job. An app declares its own in its `tasks` module."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from typing import TypeVar

# Apart, so that neither rendering nor an hour of tuning delays anything else.
QUICK, VIDEO, SPEECH, LAB = QUEUES = ("quick", "video", "speech", "lab")

# Takes the share of the work that is done.
Progress = Callable[[float], None]
Work = Callable[[str, Progress], None]


@dataclass(frozen=True)
class Kind:
    queue: str
    work: Work


KINDS: dict[str, Kind] = {}


def job(name: str, queue: str = QUICK) -> Callable[[Work], Work]:
    def register(work: Work) -> Work:
        KINDS[name] = Kind(queue, work)
        return work

    return register


def kinds_on(queue: str) -> list[str]:
    return [name for name, kind in KINDS.items() if kind.queue == queue]


# Takes the time. Several workers run it, so it must not mind being run by them together.
Chore = Callable[[datetime], None]

# Each with the queues whose workers run it.
CHORES: dict[Chore, tuple[str, ...]] = {}
C = TypeVar("C", bound=Chore)


def regularly_on(*queues: str) -> Callable[[C], C]:
    def register(chore: C) -> C:
        CHORES[chore] = queues
        return chore

    return register


regularly = regularly_on(*QUEUES)

# Chores that are run every few seconds, and may wait for another site.
WATCHES: list[Chore] = []


def constantly(chore: C) -> C:
    """It gets a thread in each worker of the quick queue, and so holds up no job."""
    WATCHES.append(chore)
    return chore
