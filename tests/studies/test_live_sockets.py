"""The waiting room's socket, who may open it or a match's, and a rehearsal over both."""

import asyncio
import time
from datetime import timedelta
from http.cookies import SimpleCookie

import pytest
from asgiref.sync import async_to_sync
from django.core.management import call_command

from replays.games.registry import game_named
from replays.live import hosting as referee
from studies.live import draw, sockets
from studies.models import Match, PartnerRating, Wait
from studies.rehearsal import opinions
from tests.support.live import live_study
from tests.support.room import arrive, coin, meet, serving, turn_of
from tests.support.sockets import connected

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture(autouse=True)
def no_agents_process(monkeypatch):
    def missing(*_):
        raise OSError("its file is gone")

    game = type(game_named("scavenge"))
    monkeypatch.setattr(game, "warm", lambda *_: None)
    monkeypatch.setattr(game, "player", missing)


@async_to_sync
async def accepts(path, cookies, **origin):
    async with connected(path, cookies, **origin) as line:
        return line.accepted


def test_a_socket_is_for_its_own_participant_and_turn():
    study = live_study()
    one, other = arrive(study), arrive(study)
    room, own = turn_of(one)["room"], one.client.cookies
    assert not accepts(room.replace("room", "match"), own)
    meet(one.participant, other.participant)
    for path in room, turn_of(one)["match"]["socket"]:
        assert accepts(path, own)
        assert not accepts(path, own, origin="http://elsewhere.invalid")
        assert not accepts(path, other.client.cookies)
        assert not accepts(path, SimpleCookie())
        assert not any(accepts(f"{path[:-2]}{turn}/", own) for turn in (0, 2, 10**30))


def test_both_are_told_at_a_fixed_time_and_an_agent_that_cannot_start_has_left(monkeypatch):
    told_after = timedelta(seconds=1)
    for module in draw, sockets:
        monkeypatch.setattr(module, "TOLD_AFTER", told_after)
    monkeypatch.setattr(draw, "COUNTDOWN", timedelta(seconds=-5))
    coin(monkeypatch, together=False)
    study = live_study()
    visitors = arrive(study), arrive(study)
    first, second = ((turn_of(each)["room"], each.client.cookies) for each in visitors)

    async def told(line):
        return (await line.ask("here"))["match"], time.time()

    @async_to_sync
    async def wait_and_play():
        async with connected(*first) as one, connected(*second) as other:
            assert await one.ask("here") == {"waiting": 1, "playing": 0, "seconds_left": 120}
            assert (await one.ask("away"))["waiting"] == 0
            assert (await other.ask("here"))["waiting"] == 1
            drawing = asyncio.create_task(told(one))
            await asyncio.sleep(0.6)
            news = [await told(other), await drawing]
        while referee.hosted:
            await asyncio.sleep(0.1)
        return news

    news, match = wait_and_play(), Match.objects.first()
    assert all(at >= (match.drawn_at + told_after).timestamp() - 0.01 for _, at in news)
    assert news[0][0]["game"]["setup"] == news[1][0]["game"]["setup"]
    assert not Wait.objects.exists()
    # Nobody came to play, which holds nobody up.
    assert (match.state, match.flags) == ("over", ["left"])
    assert match.seats.get(participant=None).problem == "its file is gone"
    assert [each.reload().page for each in visitors] == ["partner"] * 2
    assert "You missed some of this game" in visitors[0].text


@pytest.mark.parametrize(("together", "rating"), [(True, 4), (False, 2)])
def test_scripts_wait_play_and_rate_by_their_partners_source(monkeypatch, together, rating):
    monkeypatch.setattr(opinions, "SPREAD", 0)
    coin(monkeypatch, together)
    live_study(("rounds: 2", "rounds: 1"), play=None)
    with serving(monkeypatch, countdown=0) as address:
        call_command("rehearse", "live", url=address, players=2)
    ratings = PartnerRating.objects.values_list("rating", "seat__match__randomised")
    assert list(ratings) == [(rating, True)] * 2
    assert not Match.objects.counted().exists()
