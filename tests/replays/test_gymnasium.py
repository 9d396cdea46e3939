"""Environments as games, apart from the web: keys, agents, replay, clips and `checkgame`."""

import io
import json
import random

import numpy as np
import onnx
import pytest
from django.core.management import CommandError, call_command
from gymnasium import Env, spaces
from PIL import Image

from replays.games import GameError
from replays.games.gymnasium import Control
from replays.games.gymnasium.agents import BUILT_IN
from replays.games.gymnasium.process import pictures
from replays.games.gymnasium.process.actions import native
from replays.games.gymnasium.process.controls import controls_of
from replays.games.gymnasium.record import Record
from replays.games.registry import games
from replays.models import Clip
from replays.paths import unpack
from replays.runs import fill_in, matched_run, new_run
from tests.support import corridor
from tests.support.environments import TOY, toys_added
from tests.support.toy_env import RIGHT, STAY


@pytest.fixture(scope="module", autouse=True)
def folder(tmp_path_factory):
    with toys_added(tmp_path_factory, "Walking", "Faulty") as folder:
        yield folder


def run_of(game="walking", seed=5, **settings):
    game = games()[game]
    return game, new_run(game, game.setups(game.Settings(**{"seconds": 6} | settings))[0], seed)


def played(agent, game, human):
    return matched_run(human, game.play(agent, human, 1), agent)


def keys_of(space, given=(), **attributes):
    env = type("Own", (Env,), {"action_space": space} | attributes)()
    return {"+".join(each["keys"]): each["action"] for each in controls_of(env, given)}


def test_keys_come_from_the_environment_or_are_dealt_out():
    assert keys_of(spaces.Discrete(3, start=-1)) == {"1": -1, "2": 0, "3": 1}
    assert keys_of(spaces.MultiBinary(2)) == {"1": [0, 0], "2": [0, 1], "3": [1, 0], "4": [1, 1]}
    own = {(): 1, (276,): 0, (275, 276): 1, (ord("w"), 32): 2, "A": 3}
    assert keys_of(spaces.Discrete(5), get_keys_to_action=lambda _: own) == {
        "left": 0,
        "": 1,
        "space+w": 2,
        "a": 3,
        "1": 4,
    }
    named = keys_of(spaces.Discrete(3), get_action_meanings=lambda _: ["NOOP", "FIRE", "LEFT"])
    assert named == {"": 0, "1": 1, "left": 2}
    assert len(keys_of(spaces.Discrete(100))) == 100


@pytest.mark.parametrize(
    ("space", "given", "said"),
    [
        (spaces.Box(0, 1), [], "not discrete. It needs an adapter"),
        (spaces.MultiDiscrete([99] * 30), [], "needs an adapter with fewer"),
        (spaces.Discrete(2), [Control("A", 0, "Esc"), Control("B", 1)], "keys of “A” must be"),
        (spaces.Discrete(2), [Control("A", 0, "a+up"), Control("B", 1, "Up + A")], "Two controls"),
        (spaces.Discrete(2), [Control("A", 0, "a"), Control("B", 2)], "2 is not an action"),
    ],
)
def test_controls_that_cannot_work_are_refused(space, given, said):
    with pytest.raises(GameError, match=said):
        keys_of(space, given)


def test_an_action_is_what_its_space_holds():
    assert native(spaces.Discrete(3), np.array([2.0])) == 2
    assert native(spaces.Box(-1, 1, (2,)), [5, 0.5]).tolist() == [1, 0.5]
    for wrong in 0.5, None, "left", [1, 2], float("nan"):
        with pytest.raises(GameError, match="is not an action"):
            native(spaces.Discrete(3), wrong)


@pytest.mark.parametrize("side", [60, 403])
def test_patches_add_up_to_the_whole_picture(side):
    rng, screen, canvas = (
        np.random.default_rng(1),
        pictures.Screen(),
        Image.new("RGB", (side, side)),
    )
    frame = rng.integers(0, 256, (side, side, 3), np.uint8)
    for _ in range(6):
        x, y = rng.integers(0, side, 2)
        frame[y : y + 21, x : x + 13] = rng.integers(0, 256, 3)
        patch = screen.patch_to(frame)
        canvas.paste(part := Image.open(io.BytesIO(patch.image)), patch.at)
    whole = Image.open(io.BytesIO(pictures.encoded(frame)))
    assert np.array_equal(canvas, whole) and max(part.size) <= 32
    assert screen.patch_to(frame).image == b""


