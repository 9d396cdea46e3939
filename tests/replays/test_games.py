"""What every game's adapter must do."""

import io
import json

import av
import numpy as np
import pytest
from django.core.management import call_command

from replays import runs
from replays.clips import make_video
from replays.counts import UNCOUNTABLE, count
from replays.games import GameError
from replays.games.interface import MAX_TICKS, Inputs
from replays.games.registry import games
from replays.heatmaps import backdrop_of, layers_of
from replays.models import Clip, Run
from replays.paths import pack_tiles, unpack
from replays.units import HEIGHT, WIDTH
from studies.export.codebook import codebook
from studies.pool.sets import offer
from tests.support import corridor, environments
from tests.support.builds import built_study, played, record_agents
from tests.support.paths import imported, write_walks
from tests.support.studies import Visitor, make_study, work
from tests.support.videos import EXAMPLE, write_example

pytestmark = [pytest.mark.django_db, pytest.mark.usefixtures("own_storage")]


def scavenge(_):
    Visitor(study := make_study(), "play").play_through()
    return study


def toy(_):
    Visitor(study := make_study(text=corridor.STUDY), "play").consent().play()
    return study


def uploads(folder):
    study = make_study(play=None, text=EXAMPLE)
    call_command("importclips", study.slug, write_example(folder), stdout=io.StringIO())
    return study


def build(_):
    played(study := built_study())
    record_agents(study)
    return study


def paths(folder):
    return imported(write_walks(folder), ("sets: 20", "sets: 2"), ("trials: 6", "trials: 2"))


def environment(_):
    run = Visitor(study := make_study(text=environments.STUDY), "play").consent().run
    runs.fill_in(run, games()["walking"].play("runner", run, 1))
    runs.check_run(run)
    offer(run.round)
    return study


STUDIES = {
    "walking": environment,
    "paths": paths,
    "scavenge": scavenge,
    "uploads": uploads,
    "corridor": toy,
    "build": build,
}


@pytest.fixture(autouse=True)
def with_the_toy():
    with corridor.added(f"{corridor.ORIGIN},{environments.TOY}:Walking"):
        yield


def test_every_game_has_a_case():
    assert games().keys() == STUDIES.keys()


@pytest.mark.parametrize("name", STUDIES)
def test_the_contract(name, tmp_path, client):
    study, game = STUDIES[name](tmp_path), games()[name]
    work(leave=["render-clip", "re-encode-video"])
    assert study.design.game is game
    assert set(Run.objects.values_list("game", "level__game")) == {(name, name)}
    clip = Clip.objects.filter(source="human").exclude(run__path=b"").first()

    gives_a_clip(game, clip)
    gives_a_map(game, clip.run)
    if game.Settings:
        is_played(game, clip.run, client)
        is_played_by_agents(game, clip.run)
        is_written_down(game, clip.run)


def gives_a_clip(game, clip):
    def drawn():
        return [hash(np.asarray(picture).tobytes()) for picture in game.frames(clip)]

    first, ticks = drawn(), clip.end_tick - clip.start_tick
    clip.source = clip.run.source = "an agent"
    assert drawn() == first and len(first) == ticks and len(set(first)) > 1

    make_video(clip, (shares := []).append)
    assert shares == sorted(shares) and shares[0] < 0.1 and shares[-1] == 1
    with av.open(Clip.objects.get(pk=clip.pk).file.path) as video:
        [stream] = video.streams
        assert (stream.width, stream.height, stream.frames) == (WIDTH, HEIGHT, ticks)


def gives_a_map(game, run):
    places = unpack(run.path)[:, :2]
    assert (places >= 0).all() and (places < run.level.size).all()
    assert run.counts == count(run) != UNCOUNTABLE
    assert backdrop_of(run.level).uri.startswith("data:image/png")
    assert {event[1] for event in run.events} <= set(game.event_kinds)
    assert ("bumps" in layers_of(run.level)) == ("bump" in game.event_kinds)
    middle = game.place_of_click(run.level, 0.5, 0.5)
    assert middle is None or all(0.3 < share < 0.7 for share in middle)


