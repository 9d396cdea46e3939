"""A run that the server steps: its socket, and each way in which it can end."""

import asyncio
import time

import pytest
from asgiref.sync import async_to_sync, sync_to_async
from django.db import OperationalError
from django.test import Client

from replays.clips import order_clip
from replays.encoding import Encoder
from replays.games.gymnasium.live import playing
from replays.games.gymnasium.record import Record
from replays.games.registry import games
from replays.models import Clip, Footage, Run
from replays.overlays import Overlays
from studies.checklist import checklist
from studies.ethics.erasure import erase
from studies.models import Member, Study
from studies.playing import staged
from studies.pool.repeats import cuts_of_one_run
from studies.pool.sufficiency import shortfalls
from tests.support import toy_env
from tests.support.environments import STUDY, on_stage, toys_added
from tests.support.sockets import connected
from tests.support.storage import stored
from tests.support.studies import Visitor, make_study, work
from tests.support.toy_env import LEFT, RIGHT

pytestmark = [pytest.mark.django_db(transaction=True), pytest.mark.usefixtures("own_storage")]

REAL_TIME = "seconds: 3, steps_per_second: 4", "seconds: 2, pace: real-time, max_lag_ms: 400"


@pytest.fixture(scope="module", autouse=True)
def folder(tmp_path_factory):
    with toys_added(tmp_path_factory, "Walking", "Faulty", "Unrepeatable") as folder:
        yield folder


def player_in(study):
    player = Visitor(study, "play").consent()
    return at_next_round(player)


def at_next_round(player):
    run = player.run
    player.path = f"/runs/{run.pk}/stage/a-tab/"
    player.stage = lambda tab="a-tab": on_stage(f"/runs/{run.pk}/stage/{tab}/", player.client)
    return player


def a_player(*changes):
    return player_in(make_study(*changes, text=STUDY))


@async_to_sync
async def play(player, *controls, finish=None):
    async with player.stage() as stage:
        await stage.start()
        told = [await stage.press(control) for control in controls]
        return await stage.finish(finish) if finish is not None else told


def test_a_run_is_stored_before_the_page_is_told_and_becomes_a_set():
    player = a_player()
    assert play(player, LEFT, finish=RIGHT) == []
    assert (player.run.state, player.run.log["actions"][:3]) == ("ended", [None, LEFT, RIGHT])
    work(leave=["render-clip"])
    assert (player.run.flags, player.run.problem, player.run.device) == ([], "", "keyboard")
    clips = Clip.objects.values_list("source", "run__seed", "start_tick", "end_tick")
    assert sorted(clips) == [(s, player.run.seed, 0, 60) for s in ("human", "random", "wanderer")]
    assert player.reload().page == "debrief"


def test_in_turns_a_lost_connection_resumes_in_its_own_tab_only():
    player = a_player()
    play(player, RIGHT, RIGHT)

    @async_to_sync
    async def come_back():
        async with player.stage("another") as stage:
            assert await stage.hear() == {"refused": True}
        async with player.stage() as stage:
            await stage.start()
            assert stage.last["move"] == 2
            assert await stage.finish(LEFT) == []
        # In case the last word was lost too.
        async with player.stage() as stage:
            assert await stage.hear() == {"over": []}

    come_back()
    work(leave=["render-clip"])
    assert player.run.log["actions"][:4] == [None, RIGHT, RIGHT, LEFT] and not player.run.flags


def test_a_reload_replaces_a_run_that_has_begun_and_no_other():
    player = a_player()
    first = player.run
    play(player)
    assert "already begun" not in player.reload().text
    play(player, RIGHT)
    assert "already begun" in player.reload().text
    assert "here is a new one" in player.submit().text
    work()
    first.refresh_from_db()
    assert "reloaded" in first.flags and player.run != first and not Clip.objects.exists()


def test_a_second_connection_ends_the_first():
    player = a_player()

    @async_to_sync
    async def twice():
        async with player.stage() as first:
            await first.until("controls")
            async with player.stage("another") as second:
                assert await first.hear() == {"refused": True}
                assert await (await second.start()).finish(RIGHT) == []

    twice()


