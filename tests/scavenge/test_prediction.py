import json
import subprocess
from dataclasses import replace
from pathlib import Path
from random import Random

import pytest

from agents.episodes import setups_of
from scavenge.challenges import CHALLENGES
from scavenge.keys import LEFT, RIGHT, USE
from scavenge.prediction import Prediction
from scavenge.recording import record, verify
from scavenge.rules import Rules
from scavenge.view import Observer
from scavenge.world import World
from tests.scavenge.sandbox import random_keys, world_of

ROOM = world_of("S.@*.", items=["radio"], goal="together").setup


def test_ones_own_keys_act_at_once_and_the_partners_are_guessed_to_stay():
    prediction = Prediction(ROOM, 1)
    prediction.press(LEFT)
    partner, own = (seat.avatar for seat in prediction.world.seats)
    start = prediction.confirmed.avatar.x
    assert own.x < partner.x == start and prediction.confirmed.tick == 0

    assert prediction.confirm([[RIGHT], [LEFT]])
    assert own.x < start < (corrected := partner.x)
    prediction.press(0)
    assert partner.x > corrected
    assert not prediction.confirm([[RIGHT], [0]])


def test_an_observer_follows_a_pickup_that_is_taken_back():
    prediction = Prediction(ROOM, 1)
    observer = Observer(prediction.world, 1)
    for keys in 0, USE:
        prediction.press(keys)
    view = observer.look()
    assert (len(view.bag), view.items, view.events) == (1, (), ("pickup",))

    prediction.confirm([[USE], [0]])
    view = observer.look()
    assert (view.bag, view.items, view.events, len(view.partners[0].bag)) == ((), (), (), 1)


def test_a_copy_goes_its_own_way():
    world = World(ROOM)
    before, twin = world.hash(), world.copy()
    twin.step(RIGHT, USE)
    assert world.hash() == before != twin.hash() == twin.copy().hash()
    with pytest.raises(ValueError, match="guards cannot be copied"):
        World(CHALLENGES["sneak"].setup(0, 1)).copy()


def lagged_match(number):
    """Presses, and seals that come in bursts, overtake them, drop some, and go past the end."""
    random, seat = Random(number), number % 2
    # With so long a reach, chance picks up many items.
    setup = replace(CHALLENGES["together"].setup(number, number), rules=Rules(0, 8, reach=4000))
    if number % 4 == 3:
        rules = {"seconds": 12, "reach": 4000, "health": 2, "fallen_ticks": 20, "trails": 1}
        setup = setups_of("defend", rules=rules | {"further_sight": 1})[number % 3]
    ticks = setup.rules.last_tick + 5
    sealed = [random_keys(random, ticks) for _ in range(setup.seats)]
    moves, pressed, confirmed = [], 0, 0
    while confirmed < ticks:
        for _ in range(min(random.randint(0, 9), ticks - pressed)):
            moves.append(sealed[seat][pressed] if random.random() < 0.95 else 0)
            pressed += 1
        end = max(confirmed, min(pressed - random.randint(-2, 12), ticks))
        moves.append([list(keys[confirmed:end]) for keys in sealed])
        confirmed, pressed = end, max(pressed, end)
    return setup, seat, moves, sealed


def test_both_engines_predict_alike_and_end_on_the_replay(node):
    matches = [lagged_match(number) for number in range(8)]
    sent = [
        {"setup": s.for_browser(), "seat": seat, "moves": moves} for s, seat, moves, _ in matches
    ]
    command = [node, Path(__file__).with_name("predict.mjs")]
    done = subprocess.run(command, input=json.dumps(sent).encode(), capture_output=True, check=True)
    for (setup, seat, moves, sealed), theirs in zip(matches, json.loads(done.stdout), strict=True):
        prediction, after = Prediction(setup, seat), []
        for move in moves:
            corrected = (prediction.confirm if isinstance(move, list) else prediction.press)(move)
            after.append([corrected, prediction.world.hash(), prediction.confirmed.hash()])
        truth = record(setup, sealed).of_seat(seat)
        assert theirs == {"after": after, "hashes": list(truth.hashes)}
        assert {corrected for corrected, *_ in after} == {None, True, False}
        assert prediction.recording() == truth
        assert prediction.world.hash() == verify(truth).hash()
