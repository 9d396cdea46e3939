"""CloudResearch Connect as a recruiter."""

import json

import pytest

from studies.design.recruiters.connect import Connect
from studies.design.sharing import shared_design
from studies.export.scope import Scope
from studies.export.tables.people import participants
from studies.models import Participant
from tests.support.recruiting import PAGE, SCREENING, listed, page_of, recruited_by, way_back
from tests.support.studies import Visitor

SITE = "https://connect.cloudresearch.com/participant"
DONE, OUT = f"{SITE}/project/A1B2C3D4E5/complete", f"{SITE}/project/F6/branch?id=7"
CONNECT = f"{{type: connect, redirect: '{DONE}', redirect_screened_out: '{OUT}'}}"


def arrive(study, name, assignment="A1"):
    query = f"?participantId={name}&assignmentId={assignment}&projectId=P1"
    return Visitor(study, "play", query=query)


def test_each_ending_has_its_exit_and_only_finishers_are_listed(admin_client):
    study = recruited_by(CONNECT, SCREENING, ("Well played.", f"Use a1b2c3d4e5, or {OUT}"))
    finisher = arrive(study, "AB12").consent()
    Participant.objects.update(position=3)
    assert way_back(finisher.reload()) == DONE
    assert "Your completion code: A1B2C3D4E5" in finisher.text

    screened = arrive(study, "CD34").consent().submit(**{"q-gaming": "No"})
    assert way_back(screened) == OUT
    assert "return this project" not in screened.text
    declined = arrive(study, "EF56").submit(decline="")
    assert way_back(declined) == f"{SITE}/dashboard"
    assert "return this project" in declined.text
    assert arrive(study, "AB12", "another").page == "refused"

    page = page_of(admin_client.get(PAGE))
    assert page.select_one("#link")["value"].endswith("/s/small/play/")
    assert listed(page, "approve") == ["AB12"]
    assert set(participants(Scope(study))["recruiter"]) == {"connect"}
    assert "Use [code], or [code]" in json.dumps(shared_design(study.design, study.mask))
    assert not study.design.play.for_another_study().recruiter.redirects


def test_without_an_exit_the_screened_out_are_asked_to_return(db):
    study = recruited_by(f"{{type: connect, redirect: '{DONE}'}}", SCREENING)
    screened = arrive(study, "CD34").consent().submit(**{"q-gaming": "No"})
    assert way_back(screened) == f"{SITE}/dashboard"
    assert "return this project" in screened.text
    phase = study.design.play
    assert "have no exit" in next(phase.recruiter.doubts(phase.steps[:1]))


@pytest.mark.parametrize(
    ("fields", "said"),
    [
        ({}, "is missing"),
        ({"redirect": DONE, "redirect_screened_out": f"{DONE}/"}, "would claim pay"),
        ({"redirect": "https://panel.example/done"}, "leads to panel.example"),
    ],
)
def test_the_checklist_finds_a_wrong_address(fields, said):
    recruiter = Connect(type="connect", **fields)
    [found] = [*recruiter.problems(), *recruiter.doubts([])]
    assert said in found


def test_the_editor_says_what_connect_needs(admin_client):
    recruited_by(CONNECT, play=None)
    page = page_of(admin_client.get("/console/studies/small/design/play/"))
    hints = json.loads(page.select_one("#recruiter-boxes").text)["hints"]
    for name, said in ("redirect", "redirect URL"), ("redirect_screened_out", "partial payment"):
        shown = page.select_one(f"[data-name='recruiter.{name}'] .quiet").text
        assert said in shown
        assert shown == hints["connect"][name]
        assert "{id}" not in shown
        assert "{id}" in hints["parameter"][name]
