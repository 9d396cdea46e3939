"""The proxies in front of the site, in a process apart, so that no script's work holds them up."""

import asyncio
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from multiprocessing import get_context
from multiprocessing.connection import Connection
from typing import NamedTuple

import uvloop

from tests.support.proxy import Network, Proxy


class Ways(NamedTuple):
    # Only the sockets of matches are stalled and cut.
    to_pages: str
    to_matches: str
    # What befell those. It is filled in at the end.
    counts: Counter[str]


@contextmanager
def in_front_of(port: int, network: Network) -> Iterator[Ways]:
    context = get_context("fork")
    ours, theirs = context.Pipe()
    process = context.Process(target=lambda: uvloop.run(_carry(port, network, theirs)))
    process.start()
    try:
        yield (ways := Ways(*ours.recv(), Counter()))
        ours.send("done")
        ways.counts.update(ours.recv())
    finally:
        process.kill()


async def _carry(port: int, network: Network, pipe: Connection) -> None:
    steady = replace(network, stall_seconds=0, cuts=0)
    async with Proxy(port, steady) as to_pages, Proxy(port, network) as to_matches:
        pipe.send((to_pages.url, to_matches.url))
        await asyncio.to_thread(pipe.recv)
        pipe.send(to_matches.counts)
