"""Checking the keys of a questionnaire's rows against ours.

No key of someone who withdrew is kept. Their rows show by belonging to nobody, which also holds
after a restore.
"""

import re
from collections import Counter
from typing import NamedTuple

from studies.models import Phase
from studies.models.surveys import A_KEY, PREVIEW_KEY, RETURNED, Handover
from studies.surveys.tallies import current_participants, trips

# A whole cell, so that the word in someone's answer is not taken for it.
A_PREVIEW = re.compile(rf"""(?:^|[,;\t])[ "']*{PREVIEW_KEY}[ "']*(?:$|[,;\t])""")


class Matching(NamedTuple):
    found: int
    # They are of no participant of this study.
    unknown: list[str]
    repeated: list[str]
    # Of a pilot, of a script, or of another step or phase.
    not_counted: list[str]
    # They came back with the code, but have no row.
    missing: list[Handover]
    # Rows that a researcher made by following the link in a preview.
    previews: int


def match(phase: Phase, step: str, pasted: str) -> Matching:
    """A key is found by its form, so any separator, heading or other column may come with it."""
    lines = pasted.upper().splitlines()
    rows = Counter(key for line in lines for key in {*A_KEY.findall(line)})
    of_the_study = Handover.objects.filter(participant__phase__study=phase.study)
    known = set(of_the_study.values_list("key", flat=True))
    own = trips(phase).filter(step=step, participant__in=current_participants(phase))
    return Matching(
        found=len(rows),
        unknown=sorted(rows.keys() - known),
        repeated=sorted(key for key in known if rows[key] > 1),
        not_counted=sorted(rows.keys() & known - set(own.values_list("key", flat=True))),
        missing=[each for each in own.filter(outcome__in=RETURNED) if each.key not in rows],
        previews=sum(1 for line in lines if A_PREVIEW.search(line) and not A_KEY.search(line)),
    )
