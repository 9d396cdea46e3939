"""The server's clock may be set back. To the code, stored times then lie in the future."""

import json
from datetime import timedelta

import pytest
from django.utils import timezone

from replays.batches import Batch
from replays.models import Run
from studies.models import Participant, Trial
from studies.playing.recording import Delivery, take_batches
from tests.support.studies import Visitor, exported_table, make_study, with_clips

pytestmark = pytest.mark.django_db

STEP = timedelta(hours=1)


def test_an_answer_is_taken_and_no_duration_is_negative():
    study = with_clips()
    judge = Visitor(study, "judge").consent()
    Trial.objects.update(shown_at=timezone.now() + STEP)
    Participant.objects.filter(pk=judge.participant.pk).update(consented_at=timezone.now() + STEP)
    assert judge.submit(rating0=5, reason0="Kept.").page == "debrief"
    assert Trial.objects.get().seconds_to_answer is None
    assert "speeding" not in Participant.objects.get(pk=judge.participant.pk).flags
    assert [row["seconds"] for row in exported_table(study, "steps") if row["step"] == "judge"] == [
        ""
    ]


@pytest.mark.parametrize(("seconds_open", "known"), [(299, True), (330, False)])
def test_the_time_to_answer_is_unknown_if_the_page_was_open_for_longer(seconds_open, known):
    Visitor(with_clips(), "judge").consent().rate(seconds_open=seconds_open)
    assert (Trial.objects.get().seconds_to_answer is not None) == known


def test_a_players_keys_are_taken():
    player = Visitor(make_study(), "play").reach_game()
    Run.objects.update(created_at=timezone.now() + STEP)
    batch = Batch.model_validate_json(json.dumps(player.batches()[0]))
    assert take_batches([Delivery(player.run.pk, batch, timezone.now())]) == [None]
