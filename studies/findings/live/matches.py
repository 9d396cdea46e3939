"""What became of the rounds with each kind of partner, and whether the kinds were treated alike."""

from typing import Any

import pandas as pd

from analysis.presenting import Naming
from analysis.summary import Question
from replays.models import HUMAN
from studies.findings.live.rounds import EXCLUDED, OF_THE_PARTNER, UNRATED
from studies.models import Match

_OF_THE_MATCH = {
    Match.State.PLAYING: "still being played",
    Match.State.VOID: "void, as the server lost the match",
    EXCLUDED: "someone in the draw was excluded",
    UNRATED: "not rated",
}
_OF_A_SEAT = {
    "left": "left",
    "late": "had too many late keys",
    "idle": "was idle",
    "hidden": "hid the page",
    "reloaded": "reloaded the page",
    "nonsense": "sent keys that the game does not have",
    "failed": "had the game break down",
    "slow": "had a slow device",
    "unverified": "was shown another game than the replay",
}
_TIMINGS = "seconds_waited", "round_trip_ms", "late_ticks", "partner_late_ticks"


def match_record(rounds: pd.DataFrame, question: Question, naming: Naming) -> dict[str, Any]:
    """Its kinds of partner hold only the randomised rounds."""
    drawn, alone = rounds[rounds["randomised"]], rounds[~rounds["randomised"]]
    kinds: dict[str, dict[str, Any]] = {
        source: {"label": naming.human if source == HUMAN else source}
        | {"is_control": source == question.control}
        | _of_a_kind(drawn[drawn["source"] == source])
        for source in question.ordered(drawn)
    }
    losses = drawn.loc[drawn["left_out"] != "", "left_out"].value_counts()
    return {
        "players": rounds["judge"].nunique(),
        "scripts": rounds.loc[rounds["simulated_judge"], "judge"].nunique(),
        "baseline": naming.baseline,
        "rounds": len(rounds),
        "draws": drawn["draw"].nunique(),
        "kinds": kinds,
        "losses": [
            {"reason": reason, "in_words": in_words(reason)}
            | {"rounds": [kind["left_out"].get(reason, 0) for kind in kinds.values()]}
            for reason in map(str, losses.index)
        ],
        "not_randomised": {
            "rounds": len(alone),
            "players": alone["judge"].nunique(),
            "rated": int(alone["rating"].notna().sum()),
            "mean": _mean(alone["rating"]),
        },
    }


def in_words(reason: str) -> str:
    flag = reason.removeprefix(OF_THE_PARTNER)
    who = "the player" if flag == reason else "the partner"
    return _OF_THE_MATCH.get(reason) or f"{who} {_OF_A_SEAT.get(flag, f'was flagged as {flag}')}"


def _of_a_kind(rounds: pd.DataFrame) -> dict[str, Any]:
    kept, ended = rounds[rounds["left_out"] == ""], rounds[rounds["state"] == Match.State.OVER]
    lost = rounds.loc[rounds["left_out"] != "", "left_out"].value_counts()
    return {
        "matches": rounds["match"].nunique(),
        "rounds": len(rounds),
        "analysed": len(kept),
        "lost": 1 - len(kept) / len(rounds),
        "left_out": {str(reason): int(count) for reason, count in lost.items()},
        "score": _team_score(kept.drop_duplicates("match")["score"].dropna()),
    } | {name: _spread(ended[name]) for name in _TIMINGS}


def _team_score(scores: pd.Series) -> dict[str, Any] | None:
    """The share collected or, in a game that has none, the points."""
    for measure in "collection", "points":
        values = pd.Series([each.get(measure) for each in scores], dtype=float).dropna()
        if len(values):
            spread = float(values.std()) if len(values) > 1 else None
            return {"measure": measure, "matches": len(values), "mean": _mean(values), "sd": spread}
    return None


def _spread(values: pd.Series) -> dict[str, float] | None:
    if (known := values.dropna().astype(float)).empty:
        return None
    return {"median": float(known.median()), "p95": float(known.quantile(0.95))}


def _mean(values: pd.Series) -> float | None:
    return float(known.astype(float).mean()) if len(known := values.dropna()) else None
