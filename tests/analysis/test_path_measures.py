import numpy as np
import pytest

from analysis.paths.measures import LABELS, measures_of

LINE = [(step / 5, 0) for step in range(51)]


def test_a_walk_there_a_stop_and_the_walk_back():
    found = measures_of([*LINE, *[LINE[-1]] * 19, *LINE[::-1]], 10)
    expected = {"speed": 20 / 12, "pace": 2, "speed_spread": 0, "still": 1 / 6, "stops": 5}
    expected |= {"stop_seconds": 2, "turning": 15, "sharp_turns": 0, "reversals": 5}
    assert {name: found[name] for name in expected} == pytest.approx(expected, rel=1e-5)
    assert found["revisits"] == pytest.approx(0.5, abs=0.06)
    assert found["directness"] < found["straightness"] == 1
    straight = measures_of(LINE, 10)
    assert [straight[name] for name in ("revisits", "directness", "ahead")] == [0, 1, 1]


def test_only_speeds_depend_on_the_unit_and_nothing_on_the_compass():
    walk = np.random.default_rng(0).normal(0.3, 1, (200, 2)).cumsum(axis=0)
    found, turned = measures_of(walk, 10), measures_of(walk[:, ::-1] * 100 + 7, 10)
    in_metres = turned | {name: turned[name] / 100 for name in ("speed", "pace")}
    assert in_metres == pytest.approx(found, rel=1e-4)


@pytest.mark.parametrize("points", [[], [(1, 1)], [(1, 1)] * 30, LINE[:2], [*LINE, (1e12, 0)]])
def test_any_path_has_every_measure(points):
    found = measures_of(points, 10)
    assert found.keys() == LABELS.keys() and np.isfinite(list(found.values())).all()