BREAKDOWNS = [
    (toy_env.HANG, "It hangs: it did not answer within 1.5 s."),
    (toy_env.LEAK, "It leaks memory: it grew by more than 50 MB."),
    (toy_env.BLIND, "render() gave NoneType"),
    (toy_env.CRASH, "Its process crashed"),
]


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        (toy_env.RAISE, "It raised KeyError (toy_env.py, line"),
        *(pytest.param(*each, marks=pytest.mark.sqlite_only) for each in BREAKDOWNS),
    ],
)
def test_an_environment_that_breaks_down_fails_its_own_run(fault, cause, folder):
    (folder / "armed").unlink(missing_ok=True)
    study = make_study(("walking", "faulty"), text=STUDY)
    player, other = player_in(study), player_in(study)
    (folder / "armed").touch()

    @async_to_sync
    async def side_by_side():
        async with player.stage() as one, other.stage() as two:
            await asyncio.gather(one.start(), two.start())
            await one.press(RIGHT)
            return await asyncio.gather(one.press(fault), two.finish(LEFT))

    assert side_by_side() == [{"over": ["failed"]}, []]
    work(leave=["build-set"])
    failed = player.run
    assert failed.flags == ["failed"] and cause in failed.problem and len(failed.hashes) == 2
    if fault == toy_env.RAISE:
        assert play(at_next_round(player.reload()), fault) == [{"over": ["failed"]}]
        assert player.reload().page == "debrief"
        player.participant.refresh_from_db()
        assert player.participant.finished_at and player.participant.completion_code in player.text


def test_those_over_the_cap_wait_in_order_and_an_idle_player_makes_room(settings, monkeypatch):
    settings.ENVIRONMENTS = 1
    study = make_study(text=STUDY)
    players = [player_in(study) for _ in range(3)]

    @async_to_sync
    async def crowd():
        async with players[0].stage() as first:
            await first.start()
            async with players[1].stage() as second:
                assert await second.hear() == {"queue": 1}
                async with players[2].stage() as third:
                    assert await third.hear() == {"queue": 2}
                    monkeypatch.setattr(playing, "IDLE_SECONDS", 0.3)
                    await first.press(RIGHT)
                    assert await first.hear() == {"idle": True}
                    assert [await each.hear() for each in (second, third)] == [
                        {"queue": 0},
                        {"queue": 1},
                    ]

    crowd()
    assert (players[0].run.state, len(players[0].run.hashes)) == ("open", 2)


@async_to_sync
async def in_real_time(player, delay=0.0, moves=None, **said):
    async def report(move):
        await asyncio.sleep(delay)
        await stage.say(seen=move)

    async with player.stage() as stage:
        await stage.start()
        await stage.say(**said)
        reports = []
        while "over" not in (told := await stage.hear()) and told["move"] != moves:
            reports.append(asyncio.create_task(report(told["move"])))
        await asyncio.gather(*reports)
        return told.get("over")


def test_in_real_time_a_held_key_acts_at_each_step_and_the_lag_is_stored():
    player, began = a_player(REAL_TIME), time.monotonic()
    assert in_real_time(player, delay=0.1, control=LEFT) == []
    assert time.monotonic() - began > 1.9
    work(leave=["render-clip"])
    assert player.run.log["actions"] == [None] + [LEFT] * 14 and player.run.lag_ms >= 100
    assert not Run.objects.filter(lag_ms=None).exists()


@pytest.mark.parametrize(
    ("how", "flags"),
    [
        ({"delay": 0.5, "control": RIGHT}, ["lagging"]),
        ({"flag": "hidden"}, ["hidden", "motionless"]),
        ({"moves": 3, "control": RIGHT}, ["reloaded"]),
    ],
)
def test_a_run_in_real_time_that_does_not_count(how, flags):
    player = a_player(REAL_TIME)
    in_real_time(player, **how)
    assert (player.run.state, player.run.flags) == ("ended", flags)
    assert player.reload().page == ("debrief" if flags == ["lagging"] else "play")


@pytest.mark.sqlite_only
def test_only_a_game_in_real_time_checks_the_connection_before_consent():
    assert not Visitor(make_study(text=STUDY), "play").soup.select("#lagging")
    study = make_study(REAL_TIME, ("slug: small", "slug: quick"), text=STUDY)
    assert Visitor(study, "play").soup.select_one("#lagging")["data-limit"] == "400"


@pytest.mark.sqlite_only
def test_playing_does_not_open_with_an_agent_that_cannot_play(folder):
    (folder / "armed").unlink(missing_ok=True)
    study = make_study(("walking", "faulty"), ("wanderer", "thrower"), text=STUDY, play=None)
    [item] = (each for each in checklist(study.phases.first()) if each.blocks and each.problems)
    assert "thrower cannot play. It raised ZeroDivisionError" in item.problems[0]


