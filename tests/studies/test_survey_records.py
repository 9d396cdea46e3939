"""What researchers get of an outside questionnaire."""

import json
import re

import pytest
from django.template.loader import render_to_string

from studies.checklist import checklist
from studies.design.parsing import parse_design
from studies.design.sharing import shared_design
from studies.ethics.erasure import erase
from studies.export.codebook import codebook
from studies.export.scope import Scope
from studies.export.sharing import shared_rows
from studies.export.tables import builders
from studies.findings.methods.surveys import sentences
from studies.findings.review.amendments import MOVED, changes
from studies.findings.review.materials import materials_of
from studies.models.surveys import Handover
from tests.support.recruiting import in_play, page_of, words
from tests.support.studies import Visitor, edited
from tests.support.surveys import ADDRESS, FIRST, come_back, leave, return_address, surveying

PAGE = "/console/studies/small/phases/play/surveys/"


def test_the_console_the_export_and_the_methods_agree_on_who_came_back(admin_client):
    study = surveying()
    back, rowless, stuck, gone = people = [Visitor(study, "play").consent() for _ in range(4)]
    keys = [leave(each)["Location"].partition("key=")[2] for each in people]
    come_back(back), come_back(rowless), stuck.submit(skip="yes")
    erase(gone.participant)

    table = builders()["surveys"](Scope(study))
    assert list(table["survey_key"]) == keys[:3]
    assert list(table["outcome"]) == ["redirect", "redirect", "skipped"]
    assert shared_rows(codebook()["surveys"], table, study.mask)["survey_key"].isna().all()
    assert list(sentences(study, "play", "player")) == [
        "Of 3 players who opened a questionnaire on survey.example, 2 came back with the code from "
        "its end, and 1 went on without it. Its answers are not part of these data."
    ]

    pasted = f'Title\nid;key\n1;"{keys[0].lower()}"\n\n2\t{keys[3]}\r\nPREVIEW\n{keys[0]},{keys[0]}'
    page = page_of(admin_client.post(PAGE, {"step": "survey", "keys": pasted}))
    assert page.select_one("#back-survey")["value"].endswith(return_address(back))
    assert page.select_one("#unknown-survey").text.split() == [keys[3]]
    assert f"have no row: {keys[1]} ." in words(page)
    assert f"more than one row: {keys[0]}." in words(page)
    assert "no key in that" in admin_client.post(PAGE, {"step": "survey", "keys": "x"}).text
    overview = words(page_of(admin_client.get("/console/studies/small/")))
    assert "1 went on without it" in overview
    assert "1 withdrew, and may have answers there" in overview

    found = admin_client.get("/console/studies/small/participants/", {"who": keys[1].lower()})
    assert list(found.context["page"]) == [rowless.participant]
    erasing = f"/console/studies/small/participants/{rowless.participant.pk}/erase/"
    assert keys[1] in admin_client.post(erasing, follow=True).text


def test_the_checklist_asks_for_a_trip_in_the_pilot(db):
    study = surveying(
        in_play("minutes: 5"), address="http://survey.example/?c={condition}", play="pilot"
    )

    def doubts():
        items = checklist(study.phases.get(kind="play"))
        return " ".join(next(each.problems for each in items if "Outside" in each.name))

    assert re.search("nobody has come back.*unencrypted.*no conditions.*10 minutes", doubts())
    visitor = Visitor(study, "play").consent()
    leave(visitor), come_back(visitor)
    assert "nobody has come back" not in doubts()


def test_what_is_published_names_the_site_but_not_the_questionnaire(db):
    other = "addresses: [{language: de, address: 'https://survey.example/?q=SV_2'}]"
    study = surveying(more=f"text: 'Or go to {ADDRESS}?x=1 or survey.example/?q=SV_2', {other}")
    shared = json.dumps(shared_design(study.design, study.mask))
    assert "SV_" not in shared
    assert parse_design(shared.encode()).play.surveys[0].address == "https://survey.example"
    context = {"study": study, "materials": materials_of(study)}
    materials = render_to_string("report/parts/materials.html", context)
    assert "a questionnaire at https://survey.example. Lookalike has no record" in materials
    assert "SV_" not in materials


def test_a_copy_is_warned_that_its_questionnaire_leads_back_to_the_original(admin_client):
    surveying(play=None)
    named = {"slug": "copy", "title": "A copy"}
    copied = admin_client.post("/console/studies/small/duplicate/", named, follow=True)
    assert "still leads back to the other study" in copied.text


def test_the_report_records_a_change_of_address(db):
    study = surveying()
    step = f"    - {{type: survey, address: '{ADDRESS}2'}}\n"
    assert MOVED in changes(
        study, study.design, parse_design(edited((FIRST, step + FIRST)).encode())
    )


@pytest.mark.parametrize("returns_by", ["redirect", "code"])
def test_a_preview_links_to_the_questionnaire_and_stores_nothing(admin_client, returns_by):
    surveying(more=f"returns_by: {returns_by}", play=None)
    page = page_of(admin_client.get("/console/studies/small/design/preview/play/1/?lang=en"))
    assert page.select_one("#survey")["href"] == f"{ADDRESS}?key=PREVIEW"
    assert not Handover.objects.exists()
