"""Someone from the pilot who comes again once the phase has opened."""

import pytest

from studies.models import Participant
from tests.support.recruiting import BACK, SCREENING, recruited_by, way_back
from tests.support.studies import Visitor, set_state

pytestmark = pytest.mark.django_db

SITE = "https://connect.cloudresearch.com/participant"
PANEL = "{type: parameter, parameter: who, redirect: 'https://panel.example/done?id={id}'%s}"


def finish(visitor):
    Participant.objects.filter(pk=visitor.consent().participant.pk).update(position=3)
    return visitor.reload()


@pytest.mark.parametrize(
    ("recruiter", "link", "pilots_exit", "no_place"),
    [
        (
            f"{{type: connect, redirect: '{SITE}/project/%s/complete'}}",
            "?participantId=ann&assignmentId=",
            f"{SITE}/project/PILOT/complete",
            f"{SITE}/dashboard",
        ),
        (
            "{type: prolific, codes: {completed: %s, no_place: FULL}}",
            "?PROLIFIC_PID=ann&SESSION_ID=",
            f"{BACK}PILOT",
            f"{BACK}FULL",
        ),
    ],
)
def test_the_old_assignment_keeps_its_ending_and_a_new_one_is_to_be_returned(
    recruiter, link, pilots_exit, no_place
):
    study = recruited_by(recruiter % "PILOT", play="pilot")
    person = finish(Visitor(study, "play", query=f"{link}old"))
    study = recruited_by(recruiter % "MAIN")
    for browser in person.client, None:
        assert way_back(Visitor(study, "play", browser, f"{link}old")) == pilots_exit
        anew = Visitor(study, "play", browser, f"{link}new")
        assert (anew.page, way_back(anew)) == ("refused", no_place)
        assert "Please return" in anew.text
    assert Participant.objects.count() == 1


@pytest.mark.parametrize(
    ("recruiter", "link"),
    [
        (PANEL % "", "?who=ann"),
        (f"{{type: connect, redirect: '{SITE}/project/A1/complete'}}", "?participantId=ann"),
        ("{type: prolific, codes: {completed: DONE}}", "?PROLIFIC_PID=ann"),
    ],
)
def test_an_id_alone_no_longer_leads_to_the_pilots_completion(recruiter, link):
    study = recruited_by(recruiter, play="pilot")
    person = finish(Visitor(study, "play", query=link))
    completion = way_back(person)
    assert Visitor(study, "play", person.client, link).page == "ended"
    set_state(study, "play", "open")
    for browser in person.client, None:
        again = Visitor(study, "play", browser, link)
        assert again.page == "refused"
        assert completion not in [each["href"] for each in again.soup.select("main a")]
    assert way_back(person.reload()) == completion


def test_the_screened_out_are_refused_too_but_those_under_way_go_on():
    paid_exit = ", redirect_screened_out: 'https://panel.example/out'"
    study = recruited_by(PANEL % paid_exit, SCREENING, play="pilot")
    out = Visitor(study, "play", query="?who=ann").consent().submit(**{"q-gaming": "No"})
    Visitor(study, "play", query="?who=bob").consent()
    set_state(study, "play", "open")
    assert Visitor(study, "play", out.client, "?who=ann").page == "refused"
    assert Visitor(study, "play", query="?who=bob").page == "questionnaire"


def test_a_one_use_link_of_the_pilot_still_leads_to_its_ending():
    study = recruited_by("{type: one-use}", play="pilot")
    study.phases.get(kind="play").tickets.create(name="t1")
    person = finish(Visitor(study, "play", query="?ticket=t1"))
    set_state(study, "play", "open")
    assert "Well played." in Visitor(study, "play", person.client, "?ticket=t1").text
