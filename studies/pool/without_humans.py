"""Sets of agents alone."""

import random

from jobs.queue import enqueue
from replays.games.interface import MAX_SEED
from replays.runs import as_setup, new_run
from studies.models import Study
from studies.pool.sets import BUILD


def make_sets(study: Study) -> None:
    """The challenges take turns, and within each the levels.

    The seeds follow from the slug, so that making the pool again cannot roll a failure again.
    """
    pool, game = study.design.pool, study.design.game
    assert pool and pool.sets
    present = list(study.sets.filter(pilot=False).values_list("setup", flat=True))
    for number in range(pool.sets):
        turn, at = divmod(number, len(pool.played))
        setups = pool.played[at].setups
        setup = setups[turn % len(setups)]
        seed = random.Random(f"{study.slug}/{number}").randint(0, MAX_SEED)
        if (stored := as_setup(new_run(game, setup, seed))) not in present:
            clip_set = study.sets.create(setup=stored, challenge=setup.challenge)
            enqueue(BUILD, clip_set.pk, study.group)
