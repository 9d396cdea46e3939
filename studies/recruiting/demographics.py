"""The age and sex that Prolific has of a participant, kept for the table of participants."""

from django.db import transaction

from analysis.tables import read_table
from studies.design.questions import Choice, Number
from studies.models import Answer, Participant, Phase
from studies.recruiting.comparing import REVOKED

# They are stored as answers, and so are erased with the rest. No step's name has a dot.
STEP = "prolific.export"
AGE = Number(id="age", type="number", text="Age, as Prolific has it")
SEX = Choice(
    id="sex",
    type="choice",
    text="Sex, as Prolific has it",
    options=["Female", "Male", "Prefer not to say"],
)
OLDEST = 120


def keep_demographics(phase: Phase, content: bytes, name: str) -> int:
    """Replaces what was kept of those in the file. Gives of how many something is now known."""
    table = read_table(content, name, ["Participant id"], ["Age", "Sex"])
    given: dict[str, dict[str, object]] = {}
    revoked = set()
    for row in table.to_dict("records"):
        who = row["Participant id"].lower()
        given.setdefault(who, {}).update(_answers(row.get("Age", ""), row.get("Sex", "")))
        if REVOKED in row.values():
            revoked.add(who)
    with transaction.atomic():
        recruits = phase.recruits.exclude(participant=None).values_list("name", "participant")
        names = {participant: who for who, participant in recruits if who in given}
        # Someone may be withdrawing just now.
        ours = {each: names[each] for each in Participant.objects.filter(pk__in=names).lock()}
        Answer.objects.filter(participant__in=ours, step=STEP).delete()
        known = {each: given[who] for each, who in ours.items() if who not in revoked}
        Answer.objects.bulk_create(
            Answer(participant_id=participant, step=STEP, question=question, value=value)
            for participant, answers in known.items()
            for question, value in answers.items()
        )
    return sum(map(bool, known.values()))


def forget_demographics(phase: Phase) -> int:
    rows = Answer.objects.filter(participant__phase=phase, step=STEP)
    people = rows.values("participant").distinct().count()
    rows.delete()
    return people


def has_demographics(phase: Phase) -> bool:
    return Answer.objects.filter(participant__phase=phase, step=STEP).exists()


def _answers(age: str, sex: str) -> dict[str, object]:
    """A cell may also say that the data has expired, or be a number as a spreadsheet saves it."""
    years = age.removesuffix(".0")
    found: dict[str, object] = {}
    if years.isascii() and years.isdecimal() and len(years) <= 3 and 0 < int(years) <= OLDEST:
        found[AGE.id] = int(years)
    if sex.capitalize() in SEX.options:
        found[SEX.id] = sex.capitalize()
    return found
