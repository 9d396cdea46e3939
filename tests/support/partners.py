"""A live study filled from the simulation, as rows with no runs."""

from uuid import uuid4

import numpy as np

from analysis.live.drawing import Room
from analysis.live.simulation import Setting, simulate
from analysis.simulation import Population
from studies.models import Match, PartnerRating, Seat
from tests.support.scored import enrol

SETTING = Setting(Population(0.8, 0.5, 0.8, 0.8), Room(rounds=4), spoiling=0)


def fill_live(study, people, differences, answers=lambda rating: {}, **fields):
    """Each of the step's agents is rated this far from the people. Gives the participants."""
    step, phase = study.design.live, study.phases.get(kind="play")
    effects = [SETTING.population.effect_for(each) for each in differences]
    samples = simulate(SETTING, people, effects, np.random.default_rng(2)).samples
    players = [enrol(study, **fields) for _ in range(people)]
    draws, matches, seats, ratings, played = {}, {}, [], [], [0] * people
    for source, sample in zip(step.sources, samples, strict=True):
        for value, judge, _, draw in zip(*sample, strict=True):
            key = draw if source == "human" else (draw, judge)
            if is_first := key not in matches:
                matches[key] = Match(
                    phase=phase,
                    step=step.name,
                    state="over",
                    draw=draws.setdefault(draw, uuid4()),
                    pilot=players[0].pilot,
                    simulated=players[0].simulated,
                )
            played[judge] += 1
            team = {"match": matches[key], "score": {"collection": 0.4 + draw % 5 / 10}}
            seat = Seat(
                **team,
                number=int(not is_first),
                participant=players[judge],
                source="human",
                partner_source=source,
                round_number=played[judge],
                seconds_waited=draw % 30,
                round_trip_ms=30 + judge % 50,
            )
            seats.append(seat)
            if source != "human":
                seats.append(Seat(**team, number=1, source=source, partner_source="human"))
            said = {"reason": f"Reason {len(ratings)}.", "answers": answers(int(value))}
            ratings.append(PartnerRating(seat=seat, rating=int(value), **said))
    Match.objects.bulk_create(matches.values())
    Seat.objects.bulk_create(seats)
    PartnerRating.objects.bulk_create(ratings)
    return players
