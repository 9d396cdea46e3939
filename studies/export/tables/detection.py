"""The times from which the curves of time to detection are drawn."""

import pandas as pd

from studies.export.scope import Scope
from studies.export.tables.judging import showings
from studies.findings.first_marks import first_marks

_OF_SHOWINGS_ALONE = ["trial_type", "shown_at", "answered_at", "seconds_to_answer", "watched"]
_OWN = ["instrument", "seconds", "detected", "clip_seconds", "noted_after_end", "replayed"]


def detections(scope: Scope) -> pd.DataFrame:
    marks = first_marks(scope.study, scope.showings)[["trial", "side", *_OWN]]
    return showings(scope).drop(columns=_OF_SHOWINGS_ALONE).merge(marks, on=["trial", "side"])