def test_one_run_of_an_agent_must_not_count_as_several_clips():
    study = make_study(("seconds: 3", "seconds: 3, seeds: [1]"), ("wanderer", "runner"), text=STUDY)

    def warned():
        work(leave=["render-clip"])
        found = shortfalls(Study.objects.get(pk=study.pk))
        return any("runner played the same run" in each for each in found)

    for control in LEFT, RIGHT:
        play(player_in(study), RIGHT, finish=control)
    assert not (warned() or cuts_of_one_run(study))
    member = Member.objects.filter(source="runner").first()
    member.clip = order_clip(member.run, 0, 45, Overlays(), study.group, Encoder.GENERAL)
    member.save()
    assert [len(cuts) for cuts in cuts_of_one_run(study)] == [2] and not warned()
    # A design of the first release froze an analysis that counts each cut by itself.
    del study.version.content["judge"]["interval"]
    study.version.save()
    assert warned()


def test_an_end_sits_out_an_outage(monkeypatch):
    player, commit, outages = a_player(), staged._commits.submit, [OperationalError("locked")]

    async def submit(delivery):
        if delivery[2].over and outages:
            raise outages.pop()
        return await commit(delivery)

    monkeypatch.setattr(staged._commits, "submit", submit)
    assert play(player, finish=RIGHT) == [] and not outages and player.run.state == "ended"


def test_a_withdrawal_stops_the_game_and_leaves_nothing():
    player = a_player()

    @async_to_sync
    async def withdraw():
        async with player.stage() as stage:
            await (await stage.start()).press(RIGHT)
            await sync_to_async(erase)(player.participant)
            await stage.say(control=RIGHT)
            await stage.until("refused")

    withdraw()
    assert not Run.objects.exists()


def test_a_run_that_does_not_repeat_keeps_its_frames_until_its_player_withdraws():
    player = a_player(("walking", "unrepeatable"))
    assert play(player, finish=RIGHT) == []
    work(leave=["render-clip"])
    assert Footage.objects.count() == 3 and not player.run.flags
    for clip in Clip.objects.all():
        *_, frame = games()["unrepeatable"].frames(clip)
        x, _ = clip.run.log["places"][Record.of(clip.run).moves_on_show()[59]]
        assert (frame[290, :, 0] > 200).nonzero()[0].mean() / 960 == pytest.approx(x, abs=0.09)
    own = player.run.footage.file.name
    erase(player.participant)
    work(leave=["render-clip"])
    assert own not in stored() and sum(name.startswith("footage") for name in stored()) == 2


def test_who_may_connect(django_user_model):
    player = a_player()
    owner, console = Client(), "/console/studies/small/"
    owner.force_login(django_user_model.objects.create_superuser("owner"))
    run = f"{console}runs/{player.run.pk}/stage/"
    preview = f"{console}design/preview/play/1/stage/a-tab/"

    @async_to_sync
    async def accepts(path, client):
        async with connected(path, client.cookies) as line:
            return line.accepted

    visitors = player.client, owner, Client()
    assert [accepts(player.path, each) for each in visitors] == [True, False, False]
    for path in run, preview:
        assert [accepts(path, each) for each in visitors] == [False, True, False]
    assert not accepts(preview.replace("/1/", "/2/"), owner)
    assert not accepts(run.replace("small", make_study(("small", "other"), text=STUDY).slug), owner)

    @async_to_sync
    async def watch_and_preview():
        async with on_stage(run, owner) as watching:
            assert await watching.hear() == {"live": False}
            assert [(await watching.hear())["move"] for _ in range(2)] == [0, 1]
        async with on_stage(preview, owner) as previewing:
            assert await (await previewing.start()).finish(LEFT) == []

    play(player, finish=RIGHT)
    watch_and_preview()
    assert Run.objects.count() == 1


@pytest.mark.parametrize("text", ["{", '{"control": 3}', '{"control": "1"}', '{"keys": "1"}'])
@pytest.mark.sqlite_only
def test_nonsense_closes_the_socket_and_leaves_the_run_open(text):
    player = a_player()

    @async_to_sync
    async def send():
        async with player.stage() as stage:
            await stage.start()
            await stage.line.send_input({"type": "websocket.receive", "text": text})
            assert await stage.hear() == {"idle": False}

    send()
    assert (player.run.state, player.run.batches) == ("open", 0)
