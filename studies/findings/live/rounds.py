"""Each round that someone played with a hidden partner, and whether its rating is analysed.

One rule holds for both kinds of partner. An exclusion takes out the whole draw, whatever the coin
said, or else an excluded person's draws would count only when they gave an agent. Someone who
leaves early keeps their ratings, as leaving may depend on the partners that they had.
"""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import pandas as pd

from replays.models import HUMAN
from studies.counted import counted_participants
from studies.database.frames import frame
from studies.findings.covered import Covered
from studies.models import Match, Seat, Study

ALONE, EXCLUDED, UNRATED = "not-randomised", "excluded", "unrated"
OF_THE_PARTNER = "partner-"

_OWN = {
    "seat_id": "pk",
    "match": "match",
    "seat": "number",
    "draw": "match__draw",
    "randomised": "match__randomised",
    "state": "match__state",
    "judge": "participant",
    "version": "participant__version",
    "condition": "participant__condition",
    "finished_at": "participant__finished_at",
    "simulated_judge": "participant__simulated",
    "source": "partner_source",
    "round": "round_number",
    "seconds_waited": "seconds_waited",
    "late_ticks": "late_ticks",
    "round_trip_ms": "round_trip_ms",
    "score": "score",
    "rating": "rating__rating",
    "reason": "rating__reason",
    "answers": "rating__answers",
    "answered_at": "rating__answered_at",
}
_ON_THE_WAY = {
    "flags": "flags",
    "match_flags": "match__flags",
    "scripted": "match__simulated",
    "shares": "participant__allows_sharing",
    "excluded_because": "participant__excluded_because",
    "turned_away": "participant__turned_away",
}
_DERIVED = {
    "partner": object,
    "partner_withdrew": bool,
    "partner_late_ticks": float,
    "simulated_partner": bool,
    "may_be_shared": bool,
    "flagged": bool,
    "excluded": bool,
    "has_stranger": bool,
    # The first reason that applies, or nothing.
    "left_out": object,
}


def live_rounds(covered: Covered) -> pd.DataFrame:
    """`judge` is who sat in the seat, and `source` their partner's."""
    rounds = _all_rounds(covered.study)
    return rounds[rounds["may_be_shared"]] if covered.for_sharing else rounds


def analysed(rounds: pd.DataFrame) -> pd.DataFrame:
    return as_ratings(rounds[rounds["left_out"] == ""])


def as_ratings(rounds: pd.DataFrame) -> pd.DataFrame:
    """Those that were rated, as `analysis.live` takes them."""
    rated = rounds[rounds["rating"].notna()]
    return rated.assign(clip=rated["match"], rating=rated["rating"].astype(float))


def _all_rounds(study: Study) -> pd.DataFrame:
    in_pilot = study.viewed_as_pilot
    of_study = Seat.objects.filter(match__phase__study=study, match__pilot=in_pilot)
    seats = frame(of_study.order_by("pk"), **_OWN, **_ON_THE_WAY).to_dict("records")
    players = counted_participants(study).filter(phase__kind="play")
    counted = set(players.values_list("pk", flat=True))
    in_match, in_draw = defaultdict(list), defaultdict(list)
    for seat in seats:
        in_match[seat["match"]].append(seat)
        if seat["judge"]:
            in_draw[seat["draw"]].append(seat)
    rows = [
        seat | _derived(seat, in_match[seat["match"]], in_draw[seat["draw"]], counted)
        for seat in seats
        if seat["judge"] in counted
    ]
    table = pd.DataFrame(rows, columns=[*_OWN, *_DERIVED], dtype=object)
    return table.astype(_DERIVED | {"randomised": bool, "simulated_judge": bool})


def _derived(seat: Any, match: list[Any], draw: list[Any], counted: set[Any]) -> dict[str, Any]:
    other: Any = next((each for each in match if each is not seat), {})
    is_person, partner = seat["source"] == HUMAN, other.get("judge")
    # Someone in the draw who turned out to be a script.
    has_stranger = any(each["judge"] not in counted for each in draw)
    # A match keeps the exclusion of someone who has since withdrawn as a flag.
    flags = set(seat["match_flags"])
    barred = any(each["excluded_because"] or each["turned_away"] for each in draw)
    excluded = has_stranger or barred or EXCLUDED in flags
    return {
        "partner": partner if partner in counted else None,
        "partner_withdrew": is_person and not other,
        "partner_late_ticks": other.get("late_ticks"),
        "simulated_partner": is_person and bool(seat["scripted"] or other.get("simulated_judge")),
        # A partner who has withdrawn no longer agrees to anything.
        "may_be_shared": bool(seat["shares"] and (other.get("shares") or not is_person)),
        "flagged": bool(flags - {EXCLUDED}),
        "excluded": excluded,
        "has_stranger": has_stranger,
        "left_out": next(_reasons(seat, excluded), ""),
    }


def _reasons(seat: Any, excluded: bool) -> Iterator[str]:
    if not seat["randomised"]:
        yield ALONE
    if seat["state"] != Match.State.OVER:
        yield seat["state"]
    if excluded:
        yield EXCLUDED
    yield from seat["flags"]
    yield from (OF_THE_PARTNER + flag for flag in seat["match_flags"])
    if seat["rating"] is None:
        yield UNRATED
