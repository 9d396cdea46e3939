from typing import get_args

import pytest
from bs4 import BeautifulSoup
from django.conf import settings
from django.test import Client

from studies.checklist import checklist
from studies.design.fields import TypedNumber
from studies.design.parsing import StudyError, parse_design
from studies.design.translations import Language
from studies.findings.methods import languages
from studies.languages.editing import box_name
from studies.languages.wording import words_in
from studies.models import Allocation, Answer, Judgment, Participant, Study
from studies.notes.speech.recogniser import language_spoken_by
from tests.support.studies import Visitor, edited, exported, make_study, with_clips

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


ELEVEN = ("consent:", f"languages: [{', '.join(get_args(Language))}]\nconsent:")


@pytest.mark.parametrize("typed", ["pt-br", "pt-BR", "pt_BR", "PT_br"])
def test_brazilian_portuguese_may_be_typed_as_people_do(typed):
    text = f"languages: [en, {typed}]\ntranslations: [{{text: Yes, {typed}: Sim}}]\nconsent:"
    design = parse_design(edited(("consent:", text)).encode())
    assert design.languages == ["en", "pt-br"]
    # The four first languages are always stored, and the later ones only where they are given.
    [stored] = design.model_dump()["translations"]
    assert stored == dict.fromkeys(("en", "de", "es", "zh_hans")) | {"text": "Yes", "pt_br": "Sim"}


def test_a_regional_preference_gets_the_nearest_language():
    study = make_study(ELEVEN)
    nearest = {"pt": "pt-br", "pt-PT": "pt-br", "fr-CA": "fr", "nl,ko-KR;q=0.5": "ko", "uk": "en"}
    for preferred, shown in nearest.items():
        for path in "/s/small/play/", "/no-such-page/":
            assert f'<html lang="{shown}">' in browser(preferred).get(path).text
    page = Visitor(study, "play", browser("ja"), "?lang=pt_BR").soup
    assert (page.html["lang"], len(page.select(".languages a"))) == ("pt-br", 10)


def test_a_long_study_is_translated_into_ten_languages(admin_client):
    options = ", ".join(f"Option {number}" for number in range(20))
    questions = "".join(
        f"        - {{id: {x}, type: choice, text: {x}, options: [{options.replace('O', x)}]}}\n"
        for x in "abcdef"
    )
    make_study(ELEVEN, ("    - type: ins", questions + "    - type: ins"))
    assert len(missing()) == 1

    def boxes(query):
        page = BeautifulSoup(admin_client.get(CONSOLE + query).text, "html.parser")
        return [box["name"] for box in page.select("textarea")]

    everything = dict.fromkeys(boxes(""), "…")
    assert admin_client.post(CONSOLE, everything | {"version": 1}).status_code == 302
    polish = boxes("?language=pl")
    assert len(polish) > 120 and all(name.startswith("pl-") for name in polish)
    admin_client.post(CONSOLE + "?language=pl", dict.fromkeys(polish, "Tak") | {"version": 2})
    first = Study.objects.get().design.translations[0]
    assert (first.pl, first.pt_br) == ("Tak", "…")


def test_the_methods_name_the_languages_that_people_used():
    study = make_study(ELEVEN)

    def methods():
        return " ".join(languages.sentences(study, "play", "player"))

    Visitor(study, "play", browser("ko")).consent()
    Participant.objects.update(simulated=True)
    assert methods() == ""
    Visitor(study, "play").consent()
    assert methods() == "Players took part in English, by their own choice or their browser's."
    for language in "pt", "ja", "ja":
        Visitor(study, "play", browser(language)).consent()
    assert "in Brazilian Portuguese, English and Japanese, by" in methods()
    assert "own texts in Brazilian Portuguese and Japanese, such" in methods()
    assert "machine-translated" in methods()


@pytest.mark.parametrize(
    ("offered", "setting", "expected"),
    [
        ("en, pt-br", "en", "pt"),
        ("zh-hans", "", "zh"),
        ("en", "", None),
        ("en", "nl_BE", "nl"),
    ],
)
def test_the_recogniser_is_told_the_speakers_language(settings, offered, setting, expected):
    settings.SPEECH_LANGUAGE = setting
    study = make_study(("consent:", f"languages: [{offered}]\nconsent:"))
    speaker = Visitor(study, "play", browser("pt")).consent().participant
    assert language_spoken_by(speaker) == expected


def test_a_number_may_be_typed_with_an_input_method():
    full_width = "".join(chr(ord(each) + 0xFEE0) for each in "-12.5")
    assert TypedNumber().clean(full_width) == -12.5


def test_words_are_counted_without_spaces_too():
    assert (words_in("We store keys."), words_in("キーと回答を保存する")) == (3, 5)
