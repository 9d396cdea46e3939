from typing import get_args

import pytest
from bs4 import BeautifulSoup
from django.conf import settings
from django.test import Client

from studies.checklist import checklist
from studies.design.parsing import StudyError
from studies.design.translations import Language
from studies.languages.editing import box_name
from studies.models import Allocation, Answer, Judgment, Participant, Study
from tests.support.studies import Visitor, exported, make_study, with_clips

pytestmark = pytest.mark.django_db

TRANSLATED = (
    "consent:",
    """\
languages: [EN, de, zh-Hans]
translations:
  - {text: We store your keys and answers., de: Wir speichern Tasten., zh-hans: 我们保存按键。}
  - {text: "Do you play?", de: "Spielen Sie?"}
  - {text: Yes, de: Ja}
consent:""",
)
CONSOLE = "/console/studies/small/translations/"


def browser(languages):
    return Client(headers={"Accept-Language": languages})


def test_a_study_may_name_just_the_languages_of_the_site():
    assert list(get_args(Language)) == list(dict(settings.LANGUAGES))
    with pytest.raises(StudyError, match="line 3: languages"):
        make_study(("consent:", "languages: [en, nl]\nconsent:"))


def test_a_study_in_english_alone_ignores_the_browser():
    visitor = Visitor(make_study(), "play", browser("de"), "?lang=de")
    assert "Before you begin" in visitor.text
    assert not visitor.soup.select("nav, script[src*=words]")
    assert "A few questions" in visitor.consent().text
    assert not Allocation.objects.exists()


@pytest.mark.parametrize(
    ("preferred", "shown"),
    [("de-AT,en;q=0.5", "de"), ("es,zh-CN;q=0.8", "zh-hans"), ("es,de;q=0", "en"), ("?;;", "en")],
)
def test_the_browser_picks_among_the_languages_of_the_study(preferred, shown):
    assert Visitor(make_study(TRANSLATED), "play", browser(preferred)).soup.html["lang"] == shown


def test_the_switch_keeps_the_recruiters_parameters_and_stores_nothing():
    study = make_study(TRANSLATED)
    visitor = Visitor(study, "play", query="?PROLIFIC_PID=p1&SESSION_ID=s1")
    link = visitor.soup.select_one("a[hreflang=de]")["href"]
    assert link == "?PROLIFIC_PID=p1&SESSION_ID=s1&lang=de"
    Visitor(study, "play", visitor.client, link)
    assert "Wir speichern Tasten." in Visitor(study, "play", visitor.client).text
    assert not Participant.objects.exists()
    # This tab still shows the English text, so that is what is agreed to.
    assert visitor.consent().participant.allocations.get().group == "en"


def test_answers_are_stored_in_the_first_language():
    study = make_study(TRANSLATED)
    visitor = Visitor(study, "play", browser("de")).consent()
    assert "Spielen Sie? Ja No" in visitor.text
    assert "Dieses Feld" in visitor.submit().text
    visitor.submit(**{"q-gaming": visitor.soup.select_one("[type=radio]")["value"]})
    assert Answer.objects.get().value == "Yes"
    assert "Anleitung Fetch things." in visitor.text
    assert any(
        {"language", "de"} <= set(row.values())
        for table in exported(study).values()
        for row in table
    )
    own_page = f"/my/{visitor.participant.secret}/"
    assert "Wir speichern Tasten." in browser("zh").get(own_page).text
    assert "Ihre Daten wurden gelöscht" in Client().post(own_page + "withdraw/").text


def test_every_part_of_a_question_is_reworded():
    questions = """\
        - {id: a, type: slider, text: One, left: Two, right: Two}
        - {id: b, type: choice, multiple: true, text: One, options: [Two, "3"]}
        - id: c
          type: scale
          text: One
          labels: [Two, "3"]
          items: [{id: x, text: Two}, {id: y, text: Two}]
      blocks: gaming
"""
    entries = (
        "translations:",
        "translations:\n  - {text: One, de: Eins}\n  - {text: Two, de: Zwei}",
    )
    study = make_study(TRANSLATED, entries, ("    - type: ins", questions + "    - type: ins"))
    text = Visitor(study, "play", browser("de")).consent().text
    assert (text.count("Eins"), text.count("Zwei")) == (3, 7)
    assert "Wie oft spielen Sie Videospiele? Fast nie" in text


def test_a_judge_gets_the_ready_rating_in_their_language():
    judge = Visitor(with_clips(TRANSLATED), "judge", browser("zh-CN")).consent()
    assert "是谁在玩" in judge.text
    assert judge.soup.select_one("[value='5']").parent.text.strip() == "肯定是人"
    judge.rate(5)
    assert Judgment.objects.get().rating == 5


def test_public_play_follows_the_browser_and_the_console_does_not(admin_client):
    page = browser("es-MX").get("/play/")
    assert "Los agentes" in page.text
    assert "Accept-Language" in page["Vary"]
    words = Client().get(BeautifulSoup(page.text, "html.parser").script["src"])
    assert "Tiempo restante" in words.text
    assert "public" in words["Cache-Control"]
    assert Client().get("/words/nl.js").status_code == 404
    assert 'lang="en"' in admin_client.get("/console/", headers={"Accept-Language": "de"}).text


def missing():
    items = checklist(Study.objects.get().phases.get(kind="play"))
    return next(item.problems for item in items if item.name == "Translations")


def test_an_owner_translates_an_open_study(admin_client):
    make_study(TRANSLATED)
    assert missing()[0].startswith("German lacks “A small study”, “No”, “Fetch things.”")
    typed = {box_name("No", "de"): "Nein\r\nnie", box_name("Yes", "de"): " "}
    assert admin_client.post(CONSOLE, typed | {"version": 1}).status_code == 302
    german = {each.text: each.de for each in Study.objects.get().design.translations}
    assert german["No"] == "Nein\nnie"
    assert "Yes" not in german
    assert german["Do you play?"] == "Spielen Sie?"
    assert "“No”" not in missing()[0]


def test_a_second_editor_is_told_and_loses_nothing(admin_client):
    make_study(TRANSLATED)
    yes, no = box_name("Yes", "de"), box_name("No", "de")
    admin_client.post(CONSOLE, {"version": 1, yes: "Jawohl", no: "Nö"})
    late = admin_client.post(CONSOLE, {"version": 1, yes: "Ja", no: "Nein"})
    assert (late.status_code, Study.objects.get().version.number) == (409, 2)
    boxes = BeautifulSoup(late.text, "html.parser").select("textarea")
    shown = {box["name"]: box.text.strip() for box in boxes}
    assert (shown[yes], shown[no]) == ("Jawohl", "Nein")
    assert "Saved now: Nö" in late.text


def test_error_pages_speak_the_browsers_language(monkeypatch):
    make_study()
    german = Client(
        headers={"Accept-Language": "de"}, enforce_csrf_checks=True, raise_request_exception=False
    )
    answers = [german.get("/s/smal/play/"), german.post("/s/small/play/")]
    monkeypatch.setattr("studies.flow.views.at_the_door", lambda *_: 1 / 0)
    answers.append(german.get("/s/small/play/"))
    assert [answer.status_code for answer in answers] == [404, 403, 500]
    assert all('<html lang="de">' in answer.text for answer in answers)
