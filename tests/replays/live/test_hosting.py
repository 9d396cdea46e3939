"""Whole matches, on a clock that jumps to whatever is due next."""

import asyncio
import json
import selectors
import time
from datetime import UTC, datetime, timedelta

import pytest
from channels.layers import InMemoryChannelLayer

from replays.games.stage import Socket
from replays.live import attending, relay
from replays.live.attending import attend
from replays.live.hosting import host, hosted
from replays.live.keeping import Stored, Void
from replays.live.terms import Terms, lag_ticks

TERMS, COUNTDOWN = Terms(seats=2, ticks=240, alphabet="0abc"), 1
LAST_SEAL = 239 / 30 + 0.2


class Clock(selectors.DefaultSelector):
    now = 0.0

    def select(self, timeout=None):
        assert self.now < 200, "the match never ended"
        self.now += timeout
        return []


@pytest.fixture
def layer(monkeypatch):
    layer = InMemoryChannelLayer(capacity=1000)
    monkeypatch.setattr(relay, "get_channel_layer", lambda: layer)
    return layer


@pytest.fixture(params=["here", "in another process"])
def run(request, monkeypatch, layer):
    if request.param != "here":
        monkeypatch.setattr(attending, "hosted", {})

    def run(scenario, **options):
        async def main():
            match = Hosted(**options)
            await asyncio.sleep(0.1)
            await scenario(match)
            await asyncio.wait([match.task])
            await asyncio.sleep(5)
            assert not hosted
            return match

        clock = Clock()
        with monkeypatch.context() as patch:
            patch.setattr(time, "monotonic", lambda: clock.now)
            patch.setattr(time, "time", lambda: clock.now)
            with asyncio.Runner(loop_factory=lambda: asyncio.SelectorEventLoop(clock)) as runner:
                return runner.run(main())

    return run


def now():
    return time.monotonic() - COUNTDOWN


async def until(moment):
    await asyncio.sleep(moment - now())


class Hosted:
    def __init__(self, agent=None, commit_seconds=0.01, umpire=None):
        self.commit_seconds, self.error, self.erased = commit_seconds, None, []
        self.kept, self.stored, self.pages = [], Stored("playing"), []
        starts_at = datetime.fromtimestamp(time.time(), UTC) + timedelta(seconds=COUNTDOWN)
        players = {1: agent} if agent else {}
        self.task = host("a-match", TERMS, starts_at, players, self.keep, umpire)

    async def keep(self, progress):
        await asyncio.sleep(self.commit_seconds)
        if self.error:
            raise self.error
        self.kept.append((now(), progress))
        self.stored = Stored(progress.state, progress.keys)
        return self.erased

    async def look(self):
        return self.stored

    def page(self, seat, key="", tab="first-tab", name="a-match"):
        self.pages.append(page := Page())
        page.task = asyncio.create_task(
            attend(Socket(page.said.get, page.hear), name, seat, self.look)
        )
        page.say(type="join", tab=tab)
        page.playing = asyncio.create_task(page.play(key))
        return page

    @property
    def last(self):
        return self.kept[-1][1]

    def flags(self, seat):
        return self.last.conduct[seat].flags


class Page:
    reads, closed = True, None

    def __init__(self):
        self.said, self.heard = asyncio.Queue(), []

    def say(self, text=None, **message):
        self.said.put_nowait({"type": "websocket.receive", "text": text or json.dumps(message)})

    def hang_up(self):
        self.said.put_nowait({"type": "websocket.disconnect"})

    async def hear(self, event):
        if not self.reads:
            await asyncio.Future()
        if "text" in event:
            self.heard.append((round(now(), 3), len(event["text"]), json.loads(event["text"])))
        else:
            self.closed = event["code"]

    async def play(self, key):
        for first in range(max(0, int(now() * 10) * 3), TERMS.ticks if key else 0, 3):
            await until((first + 2) / 30 + 0.08)
            self.say(type="keys", first=first, keys=key * 3)

    def all(self, kind):
        return [(at, message) for at, _, message in self.heard if message["type"] == kind]

    @property
    def last_word(self):
        return self.heard[-1][2]

    @property
    def all_but_keys(self):
        return [(at, size, message | {"keys": None}) for at, size, message in self.heard]


class Agent:
    closed = 0

    def __init__(self, at_tick_60=None):
        self.at_tick_60, self.told, self.pressed, self.lags = at_tick_60, 0, 0, set()

    async def play(self, sealed, ticks):
        self.told += len(sealed[0])
        if self.told:
            self.lags.add(self.pressed - self.told)
        if self.pressed >= 60 and self.at_tick_60:
            await self.at_tick_60()
        self.pressed += ticks
        return "b" * ticks

    def close(self):
        self.closed += 1


