"""What leaves the earlier study leaves the later one, and never the other way round."""

import io
import json
import zipfile

import pytest
from django.urls import reverse

from replays.models import Clip, Run
from studies.ethics import ledger
from studies.ethics.deletion import delete_study
from studies.ethics.enforcing import enforce, finish_erasures
from studies.findings.methods import clips
from studies.models import Judgment, Participant
from studies.pool import sets
from tests.support.console import computed
from tests.support.reuse import add_player, earlier_study, later_study
from tests.support.studies import Visitor, exported, lend_videos, set_state

pytestmark = pytest.mark.django_db


@pytest.fixture
def studies():
    """Both pools hold both players' runs, and the later one's judges see only human clips."""
    earlier = earlier_study(("[reference, greedy]", "[greedy]"))
    for _ in range(2):
        sets.offer(add_player(earlier).rounds.get())
    later = later_study()
    lend_videos()
    set_state(later, "judge", "open")
    return earlier, later


def judge_of_a_human(study):
    judge = Visitor(study, "judge").consent()
    showing = judge.participant.trials.get().showings.get()
    showing.member = showing.member.clip_set.members.get(source="human")
    showing.save()
    return judge, showing.member.clip_set.round.participant


def methods(study):
    return " ".join(clips.sentences(study, study.design.pool))


def test_a_withdrawal_reaches_the_later_study_and_its_judge_under_way(studies, client):
    _, later = studies
    judge, player = judge_of_a_human(later)
    run, secret = player.rounds.get().run_id, [player.secret]
    later.derived.create(kind="export", key="stored")
    assert "A later study" in client.get(reverse("own-page", args=secret)).text
    archive = zipfile.ZipFile(io.BytesIO(client.get(reverse("own-data", args=secret)).content))
    assert json.loads(archive.read("my-data.json"))["runs_reused_in"] == ["A later study"]

    client.post(reverse("withdraw", args=secret))

    assert not Run.objects.filter(pk=run) and not later.derived.exists()
    assert [each.sets.kept().count() for each in studies] == [1, 1]
    judge.reload()
    assert judge.participant.trials.get().showings.get().member.clip_set == later.sets.kept().get()
    assert methods(later).endswith("said of them: 1 whose player withdrew.")
    assert str(player.pk) not in str(exported(later))


def test_the_ledger_and_an_exclusion_reach_it_too(studies):
    earlier, later = studies
    judge, player = judge_of_a_human(later)
    judge.rate()
    enforce({ledger.of_participant(player)})
    assert not Judgment.objects.exists()
    Participant.objects.filter(phase__study=earlier).update(excluded_because="by hand")
    assert methods(later).endswith("1 whose player was excluded; 1 whose player withdrew.")


def test_deleting_the_earlier_study_takes_its_runs_back_and_its_slug_gives_no_others(
    studies, admin_client
):
    earlier, later = studies
    judge_of_a_human(later)[0].rate()
    delete_study(earlier)
    assert not later.sets.kept().exists()
    finish_erasures()
    assert not Run.objects.filter(source="human") and not Judgment.objects.exists()
    assert "(small, since deleted)" in methods(later)
    assert methods(later).endswith("2 whose earlier study was deleted.")
    set_state(later, "judge", "closed")
    results = computed(admin_client, "/console/studies/later/results/").text
    assert "“A small study” has been deleted" in results and "No ratings yet" not in results

    add_player(earlier_study())
    assert not later_study(("A later study", "Reworded")).sets.kept().exists()


def test_deleting_the_later_study_leaves_the_earlier_one_whole(studies):
    earlier, later = studies
    delete_study(later)
    finish_erasures()
    assert earlier.sets.ready().count() == 2
    assert (Run.objects.count(), Clip.objects.count()) == (4, 4)
