"""No text overflows, is cut off or is broken within a word, 320 pixels wide, in any language."""

import json
from dataclasses import replace
from pathlib import Path

import pytest
from django.test.signals import template_rendered

from lookalike.locale import catalogues
from scavenge import art, tutorial
from scavenge.challenges import CHALLENGES
from scavenge.looks import looks_of
from scavenge.rules import ADVANTAGES
from tests.browser.small_phone.pages import LANGUAGES, make_studies, pages_in
from tests.conftest import missing
from tests.support.game import phone
from tests.support.site import ROOT

HERE = Path(__file__).parent
WIDTH, HEIGHT = 320, 568
BLANK = '<svg xmlns="http://www.w3.org/2000/svg" width="1" height="1"/>'
NOT_FOR_PARTICIPANTS = "console", "django", "export", "report"


def participants_templates():
    paths = (path.relative_to(ROOT / "templates") for path in ROOT.glob("templates/**/*.html"))
    return {path.as_posix() for path in paths if path.parts[0] not in NOT_FOR_PARTICIPANTS}


def marked_by_script():
    """A plural stands for its first form."""
    scripts = ROOT / "static/js"
    found = {
        path.relative_to(scripts).as_posix(): [
            text if isinstance(text, str) else text[0] for text, _ in catalogues.marked_in(path)
        ]
        for path in scripts.rglob("*.js")
    }
    return {script: texts for script, texts in found.items() if texts}


def games():
    setups = {each.goal: each.setup(0, 1) for each in reversed(CHALLENGES.values())}
    # The largest squad, with the longest briefing.
    rules = replace(setups["defend"].rules, defenders=6, **dict.fromkeys(ADVANTAGES, 1))
    setups["defend"] = replace(setups["defend"], rules=rules)
    found = {"tutorial": tutorial.for_browser("together")} | {
        goal: {"setup": setup.for_browser(), "art": art.for_browser(setup.level, looks_of(setup))}
        for goal, setup in setups.items()
    }
    # The stylesheet gives each picture its size, and the real ones take seconds to read.
    for game in found.values():
        blanks = {"scenery": BLANK, "sprites": dict.fromkeys(game["art"]["sprites"], BLANK)}
        game["art"] = game["art"] | blanks
    return found


@pytest.fixture
def rendered():
    names = set()

    def note(template, **_):
        names.add(template.name)

    template_rendered.connect(note)
    yield names
    template_rendered.disconnect(note)


@pytest.fixture
def tab(live_server, new_page):
    url = live_server.url.replace("localhost", "127.0.0.1") + "/nowhere/"
    tab = new_page(url, reduced_motion="reduce", **phone(WIDTH, HEIGHT))
    for script in "measure.js", "scenes.js":
        tab.evaluate(f"() => {{ {(HERE / script).read_text(encoding='utf-8')} }}")
    if not tab.evaluate("measure.hasFonts()"):
        missing("install a Chinese, Japanese and Korean font (Debian: fonts-wqy-microhei)")
    return tab


def call(tab, function, **arguments):
    # As one string, which Playwright carries much faster than a nested value.
    return tab.evaluate(f"text => scenes.{function}(JSON.parse(text))", json.dumps(arguments))


def test_every_text_fits_in_every_language(tab, rendered):
    studies, marked, faults = make_studies(), marked_by_script(), []
    call(tab, "prepare", marked=marked, games=games())
    for language in LANGUAGES:
        pages = pages_in(language, *studies)
        faults += call(tab, "inspect", language=language, pages=pages, width=WIDTH)
    assert not faults, "\n".join(faults)
    assert participants_templates() - rendered == set(), "show these in pages.py"
    assert marked.keys() - tab.evaluate("[...scenes.scriptsShown]") == set(), "add to scenes.js"

    # The plural rule reached the scripts, under the page's content security policy.
    forms = "[0, 1, 2, 5, 21, 22].map(django.pluralidx).join('')"
    for language, expected in ("pl", "201221"), ("ru", "201201"):
        call(tab, "inspect", language=language, pages={}, width=WIDTH)
        assert tab.evaluate(forms) == expected

    # Each kind of fault is seen.
    word = "Donaudampfschifffahrtsgesellschaftskapitän"
    planted = {
        "scrolls sideways": f"<p>{word}</p>",
        "breaks": f"<p class=sheet>{word}</p>",
        "leaves div.game-use": f"<div class=game-use>{word[:12]}</div>",
        "leaves div.game-hud": f"<div class=game-hud>{'Hi<br>' * 9}</div>",
        "is pushed out": f"<div class=game-hud>{word}<button>+</button></div>",
        "is cut off": f"<input placeholder={word}>",
    }
    styles = "".join(f"<link rel=stylesheet href=css/{name}.css>" for name in ("base", "game"))
    for fault, html in planted.items():
        found = call(tab, "inspect", language="en", pages={"": styles + html}, width=WIDTH)
        assert fault in " ".join(found)
