"""A judge gets another trial for one whose clip was withdrawn or lost."""

import pytest

from jobs.models import Job
from studies.ethics.erasure import erase
from studies.lost_files import check_files
from studies.models import Judgment, Note, Showing, Trial
from tests.support.studies import Visitor, with_clips

pytestmark = [pytest.mark.django_db, pytest.mark.on_servers]

# Without `reference`, whose keys the test's players borrow.
OWN_CLIPS = ("reference, greedy", "random")


def judging(step, players):
    return Visitor(with_clips(OWN_CLIPS, ("trials: 1", step), players=players), "judge").consent()


def in_trial(number):
    return Showing.objects.filter(trial__number=number).first()


def lose(clip):
    clip.file.storage.delete(clip.file.name)
    check_files()


@pytest.mark.parametrize("kind", ["single", "pair"])
def test_a_later_trial_is_replaced_when_it_is_reached(kind):
    judge = judging(f"trials: 2\n      trial: {kind}\n      attention_checks: 2", players=3)
    gone, source = in_trial(2).member.clip_set, in_trial(2).member.source
    erase(gone.round.participant)
    assert "1 of 2" in judge.reload().text
    Trial.objects.filter(number=1).update(
        answered_at="2026-01-01T00:00Z", left_at="2026-01-01T00:00Z"
    )
    assert "2 of 2" in judge.reload().text
    new = in_trial(2)
    assert new.member.clip_set not in (gone, in_trial(1).member.clip_set)
    assert new.trial.instructed
    assert new.trial.showings.count() == 2 if kind == "pair" else new.member.source == source


def test_an_answered_trial_is_erased_but_not_asked_again():
    judge = judging("trials: 2", players=3)
    first = in_trial(1).member.clip_set
    judge.rate()
    erase(first.round.participant)
    assert judge.rate().page == "debrief"


@pytest.mark.sqlite_only
def test_with_no_set_left_there_is_one_trial_less():
    judge = judging("trials: 2", players=2)
    erase(in_trial(2).member.clip_set.round.participant)
    assert judge.rate().page == "debrief"


def test_a_lost_clip_is_replaced_at_a_reload():
    judge = judging("trials: 1", players=2)
    lose((lost := in_trial(1)).member.clip)
    assert judge.reload().page == "judge"
    assert in_trial(1).member.clip_set != lost.member.clip_set


@pytest.mark.sqlite_only
def test_an_answer_counts_though_its_clip_was_lost_after_it_was_watched():
    judge = judging("trials: 1", players=2)
    lose((watched := in_trial(1)).member.clip)
    assert judge.rate().page == "debrief"
    assert Judgment.objects.get().showing == watched


@pytest.mark.sqlite_only
def test_a_note_on_a_lost_clip_is_kept():
    judge = judging("trials: 1", players=2)
    in_trial(1).notes.create(key="1", start=0, text="It hesitates.")
    lose(in_trial(1).member.clip)
    assert "1 of 1" in judge.reload().text
    assert judge.rate().page == "debrief"
    assert (Note.objects.count(), Judgment.objects.get().showing) == (1, in_trial(2))


def test_nobody_finishes_without_a_trial_because_every_set_is_set_aside():
    study = with_clips()
    lose(study.sets.get().members.first().clip)
    judge = Visitor(study, "judge").consent()
    Job.objects.filter(state="waiting").update(state="failed")
    assert judge.reload().page == "waiting"
