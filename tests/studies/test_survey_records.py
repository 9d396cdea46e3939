"""What researchers get of an outside questionnaire."""

import json
import re

import pytest
from django.template.loader import render_to_string
from django.utils import timezone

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
from studies.surveys.matching import match
from studies.surveys.tallies import current_tallies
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
        "Of 3 players who opened the questionnaire “survey” on survey.example, 2 came back with "
        "the code from its end, and 1 went on without it. Its answers are not part of these data."
    ]

    pasted = f'Title\nid;key\n1;"{keys[0].lower()}"\n\n2\t{keys[3]}\r\nPREVIEW\n{keys[0]},{keys[0]}'
    page = page_of(admin_client.post(PAGE, {"step": "survey", "keys": pasted}))
    assert page.select_one("#back-survey")["value"].endswith(return_address(back))
    assert page.select_one("#unknown-survey").text.split() == [keys[3]]
    assert f"have no row: {keys[1]} ." in words(page)
    assert f"more than one row: {keys[0]}." in words(page)
    assert "1 row has the key PREVIEW" in words(page)
    assert "no key in that" in admin_client.post(PAGE, {"step": "survey", "keys": "x"}).text
    overview = page_of(admin_client.get("/console/studies/small/"))
    assert "1 went on without it" in words(overview)
    assert "1 withdrew, and may have answers there" in words(overview)
    assert words(overview.select_one(f"a[href='{PAGE}']").parent) == "Outside questionnaires"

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

    assert re.search("nobody has come back.*unencrypted.*no conditions", doubts())
    assert "They take 10 minutes, but the whole phase is said to take 5." in doubts()
    script = Visitor(study, "play").consent(automated="true")
    leave(script), come_back(script)
    assert "nobody has come back" in doubts()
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


@pytest.mark.parametrize(
    ("state", "demo", "counted"),
    [("pilot", False, 1), ("open", False, 1), ("pilot", True, 1), ("open", True, 2)],
)
def test_scripts_count_only_in_an_open_demo(db, state, demo, counted):
    study = surveying(("consent:", f"demo: {demo}\nconsent:"), play=state)
    visitors = [Visitor(study, "play").consent(automated=each) for each in ("", "true")]
    keys = [leave(each)["Location"].partition("key=")[2] for each in visitors]
    phase = study.phases.get(kind="play")
    assert current_tallies(phase, timezone.now())[0].opened == counted
    assert match(phase, "survey", "\n".join(keys)).not_counted == keys[counted:]


def test_rows_from_a_preview_are_pointed_out(admin_client):
    phase = surveying().phases.get(kind="play")
    key = leave(Visitor(phase.study, "play").consent())["Location"].partition("key=")[2]
    pasted = f'1,"PREVIEW"\n2\tpreview\n3,I saw a preview of it\n4,preview,{key}'
    assert match(phase, "survey", pasted).previews == 2
    said = words(page_of(admin_client.post(PAGE, {"step": "survey", "keys": "PREVIEW"})))
    assert "1 row has the key PREVIEW" in said
    assert "no key in that" not in said


def test_each_languages_address_is_shown_by_its_name_and_with_its_own_scheme(admin_client):
    other = "addresses: [{language: pt-br, address: 'http://other.example/SV_2'}]"
    study = surveying(("consent:", "languages: [en, pt-br]\nconsent:"), more=other)
    shown = [words(each) for each in page_of(admin_client.get(PAGE)).select(".address")]
    assert shown == [
        f"English: {ADDRESS}?key=KEY",
        "Brazilian Portuguese: http://other.example/SV_2?key=KEY",
    ]
    context = {"study": study, "materials": materials_of(study)}
    materials = render_to_string("report/parts/materials.html", context)
    assert "offered in English, Brazilian Portuguese." in materials
    assert "or for Brazilian Portuguese at http://other.example." in materials