async def two_people(match):
    match.page(0, "a"), match.page(1, "b")


async def one_person(match):
    match.page(0, "a")


def test_two_pages_get_one_log_on_the_beat_and_are_told_only_what_is_committed(run):
    match = run(two_people, commit_seconds=0.4)
    log = ["a" * 240, "b" * 240]
    assert (match.last.state, list(match.last.keys)) == ("over", log)
    assert [conduct[:2] for conduct in match.last.conduct] == [(0, set())] * 2
    for page in match.pages:
        seals = page.all("sealed")
        due = [(first + 2) / 30 + 0.2 for first in range(0, 240, 3)]
        assert [at for at, _ in seals] == pytest.approx(due, abs=0.002)
        assert ["".join(seal["keys"][seat] for _, seal in seals) for seat in (0, 1)] == log
        for at, seal in seals:
            assert seal["kept"] <= max([0] + [len(p.keys[0]) for t, p in match.kept if t <= at])
        assert seals[-1][1]["kept"] >= 180
        assert page.all("over")[0][0] >= match.kept[-1][0]
        assert (page.last_word, page.closed) == ({"type": "over", "keys": log}, 1000)


def test_a_ping_gives_the_time_of_the_match(run):
    async def pings(match):
        page = match.page(0, "a")
        await until(2.5)
        page.say(type="ping", sent=12.5)

    [(_, pong)] = run(pings).pages[0].all("pong")
    assert pong == {"type": "pong", "sent": 12.5, "now": pytest.approx(2500, abs=1)}


async def raises():
    raise ValueError("no such room")


async def hangs():
    await asyncio.Future()


def stops_reading(page):
    page.reads = False
    page.playing.cancel()


MISDEEDS = {
    "closes the tab": (Page.hang_up, {"left"}),
    "stops reading": (stops_reading, {"left"}),
    "hides the tab": (lambda page: page.say(type="report", flags=["hidden"]), {"hidden"}),
    "sends no JSON": (lambda page: page.say("\0{"), {"nonsense"}),
    "sends keys early": (lambda page: page.say(type="keys", first=200, keys="c"), {"nonsense"}),
    "keeps on": (lambda page: [page.say("[]") for _ in range(20)], {"nonsense", "left"}),
    "sends a huge one": (lambda page: page.say("[" * 16_000), {"nonsense", "left"}),
    "floods": (
        lambda page: [page.say(type="ping", sent=1) for _ in range(1000)],
        {"nonsense", "left"},
    ),
}


def test_whatever_a_partner_is_or_does_a_page_gets_the_same_but_for_their_keys(run):
    usual = run(two_people).pages[0].all_but_keys
    for name, (misdeed, flags) in MISDEEDS.items():

        async def misbehaves(match, misdeed=misdeed):
            await two_people(match)
            await until(2)
            misdeed(match.pages[1])

        match = run(misbehaves)
        assert match.pages[0].all_but_keys == usual, name
        assert (match.flags(0), match.flags(1)) == (set(), flags), name
        assert "c" not in match.last.keys[1]

    for trouble, flags, problem in (
        (None, set(), ""),
        (hangs, {"left"}, ""),
        (raises, {"left"}, "no such room"),
    ):
        match = run(one_person, agent=(agent := Agent(trouble)), commit_seconds=0.3)
        assert match.pages[0].all_but_keys == usual
        assert (match.flags(1), match.last.conduct[1].problem) == (flags, problem)
        assert agent.closed == 1


def ending_at(tick):
    log = []

    def has_ended(sealed):
        log.extend(sealed[0])
        return len(log) >= tick

    return has_ended


def test_a_match_that_is_decided_early_ends_at_once_and_alike_for_any_partner(run):
    people = run(two_people, umpire=ending_at(100))
    with_an_agent = run(one_person, agent=Agent(), umpire=ending_at(100))
    for match in people, with_an_agent:
        assert (match.last.state, list(match.last.keys)) == ("over", ["a" * 102, "b" * 102])
        assert [conduct[:2] for conduct in match.last.conduct] == [(0, set())] * 2
        [(told_at, _)] = match.pages[0].all("over")
        assert told_at == pytest.approx(101 / 30 + 0.2 + 1.25, abs=0.01)
    assert people.pages[0].all_but_keys == with_an_agent.pages[0].all_but_keys


