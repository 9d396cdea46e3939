"""Visitors on `/play/`, and scripts on the API, take nothing that a study's pages need."""

import asyncio
import multiprocessing
import os
import signal
from threading import Event

import httpx
import pytest

import agents
from lookalike.asgi import application
from lookalike.web import threads
from replays.games.scavenge.arcade import views
from replays.games.scavenge.arcade.playing import AgentProcess
from replays.games.scavenge.arcade.shows import Repertoire
from scavenge.challenges import CHALLENGES
from scavenge.keys import decode
from tests.support.servers import family_of
from tests.support.site import wait_for


@pytest.mark.django_db(transaction=True)
async def test_a_page_is_served_while_sixteen_visitors_wait_for_an_agent(monkeypatch):
    begun, go_on = Event(), Event()
    monkeypatch.setattr(Repertoire, "keys", lambda *_: begun.set() or (go_on.wait() and None))
    transport = httpx.ASGITransport(application)
    async with httpx.AsyncClient(transport=transport, base_url="http://localhost") as client:
        visits = asyncio.gather(*(client.get("/play/houses/watch/") for _ in range(16)))
        try:
            await asyncio.to_thread(begun.wait, 30)
            assert (await asyncio.wait_for(client.get("/livez"), 30)).status_code == 200
        finally:
            go_on.set()
            await visits


async def test_a_page_is_served_while_every_request_to_the_api_hangs():
    pool, go_on = threads.Threads(), Event()
    scripts = asyncio.gather(*(pool.run("/api/v1/studies", go_on.wait) for _ in range(16)))
    await asyncio.sleep(0)
    try:
        for path in "/s/small/judge/", "/console/":
            assert await asyncio.wait_for(pool.run(path, lambda: "served"), 10) == "served"
    finally:
        go_on.set()
        await scripts


@pytest.mark.parametrize("path", ["/play/", "/api/v1/studies"])
async def test_a_bystander_gives_way_to_a_studys_page_but_not_for_ever(monkeypatch, path):
    pool, go_on, order = threads.Threads(), Event(), []

    def trial():
        go_on.wait(30)
        order.append("trial")

    judge = asyncio.create_task(pool.run("/s/small/judge/", trial))
    await asyncio.sleep(0)
    monkeypatch.setattr(threads, "GIVE_WAY_SECONDS", 0.01)
    await pool.run(path, lambda: order.append("waited long enough"))
    monkeypatch.setattr(threads, "GIVE_WAY_SECONDS", 30)
    visitor = asyncio.create_task(pool.run(path, lambda: order.append("gave way")))
    await asyncio.wait([visitor], timeout=0.2)
    go_on.set()
    await asyncio.gather(judge, visitor)
    assert order == ["waited long enough", "trial", "gave way"]


def test_no_agent_plays_in_the_web_process(client, monkeypatch):
    monkeypatch.setattr(views, "repertoire", Repertoire())
    monkeypatch.setattr(agents, "play", lambda *_: pytest.fail("It played here."))
    assert client.get("/play/houses/watch/").status_code == 200


def test_a_page_does_not_search_the_installed_packages_for_agents_again(client, monkeypatch):
    client.get("/play/")
    monkeypatch.setattr(agents.registry, "entry_points", lambda **_: pytest.fail("It searched."))
    assert client.get("/play/").status_code == 200


def test_the_agents_process_yields_tells_of_a_failure_and_is_replaced_if_it_dies():
    process, setup = AgentProcess(niceness=1), CHALLENGES["houses"].setup(0, 2)
    others = set(multiprocessing.active_children())
    with pytest.raises(agents.AgentError, match="no agent 'nobody'"):
        process.play(("nobody",), setup)
    [child] = set(multiprocessing.active_children()) - others
    assert os.getpriority(os.PRIO_PROCESS, child.pid) == min(os.nice(0) + 1, 19)
    child.kill()
    assert decode(*process.play(("greedy",), setup)) == agents.play("greedy", setup, 2).keys


def test_the_agents_process_ends_with_the_web_process(site):
    [web] = (pid for pid, name in site.processes().items() if name == "web")
    assert httpx.get(f"{site.url}/play/houses/watch/", timeout=60).status_code == 200
    children = family_of(web).keys() - {web}
    assert children
    os.kill(web, signal.SIGKILL)
    wait_for(lambda: not any(map(family_of, children)), seconds=30)
    assert "Traceback" not in site.output
