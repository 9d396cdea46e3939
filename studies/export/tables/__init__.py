"""A study as tidy tables that join on their ids. `../codebook.yaml` describes their columns."""

from collections.abc import Callable
from functools import cache, partial

import pandas as pd

from studies.export.codebook import with_own_tables
from studies.export.scope import Scope
from studies.export.tables import coding, detection, judging, live, people, playing


@cache
def builders() -> dict[str, Callable[[Scope], pd.DataFrame]]:
    tables = (
        *(people.participants, people.answers, people.checks, people.groups, people.exclusions),
        *(playing.levels, playing.runs, playing.measures, playing.sets, playing.clips),
        *(judging.showings, judging.playback, judging.ratings, judging.trial_answers),
        *(judging.notes, detection.detections, playing.commentary, people.takes, coding.codes),
        *(coding.codings, coding.readings, people.steps, playing.game_measures),
        *(live.matches, live.seats, live.partner_ratings, live.partner_answers),
        people.surveys,
    )
    named = {table.__name__.replace("_", ""): table for table in tables}
    return with_own_tables(named, lambda own: partial(judging.of_a_trial_type, own))