def test_an_agent_is_told_as_late_as_a_page_and_nobody_can_take_its_seat(run):
    async def intrudes(match):
        match.page(1, "c")

    match = run(intrudes, agent=(agent := Agent()))
    assert agent.lags == {lag_ticks(200)} == {7}
    assert match.last.keys[1] == "b" * 240
    assert match.pages[0].last_word["type"] == "refused"


def test_a_page_that_comes_back_gets_the_log_so_far(run):
    async def reconnects(match):
        first = match.page(0, "a")
        await until(3)
        first.hang_up()
        await until(3.2)
        match.page(0, "c")

    match = run(reconnects)
    again = match.pages[1]
    so_far = again.all("joined")[0][1]["keys"][0]
    assert so_far == "a" * 90
    assert so_far + "".join(s["keys"][0] for _, s in again.all("sealed")) == match.last.keys[0]
    assert match.flags(0) == set()


def test_a_tab_is_never_refused_for_its_own_other_connection(run):
    async def twice(match):
        match.page(0, "a")
        await until(1)
        match.page(0)

    first = run(twice).pages[0]
    assert (first.last_word["type"], first.closed) == ("sealed", 1013)


@pytest.mark.parametrize(("at", "flags"), [(-0.5, set()), (3, {"reloaded"})])
def test_a_new_tab_takes_the_seat_for_good(run, at, flags):
    async def two_tabs(match):
        match.page(0, "a")
        await until(at)
        match.page(0, "b", tab="second-tab")
        await until(5)
        match.page(0, "c")

    match = run(two_tabs)
    refusal = {"type": "refused", "reason": "elsewhere"}
    assert [page.last_word == refusal for page in match.pages] == [True, False, True]
    assert match.last.keys[0][100:] == "b" * 140
    assert match.flags(0) == flags


def test_someone_erased_is_put_out_and_the_other_plays_on(run):
    async def withdraws(match):
        await two_people(match)
        await until(2.5)
        match.erased = [1]
        await until(5)
        match.page(1, "c")

    stays, *erased = run(withdraws).pages
    assert stays.all_but_keys == run(two_people).pages[0].all_but_keys
    assert [page.last_word for page in erased] == [{"type": "refused", "reason": "erased"}] * 2


@pytest.mark.parametrize(("outage", "word"), [(9, "over"), (60, "void")])
def test_the_beat_goes_on_without_the_database_and_the_end_waits_for_it(run, outage, word):
    async def loses_the_database(match):
        await two_people(match)
        await until(2.5)
        match.error = OSError()
        for _ in range(outage):
            match.pages[0].say(type="ping", sent=0)
            await asyncio.sleep(1)
        match.error = None

    page = run(loses_the_database).pages[0]
    assert page.all("sealed")[-1][0] == pytest.approx(LAST_SEAL, abs=0.002)
    assert page.all("sealed")[-1][1]["kept"] <= 60
    assert page.last_word["type"] == word
    assert page.heard[-1][0] > 11.5


@pytest.mark.parametrize("how", ["stopped", "declared void"])
def test_a_match_that_ends_early_is_void(run, how):
    async def ends(match):
        await one_person(match)
        await until(2.5)
        if how == "stopped":
            match.task.cancel()
        else:
            match.error = Void()

    match = run(ends, agent=(agent := Agent()))
    assert match.pages[0].last_word == {"type": "void"}
    assert match.pages[0].heard[-1][0] < 3.1
    assert agent.closed == 1
    if how == "stopped":
        assert (match.last.state, len(match.last.keys[0])) == ("void", 69)


@pytest.mark.parametrize("stored", [Stored("void"), Stored("over", ["a", "b"]), Stored("playing")])
def test_a_page_whose_host_is_silent_is_told_what_the_database_says(run, stored):
    async def asks(match):
        async def look():
            return stored if now() > 0 else Stored("playing")

        match.look = look
        match.page(0, name="of-a-dead-process")

    page = run(asks).pages[0]
    if stored.state == "playing":
        assert (page.heard, page.closed) == ([], 1013)
    else:
        assert page.heard[-1][0] < 2
        assert (page.last_word["type"], page.last_word.get("keys", ())) == stored


def test_a_page_whose_seal_was_lost_between_processes_has_to_join_again(run, layer, monkeypatch):
    monkeypatch.setattr(attending, "hosted", {})
    send = layer.group_send

    async def loses_one(group, message):
        if '"first":   30' not in str(message.get("text")):
            await send(group, message)

    layer.group_send = loses_one
    page = run(one_person).pages[0]
    assert (page.last_word["first"], page.closed) == (27, 1013)
