"""Keeping the age and sex of Prolific's demographics file."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from studies.export.scope import Scope
from studies.export.tables.people import answers
from studies.findings.covered import Covered
from studies.findings.review.participants import participant_tables
from studies.models import Answer
from tests.support.recruiting import PAGE, PROLIFIC, change, recruited_by
from tests.support.reviewed import add_players

pytestmark = pytest.mark.django_db


def test_they_are_kept_only_if_asked_and_never_shared(admin_client):
    study = recruited_by(PROLIFIC)
    phase, kept = study.phases.get(kind="play"), Answer.objects.filter(step="prolific.export")
    for at, player in enumerate(add_players(study, ["Yes"] * 12, allows_sharing=True)):
        phase.recruits.create(name=f"id{at}", participant=player)
    lines = [f"ID{at};APPROVED;{20 + at};{'Female' if at < 5 else 'male'}" for at in range(11)]
    lines += ["id11;APPROVED;DATA_EXPIRED;Male", "id11;RETURNED;CONSENT_REVOKED;", "x;APPROVED;9;"]

    def upload(**ticks):
        content = "\n".join(["Participant id;Status;Age;Sex", *lines]).encode()
        return admin_client.post(PAGE, {"export": SimpleUploadedFile("p.csv", content)} | ticks)

    upload()
    assert not kept.exists()
    for _ in range(2):
        assert "kept for 11 participants" in upload(keep_demographics="on").text
    [table] = participant_tables(Covered.whole(study), [])
    _, age, sex = table["questions"]
    assert age["mean"] == 25
    assert {each["answer"]: each["n"] for each in sex["groups"]} == {
        "Female / No answer": 6,
        "Male": 6,
    }
    assert [len(answers(Scope(study, for_sharing=each))) for each in (False, True)] == [34, 12]
    change(admin_client, forget_demographics="all")
    assert not kept.exists()