def test_a_round_goes_on_through_episodes_at_one_pace():
    game, human = run_of(seconds=8)
    run = played("runner", game, human)
    log = run.log
    resets = [at for at, action in enumerate(log["actions"]) if action is None]
    assert len(run.keys) == 240 and not run.flags and run.score == {"points": 3}
    gaps = np.diff(log["ticks"])
    assert {gaps[at - 1] for at in resets[1:]} == {18} and set(gaps) == {7, 8, 18}
    assert [call[1] for call in Record.of(run).calls() if call[0] == "reset"][:3] == [5, 6, 7]
    # A tenth of a second after its first step, it is one square on from where the seed put it.
    start = np.random.default_rng(5).integers(4)
    assert unpack(run.path)[[0, 3], 0] * 12 / 32 == pytest.approx(
        [start + 0.5, start + 1.5], abs=0.01
    )


def test_seeds_are_levels_and_episodes_can_end_a_round():
    game, human = run_of(seeds=[9, 3], episodes=1)
    run = played("runner", game, human)
    assert (run.seed, run.level.name, run.score) == (9, "seed 9", {"points": 1})
    assert len(run.keys) == run.log["ticks"][-1] + 18 < 180


def test_on_one_seed_an_agent_has_other_luck_beside_another_human():
    (game, one), (_, other) = run_of(seeds=[9]), run_of(seeds=[9])
    for seed, human in enumerate([one, other]):
        fill_in(human, game.stand_in(human, seed))
    assert (
        game.play("random", one, 9) == game.play("random", one, 9) != game.play("random", other, 9)
    )


def test_replay_finds_a_changed_action():
    game, human = run_of()
    inputs = game.play("runner", human, 1)
    inputs.log["actions"][3] = STAY
    run = matched_run(human, inputs, "human")
    assert run.flags == ["unverified"] and "differs at move 3" in run.problem
    with pytest.raises(GameError, match="has changed"):
        list(game.frames(Clip(run=run, start_tick=0, end_tick=60, overlays={})))
    run.rules_version = 2
    with pytest.raises(GameError, match="needs version 2"):
        game.replay(run)


def test_with_real_timing_an_agent_waits_as_its_human_did():
    game, human = run_of(timing="real", seconds=40)
    fill_in(human, game.stand_in(human, 1))
    human.log["waits"] = [random.Random(at).choice([0.2, 1, 60]) for at in human.log["ticks"]]
    log = played("runner", game, human).log
    steps = zip(np.diff(log["ticks"]), log["actions"][1:], strict=True)
    assert {gap for gap, action in steps if action is not None} == {6, 30, 150}


@pytest.mark.parametrize(("lag", "idle_steps"), [(0, 0), (90, 0), (110, 1), (320, 3)])
def test_in_real_time_an_agent_is_as_late_as_its_human(lag, idle_steps):
    """It stays until it sees that it has stayed twice, and then runs."""
    game, human = run_of(pace="real-time", steps_per_second=10, seconds=2)
    fill_in(human, game.stand_in(human, 1))
    human.log["lags"] = [lag] * len(human.hashes)
    from_the_third = lambda record: RIGHT if len(record) > 2 else STAY  # noqa: E731
    with pytest.MonkeyPatch.context() as patch:
        patch.setitem(BUILT_IN, "wanderer", lambda *_: from_the_third)
        run = played("wanderer", game, human)
    assert run.log["actions"].index(RIGHT) == 3 + idle_steps and run.lag_ms == lag


