"""A researcher who rewords a translated text is told, until it is translated again."""

import pytest
from bs4 import BeautifulSoup
from django.core.management import call_command

from studies.languages.editing import box_name
from studies.languages.wording import texts_of
from tests.support.editor import DESIGN, save, small, upload
from tests.support.studies import edited, make_study

pytestmark = pytest.mark.django_db

RUNNING = "/console/studies/small/"
TRANSLATED = (
    "consent:",
    """languages: [en, de, es]
translations:
  - {text: Fetch things., de: Holen Sie Dinge.}
  - {text: We store your keys and answers., de: Wir speichern., es: Guardamos.}
consent:""",
)
REWORDED = ("      text: Fetch things.", "      text: Fetch food.")
TOLD = "German has no translation of “Fetch food.”. New participants who choose German get this in"


def warnings(page):
    return [each.text for each in page.select(".notice.warning")]


def test_the_editor_names_the_texts_and_the_languages(admin_client):
    make_study(TRANSLATED)
    [both] = warnings(save(admin_client, "basics/", {"consent.text": "We keep it."}))
    assert "German and Spanish have no translation of the consent text." in both
    assert not warnings(save(admin_client, "basics/", {"contact": "lab@example.org"}))
    assert not warnings(save(admin_client, "play/steps/4/", {"text": "It never had one."}))


def test_an_import_names_them(admin_client):
    make_study(TRANSLATED)
    sent = {"file": upload(edited(TRANSLATED, REWORDED)), "version": 1}
    assert TOLD in admin_client.post(DESIGN + "import/", sent, follow=True).text


@pytest.mark.django_db(transaction=True)
def test_loadstudy_names_them(tmp_path, capsys):
    make_study(TRANSLATED)
    (path := tmp_path / "study.yaml").write_text(edited(TRANSLATED, REWORDED))
    call_command("loadstudy", path)
    assert TOLD in capsys.readouterr().err


def test_running_says_so_until_it_is_mended(admin_client):
    def notice():
        return BeautifulSoup(admin_client.get(RUNNING).text, "html.parser").find(id="untranslated")

    make_study(TRANSLATED)
    save(admin_client, "play/steps/2/", {"text": "Fetch food."})
    save(admin_client, "basics/", {"contact": "lab@example.org"})
    assert "“Fetch food.”" in notice().p.text
    texts = texts_of(small().design)
    typed = {box_name(text, language): "…" for text in texts for language in ("de", "es")}
    admin_client.post(RUNNING + "translations/", typed | {"version": 3})
    assert notice() is None


def test_translations_that_are_sent_twice_are_saved(admin_client):
    make_study(TRANSLATED)
    sent = {box_name("Well played.", "de"): "Gut.\r\nDanke. ", "version": 1}
    for _ in range(2):
        assert "are saved" in admin_client.post(RUNNING + "translations/", sent, follow=True).text
    assert small().version.number == 2


def test_what_was_typed_for_a_language_that_has_gone_is_shown(admin_client):
    make_study(TRANSLATED, play=None)
    make_study(play=None)
    sent = {box_name("Well played.", "de"): "Gut gespielt.", "version": 1}
    assert "Gut gespielt." in admin_client.post(RUNNING + "translations/", sent).text
