import pandas as pd
import pytest

from analysis.blinding import audit

ALIKE = {"seconds": 20, "first_move": 0.8, "score": 0.5, "resolution": "960x540", "fps": 30}
ALIKE |= {"points": 200, "frame_rate": 60, "dropped_frames": 0, "lag": 40}


def pool(players=6, **agents):
    rows = [
        ALIKE | {"source": source, "level": n % 2, "device": "keyboard", "player": n % players}
        for source in ("human", "bot")
        for n in range(6)
    ]
    return pd.DataFrame(row | agents if row["source"] == "bot" else row for row in rows)


def topics(clips, **options):
    return [finding.topic for finding in audit(clips, "human", **options)]


def test_a_matched_pool_passes_and_so_do_unnoticeable_or_unknown_differences():
    assert topics(pool(points=199, frame_rate=59.9)) == []
    assert topics(pool()) == topics(pool(score=0.51)) == topics(pool(fps=None)) == []


@pytest.mark.parametrize(
    ("change", "topic"),
    [
        ({"seconds": 31}, "length"),
        ({"points": -20}, "score"),
        ({"frame_rate": 30}, "frame rate"),
        ({"dropped_frames": 4}, "share of dropped frames"),
        ({"lag": 120}, "lag"),
        ({"first_move": 0.0}, "time to the first move"),
        ({"score": 0.9}, "score"),
        ({"resolution": "1280x720"}, "original resolution"),
        ({"fps": 60}, "original frame rate"),
        ({"level": 0}, "level"),
        ({"device": "touch"}, "input device"),
        ({"players": 2}, "players"),
    ],
)
def test_each_difference_is_named(change, topic):
    assert topics(pool(**change)) == [topic]


def test_a_warning_gives_both_values():
    [finding] = audit(pool(score=0.9), "human")
    assert finding.text == "The score differs: its median is 0.9 for bot, and 0.5 for the humans."


def test_a_control_may_play_badly_but_not_look_different():
    assert topics(pool(score=0.1, fps=60), control="bot") == ["original frame rate"]