def test_agents_from_files(folder):
    make = onnx.helper
    graph = make.make_graph(
        [make.make_node("MatMul", ["x", "weights"], ["logits"])],
        "policy",
        [make.make_tensor_value_info("x", onnx.TensorProto.FLOAT, [1, 1])],
        [make.make_tensor_value_info("logits", onnx.TensorProto.FLOAT, [1, 3])],
        [onnx.numpy_helper.from_array(np.float32([[-1, 0, 1]]), "weights")],
    )
    model = make.make_model(graph, ir_version=8, opset_imports=[make.make_opsetid("", 17)])
    game, human = run_of("faulty", seeds=[5], episodes=1)
    for missing in "onnx", "recorded":
        with pytest.raises(GameError, match=f"{missing} cannot play.*No such file"):
            game.check_sound(missing)
    onnx.save(model, folder / "policy.onnx")
    (folder / "actions.json").write_text(json.dumps({"5": [STAY] + [RIGHT] * 11, "7": [RIGHT]}))
    assert set(played("onnx", game, human).log["actions"][1:]) == {RIGHT}
    assert played("recorded", game, human).log["actions"][:3] == [None, STAY, RIGHT]
    with pytest.raises(GameError, match="Set the step's seeds to: 5, 7"):
        game.can_play("recorded", game.setups(game.Settings(seeds=[6]))[0])
    cut_short = played("recorded", *run_of("faulty", seeds=[7]))
    assert (len(cut_short.keys), cut_short.flags) == (8 + 18, [])
    with pytest.raises(GameError, match="no episode with the seed 6"):
        played("recorded", *run_of("faulty", seeds=[6]))


@pytest.mark.parametrize(
    ("agent", "said"),
    [("thrower", r"ZeroDivisionError \(toy_env.py, line"), ("cheat", "99 is not an action")],
)
def test_an_agent_that_cannot_play_is_named(agent, said):
    with pytest.raises(GameError, match=said):
        games()["faulty"].check_sound(agent)


def test_a_recording_from_elsewhere_is_played_here():
    (game, human), (_, on_the_same_seed) = run_of(episodes=1), run_of(episodes=1)
    setup = json.loads(game.setup_file(human))

    def read(**changes):
        run, inputs = game.read_recording(json.dumps(setup | changes), [on_the_same_seed, human])
        assert run is human
        return inputs

    assert read(episodes=[[RIGHT] * 11]) == game.play("runner", human, 1)
    for changes, said in (
        ({}, "expected its setup and `episodes`"),
        ({"episodes": [[RIGHT]]}, "episode 1 lacks step 2"),
        ({"episodes": [["right"]]}, "not an action"),
        ({"episodes": [[RIGHT] * 11], "seed": 6}, "no set of this study"),
    ):
        with pytest.raises(GameError, match=said):
            read(**changes)


def test_a_clip_shows_the_move_of_each_tick_and_a_click_finds_its_square():
    game, human = run_of()
    run = played("runner", game, human)
    frames = list(game.frames(Clip(run=run, start_tick=5, end_tick=35, overlays={})))
    middles = [np.flatnonzero(frame[290, :, 0] > 200).mean() / 960 for frame in frames]
    squares = [game.place_of_click(run.level, x, 290 / 540)[0] * 12 - 0.5 for x in middles]
    start = np.random.default_rng(5).integers(4)
    assert squares == pytest.approx(
        [start + n for n in [0] * 3 + [1] * 7 + [2] * 8 + [3] * 7 + [4] * 5], abs=0.05
    )


def checked(origin):
    try:
        call_command("checkgame", origin, "--json", stdout=(out := io.StringIO()))
    except CommandError as error:
        assert "cannot be used" in str(error) and not json.loads(out.getvalue())["usable"]
    return json.loads(out.getvalue())


def test_checkgame():
    sound, by_id = checked("walking"), checked(f"{TOY}:Unseeded-v0")
    assert (sound["repeatable"], sound["actions"], sound["lacks"]) == (True, 3, [])
    assert (by_id["repeatable"], by_id["actions"], by_id["usable"]) == (False, 3, True)
    assert len(by_id["lacks"]) == 5
    assert games()["unseeded-v0"].Settings().keep == "frames"
    assert "NameNotFound" in checked("Nothing-v0")["problems"][0]
    assert checked(corridor.ORIGIN)["repeatable"]


def test_global_chance_repeats_and_chance_that_only_an_agent_meets_is_found():
    assert [checked(f"{TOY}:{name}")["repeatable"] for name in ("Global", "Rare")] == [True, False]
    game, human = run_of("global")
    first, second = (played("gambler", game, human) for _ in range(2))
    assert first.keys != second.keys and not first.flags and not second.flags


def test_checkgame_tries_what_it_is_given_though_another_game_has_the_name(tmp_path):
    (tmp_path / "own.py").write_text(
        "from replays.games.gymnasium import Adapter\nclass Global(Adapter): env_id = 'Pendulum-v1'"
    )
    assert checked(f"{TOY}:Global")["usable"] and not checked(f"{tmp_path}/own.py:Global")["usable"]
