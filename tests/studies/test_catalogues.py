"""Lookalike's own words, in each language."""

import gettext
import re

import pytest
from django.conf import settings
from django.template.loader import render_to_string
from django.utils import translation

from lookalike.locale import catalogues

LOCALES = [translation.to_locale(code) for code, _ in settings.LANGUAGES if code != "en"]

# The numbers that take each form, by Unicode's plural rules.
ONE_AND_OTHER = [[1], [0, 2, 5, 21]]
NO_PLURAL = [[0, 1, 2, 5]]
FORMS = {
    **dict.fromkeys(("de", "es", "it"), ONE_AND_OTHER),
    **dict.fromkeys(("fr", "pt_BR"), ([0, 1], [2, 5, 21])),
    **dict.fromkeys(("ja", "ko", "zh_Hans"), NO_PLURAL),
    "pl": [[1], [2, 4, 22, 102], [0, 5, 11, 12, 21, 112]],
    "ru": [[1, 21, 101], [2, 4, 22], [0, 5, 11, 12, 111]],
}


def holes(text):
    return sorted(re.findall(r"%\(\w+\)s|%%|</?\w+>", text))


def forms(text):
    return [text] if isinstance(text, str) else list(text)


@pytest.fixture(scope="module", params=catalogues.SOURCES)
def domain(request):
    return request.param, catalogues.marked(request.param)


@pytest.mark.parametrize("locale", LOCALES)
def test_every_marked_text_is_translated_and_compiled(domain, locale):
    name, marked = domain
    assert len(marked) > 100
    path = catalogues.HERE / locale / "LC_MESSAGES" / f"{name}.po"
    assert "Machine-translated" in path.read_text(encoding="utf-8")
    said = {(m.id, m.context): forms(m.string) for m in catalogues.read(path) if m.id}
    assert [each for each in marked if not all(said.get(each, [""]))] == []
    with path.with_suffix(".mo").open("rb") as file:
        compiled = gettext.GNUTranslations(file)
    for (text, context), wordings in said.items():
        original = forms(text)[-1]
        for wording in wordings:
            assert holes(wording) == holes(original)
            if name == "django" and holes(original):
                # Python, unlike the scripts, stumbles over a stray %.
                assert wording.count("%") == original.count("%")
        if isinstance(text, str):
            found = compiled.pgettext(context, text) if context else compiled.gettext(text)
            assert [found] == wordings, "run `make translations`"
        else:
            found = [{compiled.ngettext(*text, n) for n in numbers} for numbers in FORMS[locale]]
            # Some rules have one more form, for millions.
            assert [found[0], found[-1]] == [{wordings[0]}, {wordings[-1]}], text
            assert all(len(each) == 1 and each <= set(wordings) for each in found), text


def test_a_number_before_a_unit_is_marked_as_a_plural(domain):
    counted = re.compile(r"%\(\w+\)s (second|minute|hour|day|year|answer|partner|target|clip)s?\b")
    assert [text for text, _ in domain[1] if isinstance(text, str) and counted.search(text)] == []


@pytest.mark.parametrize(
    ("language", "expected"),
    [
        ("en", ["1 minute", "2 minutes", "21 minutes"]),
        ("fr", ["1 minute", "2 minutes"]),
        ("pl", ["1 minuta", "2 minuty", "5 minut", "12 minut", "21 minut", "22 minuty"]),
        ("ru", ["1 минута", "2 минуты", "5 минут", "11 минут", "21 минута", "22 минуты"]),
    ],
)
def test_a_page_says_a_number_in_its_right_form(language, expected):
    for words in expected:
        terms = {"text": "", "minutes": int(words.split()[0])}
        with translation.override(language):
            page = render_to_string("participant/terms.html", {"terms": terms, "study": None})
        assert f" {words}." in " ".join(page.split())
