import uuid

import pytest
from bs4 import BeautifulSoup
from django.template.loader import render_to_string
from django.utils import timezone

from analysis.presenting import Naming
from replays.models import Clip
from scavenge.challenges import CHALLENGES
from studies.counted import analysed_showings
from studies.findings.detection import present_detection
from studies.findings.first_marks import first_marks, was_replayed
from studies.models import Member, Note, Take
from tests.support.crowds import enrol
from tests.support.runs import open_run
from tests.support.studies import make_study

pytestmark = pytest.mark.django_db

STEPS = """\
    - type: microphone
    - {type: judge, id: marking, trial: annotation, think_aloud: spoken}
    - {type: judge, id: pairs, trial: pair}
    - {type: judge, id: silent, think_aloud: none}
    - {type: judge, id: aloud, think_aloud: spoken}
    - type: judge
"""
MACHINE, HUMAN_LIKE = "machine-like", "human-like"


class Judge:
    """Sees clips of 10 s."""

    def __init__(self):
        self.study = make_study(("    - type: judge\n", STEPS), play=None)
        [self.person] = enrol(self.study, "judge", 1, simulated=False)
        self.run = open_run(CHALLENGES["houses"].setup(0, 1))

    def sees(self, step="judge", notes=(), held=(), sources=("greedy-v1",), **fields):
        now, clip_set = timezone.now(), self.study.sets.create(built=True)
        kind = {"marking": "annotation", "pairs": "pair"}.get(step, "single")
        fields = {"kind": kind, "shown_at": now, "answered_at": now} | fields
        trial = self.person.trials.create(step=step, number=self.person.trials.count(), **fields)
        for side, source in enumerate(sources):
            window = {"start_tick": 60, "end_tick": 360, "overlays": {}}
            clip = Clip.objects.create(fingerprint=uuid.uuid4().hex, run=self.run, **window)
            member = Member.objects.create(
                clip_set=clip_set, source=source, run=self.run, clip=clip
            )
            showing = trial.showings.create(member=member, side=side)
        for key, (start, seems) in enumerate(notes):
            showing.notes.create(key=key, start=start, seems=seems, text="Odd.")
        for start, human_like in held:
            showing.annotations.create(start=start, end=start + 1, human_like=human_like)
        return showing

    def speaks(self, showing):
        Take.objects.create(speaker=self.person, trial=showing.trial, key=showing.pk.hex)
        return showing

    def page(self):
        detection = present_detection(self.study, Naming("simulated stand-in"))
        html = render_to_string("report/detection.html", {"detection": detection})
        return BeautifulSoup(html, "html.parser")


def test_what_counts_as_a_first_mark_and_which_viewings_are_at_risk():
    judge = Judge()
    pair = judge.sees("pairs", [(4, MACHINE)], sources=("human", "greedy-v1"))
    expected = {
        judge.sees(notes=[(1, HUMAN_LIKE), (2, ""), (7, MACHINE), (3, MACHINE)]): (
            "notes",
            3,
            True,
        ),
        judge.sees(): ("notes", 10, False),
        judge.sees(notes=[(9.97, MACHINE)]): ("notes", 10, False),
        judge.sees("aloud", [(0, MACHINE)]): ("notes", 0, True),
        judge.sees("marking", held=[(1, True), (6, False)]): ("annotations", 6, True),
        judge.sees("marking", [(2, MACHINE)], [(6, False)]): ("annotations", 2, True),
        judge.speaks(judge.sees("marking")): ("annotations", 10, False),
        pair: ("notes_among_several", 4, True),
        pair.trial.showings.first(): ("notes_among_several", 10, False),
    }
    judge.sees("silent")
    judge.speaks(judge.sees("aloud"))
    judge.sees(notes=[(1, MACHINE)], answered_at=None)
    judge.sees(notes=[(1, MACHINE)], practice=True)
    pair.playback = [["play", 0, 1], ["end", 10, 11], ["seek", 0, 12]]
    pair.save()

    table = first_marks(judge.study, analysed_showings(judge.study)).set_index(["trial", "side"])
    found = table[["instrument", "seconds", "detected"]].apply(tuple, axis=1).to_dict()
    assert found == {(each.trial_id, each.side): row for each, row in expected.items()}
    assert table.index[table["replayed"]].tolist() == [(pair.trial_id, 1)]
    assert table["noted_after_end"].sum() == 1

    page = judge.page()
    held, noted, paired = page.select("section")
    cells = [" ".join(cell.text.split()) for cell in noted.select("tbody :is(th, td)")]
    assert cells == ["greedy-v1", "2 of 4", "3.0", "75%", "50%", "50%", "5.8"]
    assert "after the clip had ended" in noted.text and "after the clip" not in held.text
    assert "hindsight" in paired.text and "simulated stand-in" in paired.tbody.text
    assert "leaves out 1 viewing in which the judge thought aloud" in page.text


def test_without_a_mark_there_are_no_curves_that_would_look_like_a_pass():
    judge = Judge()
    assert not judge.page().text.strip()
    judge.sees(notes=[(3, Note.Seems.HUMAN)])
    page = judge.page()
    assert not page.select("[data-figure]")
    assert "in 1 viewing, no judge marked a moment as machine-like" in page.text


@pytest.mark.parametrize(
    ("events", "replayed"),
    [
        ([("play", 0, 1), ("end", 10, 11)], False),
        ([("play", 0, 1), ("seek", 3, 7)], True),
        ([("play", 0, 1), ("seek", 5, 9)], False),
        ([("play", 0, 1), ("pause", 2, 3), ("seek", 0, 60)], False),
    ],
)
def test_a_moment_is_replayed_only_if_the_judge_passed_it_and_went_back(events, replayed):
    assert was_replayed(events, 4) is replayed
