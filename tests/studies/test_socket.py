import json
from contextlib import asynccontextmanager
from uuid import uuid4

import pytest
from django.db import OperationalError
from django.utils import timezone

from replays.batches import Batch
from replays.games.registry import game_named
from replays.models import Run
from scavenge.keys import encode
from studies.models import ClipSet
from studies.playing import consumer, recording
from studies.playing.consumer import MAX_REFUSALS
from studies.playing.recording import Delivery, take_batches
from tests.support.sockets import connected
from tests.support.studies import LATER, Visitor, make_study, work

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def study():
    return make_study()


@pytest.fixture
def player(study):
    visitor = Visitor(study, "play").reach_game()
    Run.objects.update(created_at=timezone.now() - LATER)
    return visitor


@asynccontextmanager
async def socket(player, cookies_of=None, origin="http://localhost"):
    cookies = (cookies_of or player).client.cookies
    async with connected(f"/runs/{player.run.pk}/", cookies, origin) as line:
        line.ask.accepted, line.ask.next = line.accepted, line.hear
        yield line.ask


async def test_a_run_survives_a_dropped_connection_and_is_verified(player):
    batches = player.batches()
    async with socket(player) as ask:
        for batch in batches[:4]:
            assert await ask(batch) == {"ack": batch["number"]}
            assert player.run.batches == batch["number"] + 1
    async with socket(player) as ask:
        for batch in batches[2:] + batches[-1:]:
            assert await ask(batch) == {"ack": batch["number"]}
    work(leave=["render-clip"])
    run = player.run
    assert run.keys == "".join(batch["keys"] for batch in batches)
    assert (run.state, run.flags, run.score["seconds"]) == ("checked", [], 5)


MALFORMED = [
    {"number": -1},
    {"number": "1"},
    {"keys": "xyz"},
    {"keys": "0" * 14 + "\n"},
    {"keys": "0" * 285, "hashes": [1] * 10},
    {"keys": "", "hashes": []},
    {"hashes": [2**40]},
    {"score": {"weight": 43}},
    {"end": {"device": "keyboard", "fps": 60, "score": 43}},
    "not json",
    "[" * 5000,
    "null",
]


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"number": 5}, "out-of-order"),
        ({"tab": "another-tab"}, "elsewhere"),
        ({"hashes": []}, "malformed"),
        *(pytest.param(each, "malformed", marks=pytest.mark.sqlite_only) for each in MALFORMED),
    ],
    ids=lambda value: str(value)[:30],
)
async def test_a_bad_message_is_refused_and_the_run_goes_on(player, change, reason):
    first, second, *_ = player.batches()
    async with socket(player) as ask:
        await ask(first)
        assert await ask(change if isinstance(change, str) else second | change) == {
            "refused": reason
        }
        assert await ask(second) == {"ack": 1}
    assert player.run.keys == first["keys"] + second["keys"]


def test_an_adapter_that_raises_costs_only_that_batch(player, study, monkeypatch):
    other = Visitor(study, "play").reach_game()
    first, fatal = Batch.model_validate(other.batches()[0] | {"hashes": []}), player.run.pk
    monkeypatch.setattr(game_named("scavenge"), "accepts", lambda run, _: 1 / (run.pk != fatal))
    both = [Delivery(each.run.pk, first, timezone.now()) for each in (player, other)]
    assert take_batches(both) == ["malformed", None]

    failure = first.model_dump() | {"failure": "it\0\nbroke"}
    assert player.stream([failure]).submit().participant.rounds.last().replacement
    work(leave=["render-clip"])
    run = Run.objects.get(pk=fatal)
    assert (run.flags, run.problem) == (["failed"], "The browser reported: it broke")


async def test_a_repeat_cannot_rewrite_and_an_ended_run_cannot_grow(player):
    first, second, *_ = player.batches()
    async with socket(player) as ask:
        await ask(first | {"end": {"device": "keyboard", "fps": 60}})
        assert await ask(first | {"keys": "v" * 15}) == {"ack": 0}
        assert await ask(second) == {"refused": "over"}
    assert player.run.keys == first["keys"]


async def test_keys_cannot_arrive_before_their_time(player):
    ten_seconds = player.batches()[0] | {"keys": "a" * 300, "hashes": [0] * 10}
    Run.objects.update(created_at=timezone.now(), rules=player.run.rules | {"seconds": 60})
    async with socket(player) as ask:
        assert await ask(ten_seconds) == {"refused": "early"}


async def test_an_oversized_message_or_a_flood_closes_only_that_connection(player):
    async with socket(player) as other:
        async with socket(player) as ask:
            assert await ask("x" * 20_000) == {"type": "websocket.close", "code": 1009}
        async with socket(player) as ask:
            for _ in range(MAX_REFUSALS):
                await ask("x")
            assert (await ask.next())["type"] == "websocket.close"
        assert await other(player.batches()[0]) == {"ack": 0}


@pytest.fixture
def another(study):
    return Visitor(study, "play").consent()


async def test_only_the_player_on_our_own_pages_can_connect(player, another):
    async with socket(player, cookies_of=another) as ask:
        assert not ask.accepted
    for origin in (
        "http://elsewhere.invalid",
        "http://localhost:3000",
        "https://localhost",
        "null",
        "",
    ):
        async with socket(player, origin=origin) as ask:
            assert not ask.accepted


async def test_a_flood_of_valid_messages_closes_the_connection(player, monkeypatch):
    monkeypatch.setattr(consumer, "MESSAGES_AT_ONCE", 3)
    monkeypatch.setattr(consumer, "MESSAGES_A_SECOND", 0)
    first = player.batches()[0]
    async with socket(player) as ask:
        assert [await ask(first) for _ in range(3)] == [{"ack": 0}] * 3
        assert await ask(first) == {"type": "websocket.close", "code": 1008}


async def test_nothing_is_acknowledged_when_the_commit_fails(player, monkeypatch):
    def fail(*_):
        raise OperationalError

    last = player.batches()[0] | {"end": {"device": "keyboard", "fps": 60}}
    with monkeypatch.context() as patch:
        patch.setattr(recording, "enqueue", fail)
        async with socket(player) as ask:
            assert await ask(last) == {"type": "websocket.close", "code": 1013}
    assert player.run.batches == 0
    async with socket(player) as ask:
        assert await ask(last) == {"ack": 0}


def test_one_commit_takes_good_bad_and_repeated_batches_each_on_its_merits(study, player):
    other, later = Visitor(study, "play").reach_game(), timezone.now() + LATER
    ours, theirs = player.batches(), other.batches()
    group = [
        (player.run.pk, ours[0]),
        (other.run.pk, theirs[1]),
        (player.run.pk, ours[0]),
        (uuid4(), ours[0]),
        (player.run.pk, ours[1]),
        (other.run.pk, theirs[0]),
    ]
    deliveries = [
        Delivery(run, Batch.model_validate_json(json.dumps(each)), later) for run, each in group
    ]
    assert take_batches(deliveries) == [None, "out-of-order", None, "over", None, None]
    assert player.run.keys == ours[0]["keys"] + ours[1]["keys"]
    assert other.run.keys == theirs[0]["keys"]


def test_a_forged_run_is_kept_without_a_score_or_a_clip(player):
    batches = player.batches()
    batches[0]["keys"] = encode(bytes(15))
    player.stream(batches)
    work()
    run = player.run
    assert (run.flags, run.score, ClipSet.objects.count()) == (["unverified"], None, 0)
    assert "second 1" in run.problem