def is_played(game, run, client):
    assert (run.problem, run.flags, run.rules_version) == ("", [], game.version)
    assert run.score.keys() >= set(game.scores)
    assert run.score.keys() <= codebook()["runs"].columns.keys()
    assert all(
        part.keys() <= codebook()["measures"].columns.keys() for part in run.measures.values()
    )
    # A page cannot hand in keys for a game that the server steps.
    assert game.accepts(run, Inputs(run.keys, run.hashes)) == (not game.stage)
    assert not game.accepts(run, Inputs(run.keys[0] * (MAX_TICKS + 1)))
    half = Inputs(run.keys[:30], run.hashes[:1])
    assert game.accepts(run, half) == (not game.stage)
    assert runs.matched_run(run, half, "human").flags[-1] == Run.Flag.UNVERIFIED

    page = json.loads(json.dumps(runs.for_browser(run)))
    assert game.stage or game.stand_in(runs.from_browser(page), 1) == game.stand_in(run, 1)
    if not page["script"].startswith("/static/"):
        assert b"export async function play" in client.get(page["script"]).content


def is_played_by_agents(game, run):
    agent = game.pinned(game.agents()[0])
    game.check_sound(agent)
    assert game.pinned(agent) == agent
    assert game.play(agent, run, 1) == game.play(agent, run, 1)
    assert not runs.matched_run(run, game.play(agent, run, 1), agent).problem
    for ask in game.pinned, game.check_sound:
        with pytest.raises(GameError, match="no agent 'no body'"):
            ask("no body")


def test_the_contract_of_several_seats():
    game = games()["scavenge"]
    settings = game.Settings(challenge="together", seconds=5)
    assert (game.seats(settings), game.seats(game.Settings())) == (2, 1)
    setup = game.setups(settings)[0]
    # The last two ticks come after the end.
    keys = [game.key_alphabet[key] * (setup.seconds * 30 + 2) for key in (4, 8)]
    seated = []
    for seat in 0, 1:
        blank = runs.new_run(game, setup, 1)
        blank.seat = seat
        run = runs.matched_run(blank, game.seated(blank, keys), "human")
        seated.append(run)
        assert (run.seat, run.problem, run.flags) == (seat, "", [])
        assert [run.keys, *run.log["others"]] == [keys[seat][:-2], keys[1 - seat][:-2]]
        assert runs.from_browser(json.loads(json.dumps(runs.for_browser(run)))).seat == seat
        gives_a_map(game, run)
        cut_short = game.seated(blank, [each[:40] for each in keys])
        assert "stop at tick 40" in runs.matched_run(blank, cut_short, "human").problem
        assert "other seats" in runs.matched_run(blank, Inputs(run.keys), "human").problem
        with pytest.raises(GameError, match="cannot be brought from elsewhere"):
            game.read_recording(game.recording_file(run), [run])

    west, east = seated
    assert (west.score, west.hashes) == (east.score, east.hashes)
    assert unpack(west.path)[-1, 0] < unpack(west.path)[0, 0] < unpack(east.path)[-1, 0]
    assert game.what_else_shows(west) != game.what_else_shows(east)
    assert game.page_data(west)["art"] == game.page_data(east)["art"]

    east.log |= {"partner": game.pinned("greedy"), "lag_ticks": 7}
    agent = runs.matched_run(east, game.play("reference", east, 1), "reference")
    assert (agent.seat, agent.problem, agent.log["partner"]) == (1, "", east.log["partner"])


def is_written_down(game, run):
    text = game.recording_file(run)
    assert json.loads(text)["keys"] == run.keys
    if game.takes_recordings:
        assert json.loads(game.setup_file(run))["seed"] == run.seed
    if game.takes_recordings and not game.stage:
        assert game.read_recording(text, [run]) == (run, Inputs(run.keys, tuple(run.hashes)))


@pytest.mark.parametrize(
    ("origins", "said"),
    [
        ("missing.py:Game", "missing.py:Game cannot be loaded: there is no file"),
        ("pathlib:Path", "expected a subclass of Game"),
        (f"{corridor.ORIGIN},{corridor.FOLDER}/./corridor.py:Corridor", "another game is named"),
    ],
)
def test_a_game_that_cannot_be_added_is_named(origins, said):
    with corridor.added(origins), pytest.raises(GameError, match=said):
        games()


def test_a_place_off_the_level_is_stored_at_its_edge():
    path = pack_tiles(np.array([(-0.05, -3), (12.5, 1)]), (12, 1))
    assert unpack(path)[:, :2].tolist() == [[0, 0], [11.99, 0.99]]
