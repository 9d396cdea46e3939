"""An amendment may not add what would have kept its phase from opening."""

import pytest
from django.core.management import CommandError, call_command

from studies.design.parsing import StudyError
from tests.support.editor import DESIGN, save, small, soup, upload
from tests.support.recruiting import PROLIFIC, in_play, recruited_by
from tests.support.studies import edited, set_state

pytestmark = pytest.mark.django_db

DONE = "https://connect.cloudresearch.com/participant/project/A1/complete"
CONNECT = f"{{type: connect, redirect: '{DONE}'}}"


@pytest.mark.parametrize(
    ("sound", "broken", "said"),
    [
        (CONNECT, "{type: connect}", "is missing"),
        (CONNECT, CONNECT.replace("}", f", redirect_screened_out: '{DONE}'}}"), "would claim pay"),
        (PROLIFIC, "{type: prolific}", "is missing"),
        (PROLIFIC, PROLIFIC.replace("NOPE", "DONE"), "would claim pay"),
    ],
)
def test_a_way_back_can_be_broken_only_before_opening(sound, broken, said):
    recruited_by(broken, play="pilot")
    study = recruited_by(sound)
    with pytest.raises(StudyError, match=f"Playing has opened.*{said}"):
        recruited_by(broken)
    assert small().version == study.version


def test_the_editor_the_import_and_the_command_all_refuse(admin_client, tmp_path, monkeypatch):
    recruited_by(CONNECT)
    assert "is missing" in save(admin_client, "play/", {"recruiter.redirect": ""}).text
    text = edited(in_play("recruiter: {type: connect}"))
    sent = {"file": upload(text), "version": 1}
    assert "is missing" in soup(admin_client.post(f"{DESIGN}import/", sent)).text
    (file := tmp_path / "study.yaml").write_text(text)
    monkeypatch.setattr("studies.management.commands.loadstudy.migrate", lambda: None)
    with pytest.raises(CommandError, match="is missing"):
        call_command("loadstudy", file)
    assert small().version.number == 1


def test_a_problem_that_it_had_or_that_of_an_unopened_phase_bars_nothing(settings):
    sona = "{type: sona, site: 'https://pool.example', experiment_id: 7}"
    settings.OUTBOUND_HOSTS = ["pool.example"]
    study = recruited_by(sona, play=None)
    study.phases.update(credit_token="token")
    set_state(study, "play", "open")
    settings.OUTBOUND_HOSTS = []
    unready = "judge:\n", "judge:\n  recruiter: {type: connect}\n"
    assert recruited_by(sona, ("Well played.", "Thanks."), unready).version.number == 2
