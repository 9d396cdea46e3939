"""In which languages people took part."""

from collections.abc import Iterator

from studies.counted import counted_participants
from studies.design.translations import names_of
from studies.findings.methods.words import listed
from studies.languages.choice import FACTOR
from studies.models import Allocation, Study


def sentences(study: Study, kind: str, role: str) -> Iterator[str]:
    """Without counts, which could single out the one speaker of a language."""
    people = counted_participants(study).filter(phase__kind=kind, simulated=False)
    recorded = Allocation.objects.filter(factor=FACTOR, participant__in=people)
    used = list(recorded.order_by("group").values_list("group", flat=True).distinct())
    if used:
        choice = ", by their own choice or their browser's" * (len(study.design.languages) > 1)
        yield f"{role.title()}s took part in {listed(sorted(names_of(used)))}{choice}."
    if translated := sorted(names_of(code for code in used if code != "en")):
        yield (
            f"Lookalike's own texts in {listed(translated)}, such as its buttons, game and "
            "ready-made questions, were machine-translated from English."
        )
