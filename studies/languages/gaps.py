"""Telling a researcher which texts participants would get untranslated."""

from django.utils.text import Truncator, get_text_list

from studies.design.schema import Design
from studies.design.translations import names_of
from studies.languages.wording import texts_of, untranslated, wording_of
from studies.models import Study

MOST_NAMED = 10


def gaps(design: Design) -> list[str]:
    """A sentence for each group of languages that lack the same texts."""
    return _sentences(design, untranslated(design))


def grouped(lacking: dict[str, list[str]]) -> list[tuple[list[str], list[str]]]:
    """The names of the languages that lack the same texts, with those texts."""
    groups: dict[tuple[str, ...], list[str]] = {}
    for language, texts in lacking.items():
        groups.setdefault(tuple(texts), []).append(language)
    return [(names_of(languages), list(texts)) for texts, languages in groups.items()]


def lost_translations(study: Study) -> list[str]:
    """The same, for what the latest version has left untranslated by rewording it."""
    designs = [version.design for version in study.versions.order_by("-number")[:2]]
    new, old = designs[0], designs[-1]
    before, kept = untranslated(old), set(texts_of(new))
    lacking = {}
    for language, texts in untranslated(new).items():
        had, has = wording_of(old, language), wording_of(new, language)
        lost = any(text in had and not (text in kept and text in has) for text in texts_of(old))
        if lost and (fresh := [text for text in texts if text not in before.get(language, [])]):
            lacking[language] = fresh
    return _sentences(new, lacking)


def _sentences(design: Design, lacking: dict[str, list[str]]) -> list[str]:
    return [_sentence(design, languages, texts) for languages, texts in grouped(lacking)]


def _sentence(design: Design, languages: list[str], texts: list[str]) -> str:
    known = {design.title: "the title", design.consent.text: "the consent text"}
    names = [known.get(text, f"“{Truncator(text).chars(60)}”") for text in texts[:MOST_NAMED]]
    if len(texts) > MOST_NAMED:
        names.append(f"{len(texts) - MOST_NAMED} more")
    first = names_of(design.languages)[0]
    verb, theirs = ("have", "one of them") if languages[1:] else ("has", languages[0])
    return (
        f"{get_text_list([*languages], 'and')} {verb} no translation of "
        f"{get_text_list([*names], 'and')}. "
        f"New participants who choose {theirs} get {'these' if texts[1:] else 'this'} in {first}."
    )
