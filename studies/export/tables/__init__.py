"""A study as tidy tables that join on their ids. `../codebook.yaml` describes their columns."""

from collections.abc import Callable

import pandas as pd

from studies.export.scope import Scope
from studies.export.tables import coding, judging, people, playing

TABLES: dict[str, Callable[[Scope], pd.DataFrame]] = {
    table.__name__.replace("_", ""): table
    for table in (
        *(people.participants, people.answers, people.checks, people.groups, people.exclusions),
        *(playing.levels, playing.runs, playing.measures, playing.sets, playing.clips),
        *(judging.showings, judging.playback, judging.ratings, judging.choices),
        *(judging.trial_answers, judging.annotations, judging.notes),
        *(playing.commentary, people.takes, coding.codes, coding.codings),
        *(coding.readings, people.steps),
    )
}
