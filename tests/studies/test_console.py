import json

import pytest
from bs4 import BeautifulSoup

from jobs.models import Job
from replays import clips
from tests.support.console import computed
from tests.support.studies import (
    Visitor,
    exported,
    lend_videos,
    make_study,
    set_state,
    with_clips,
    work,
)

pytestmark = pytest.mark.django_db

CONSOLE = "/console/studies/small/"


def test_empty_pages_say_what_to_do_next(admin_client):
    study = make_study(play=None)
    assert "No ratings yet" in computed(admin_client, CONSOLE + "results/").text
    assert "Nothing yet" in admin_client.get(CONSOLE + "notes/").text
    tables = exported(study)
    assert tables["ratings"] == tables["runs"] == []


def test_a_phase_is_opened_from_the_console_when_it_is_ready(admin_client):
    study = make_study(play=None)
    admin_client.post(
        CONSOLE + "phases/play/", form_of(admin_client, "phases/play/opening/", "open")
    )
    refused = admin_client.post(CONSOLE + "phases/judge/", {"state": "open"}, follow=True)
    assert [phase.state for phase in study.phases.all()] == ["open", "draft"]
    assert "the pool has 0" in BeautifulSoup(refused.text, "html.parser").select(".error")[0].text


def test_reopening_judging_counts_as_an_early_look():
    study = with_clips()
    for state in "paused", "open", "closed":
        set_state(study, "judge", state)
    assert not study.log.exists()
    set_state(study, "judge", "open")
    assert study.log.get().action == "looked-early"


def test_a_failed_render_shows_its_cause_and_can_be_retried(admin_client, monkeypatch):
    def disk_full(*_, **__):
        raise OSError("No space left on device")

    study = make_study()
    Visitor(study, "play").play_through()
    with monkeypatch.context() as patch:
        patch.setattr(clips, "write_patches", disk_full)
        work()
    page = BeautifulSoup(admin_client.get(CONSOLE).text, "html.parser")
    assert "OSError: No space left on device" in page.text
    for form in page.select("form[action$='retry/']"):
        admin_client.post(form["action"])
    work()
    assert study.sets.ready().count() == 1


def test_results_and_export_hold_what_counts_and_text_stays_text(admin_client):
    study = make_study()
    Visitor(study, "play").play_through()
    Visitor(study, "play").play_through(automated="true")
    work()
    set_state(study, "judge", "pilot")
    Visitor(study, "judge").consent().rate(1, "From the pilot.")
    set_state(study, "judge", "open")
    Visitor(study, "judge").consent(automated="true").rate(1, "From a script.")
    note = {"key": "a", "start": 0.5, "text": "<b>x</b>"}
    for _ in range(6):
        Visitor(study, "judge").consent().rate(
            4, '=SUM(A1), "so"\nthere', notes0=json.dumps([note])
        )

    set_state(study, "judge", "closed")
    page = computed(admin_client, CONSOLE + "results/")
    rows = [row.find_all(["th", "td"]) for row in page.select("#ratings tbody tr")]
    assert [[row[at].text.strip() for at in (0, 1, 4)] for row in rows] == [
        [source, "4.00", "2"] for source in ("human", "reference-v1", "greedy-v1")
    ]
    assert computed(admin_client, CONSOLE + "notes/").select_one("td.text").text == "<b>x</b>"

    tables = exported(study)
    assert [row["reason"] for row in tables["ratings"]] == ['\'=SUM(A1), "so"\nthere'] * 6
    assert [len(tables[name]) for name in ("participants", "answers", "runs")] == [7, 1, 3]

    def ids(table, column):
        return {row[column] for row in tables[table]} - {""}

    assert ids("ratings", "judge") | ids("ratings", "player") == ids("participants", "participant")
    assert ids("ratings", "clip") == ids("notes", "clip") == ids("clips", "clip")
    assert ids("clips", "run") == ids("runs", "run")
    assert ids("clips", "set") == ids("sets", "set")


def form_of(client, address, state):
    """What the button that asks for this state of judging would send."""
    page = BeautifulSoup(client.get(CONSOLE + address).text, "html.parser")
    form = page.select(f"form:has(button[value={state}])")[-1]
    return {each["name"]: each["value"] for each in form("input")} | {"state": state}


def test_an_old_tab_changes_no_state_that_it_did_not_show(admin_client):
    study = make_study()
    Visitor(study, "play").play_through()
    lend_videos()

    def after(form):
        page = admin_client.post(CONSOLE + "phases/judge/", form, follow=True)
        return study.phases.get(kind="judge").state, "Nothing was changed" in page.text

    checklist = form_of(admin_client, "phases/judge/opening/", "open")
    make_study(("trials: 1", "trials: 1\n      reason: none"))
    assert after(checklist) == ("draft", True)
    checklist = form_of(admin_client, "phases/judge/opening/", "open")
    assert after(checklist) == after(checklist) == ("open", False)
    set_state(study, "judge", "paused")
    resume = form_of(admin_client, "", "open")
    assert after(checklist) == ("paused", True)
    set_state(study, "judge", "closed")
    assert after(checklist) == after(resume) == ("closed", True)
    assert admin_client.get(CONSOLE + "phases/judge/opening/").url == CONSOLE
    assert not study.log.exists()
    assert after(form_of(admin_client, "", "open")) == ("open", False)


def test_the_monitors_button_retries_the_studys_failed_jobs(admin_client):
    study = make_study()
    for key, group in enumerate([study.group, study.group, "another"]):
        Job.objects.create(kind="render-clip", key=key, group=group, state="failed")
    page = BeautifulSoup(admin_client.get(CONSOLE + "monitor/").text, "html.parser")
    form = page.find(id=page.find("button", string="Retry failed jobs")["form"])
    sent = {each["name"]: each["value"] for each in form("input")}
    assert admin_client.post(form["action"], sent).url == CONSOLE + "monitor/"
    assert [job.state for job in Job.objects.order_by("key")] == ["waiting", "waiting", "failed"]
