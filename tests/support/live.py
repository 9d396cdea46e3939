"""A live study, and its finished matches written straight into the database."""

from dataclasses import asdict
from datetime import timedelta
from uuid import uuid4

from django.utils import timezone

from replays.models import HUMAN, Run
from scavenge.challenges import CHALLENGES
from studies.models import PartnerRating
from tests.support.runs import stored_level
from tests.support.scored import enrol
from tests.support.studies import make_study

LIVE = """\
slug: live
title: A live study
consent:
  text: We store your keys and answers. Your partner may be a person or a computer.
play:
  steps:
    - type: live
      agents: [greedy]
      rounds: 2
      seconds: 5
    - type: debrief
      text: Well played.
"""
SCORE = {"collection": 0.5, "completion": 1.0, "full": 0.5}


def live_study(*changes, play="open"):
    return make_study(*changes, play=play, text=LIVE)


def add_match(study, first=None, second=None, ratings=(3, 3), flags=((), ()), **fields):
    """Each seat takes a participant, an agent's name, or None for someone new.

    `ratings` and `flags` go by seat. A rating of None is not given. The runs hold no real keys.
    """
    players = [player or enrol(study) for player in (first, second)]
    people = [player for player in players if not isinstance(player, str)]
    sources = [player if isinstance(player, str) else HUMAN for player in players]
    usual = {
        "step": study.design.live.name,
        "state": "over",
        "pilot": people[0].pilot,
        "simulated": people[0].simulated,
        "flags": sorted({flag for of_a_seat in flags for flag in of_a_seat}),
        "ended_at": timezone.now() + timedelta(seconds=5),
    }
    match = study.phases.get(kind="play").matches.create(**usual | fields)
    for number, player in enumerate(players):
        seat = match.seats.create(
            number=number,
            source=sources[number],
            partner_source=sources[1 - number],
            run=_run(number, sources, match.simulated),
            flags=list(flags[number]),
            score=SCORE,
            **_of_a_person(player) if player in people else {},
        )
        if seat.participant:
            _add_round(seat)
            if ratings[number] and match.state == "over":
                PartnerRating.objects.create(seat=seat, rating=ratings[number], reason="A reason.")
    return match


def add_draw(study, agent=None, people=(None, None), ratings=(3, 3), **fields):
    """The matches of one toss: the two people together or, given an agent, each with it."""
    if not agent:
        return [add_match(study, *people, ratings, **fields)]
    fields = {"draw": uuid4()} | fields
    return [
        add_match(study, person, agent, (rating, None), **fields)
        for person, rating in zip(people, ratings, strict=True)
    ]


def _of_a_person(player):
    return {
        "participant": player,
        "round_number": player.seats.count() + 1,
        "seconds_waited": 10,
        "round_trip_ms": 40,
    }


def _run(number, sources, simulated):
    together, partner = CHALLENGES["together"], sources[1 - number]
    beside_an_agent = {"partner": partner, "lag_ticks": 6} if partner != HUMAN else {}
    return Run.objects.create(
        source=sources[number],
        simulated=simulated and sources[number] == HUMAN,
        state="checked",
        game="scavenge",
        goal=together.goal,
        level=stored_level(together.levels[0]),
        rules=asdict(together.rules),
        seat=number,
        log={"others": [""]} | beside_an_agent,
        score=SCORE,
    )


def _add_round(seat):
    seat.participant.rounds.create(
        step=seat.match.step,
        number=seat.round_number,
        challenge="together",
        order="shuffled",
        purpose="scored",
        run=seat.run,
    )
