"""The sample study, as a newcomer meets it."""

import pytest
from django.conf import settings
from django.test import Client

from lookalike.demo import sample
from lookalike.demo.own_game import design_for
from lookalike.demo.sample import LIVE_STUDY_FILE, STUDY_FILE, prepare_demo
from lookalike.management.commands.demo import Command
from replays.games import registry
from replays.models import Run
from studies.design.parsing import StudyError, parse_design
from studies.languages.wording import texts_of, untranslated
from tests.support import corridor
from tests.support.environments import TOY
from tests.support.studies import Visitor, make_study

pytestmark = pytest.mark.django_db


@pytest.fixture
def demo():
    return make_study(text=STUDY_FILE.read_text(encoding="utf-8"))


def test_the_tutorial_is_all_that_stands_between_consent_and_the_round(demo):
    player = Visitor(demo, "play").consent()
    assert (player.page, player.participant.rounds.count()) == ("tutorial", 0)
    assert player.submit().page == "play"


def test_every_text_comes_in_every_language_and_no_translation_is_left_over():
    designs = [parse_design(file.read_bytes()) for file in (STUDY_FILE, LIVE_STUDY_FILE)]
    with corridor.added():
        for design in [*designs, design_for(registry.add("corridor"))]:
            assert design.languages == [code for code, _ in settings.LANGUAGES]
            assert untranslated(design) == {}
            assert {entry.text for entry in design.translations} <= set(texts_of(design))


def test_a_spanish_browser_gets_the_consent_in_spanish(demo):
    visitor = Visitor(demo, "play", Client(headers={"Accept-Language": "es-MX"}))
    assert "Esta es una demostración" in visitor.text


def test_the_controls_are_left_to_the_game_which_knows_the_device():
    texts = " ".join(texts_of(parse_design(STUDY_FILE.read_bytes()))).lower()
    assert [word for word in ("arrow", "keys", "space", "press") if word in texts] == []


def test_the_home_page_offers_the_demo_in_the_browsers_language(demo, client):
    assert "Wer spielt hier?" in client.get("/", headers={"Accept-Language": "de"}).text


@pytest.mark.parametrize("changes", [[], [("    - type: tutorial\n", "")]])
def test_the_demo_of_an_earlier_release_is_kept_and_called_so(changes):
    study = make_study(*changes, text=STUDY_FILE.read_text(encoding="utf-8"))
    assert ("An earlier release" in Command().prepare("")) == bool(changes)
    assert study.versions.count() == 1


@pytest.mark.usefixtures("own_storage")
def test_a_demo_on_another_game_replaces_only_one_that_no_person_has_joined(monkeypatch):
    monkeypatch.setattr(sample, "PLAYERS", 3)
    monkeypatch.setattr(sample, "JUDGES", 1)
    with corridor.added():
        first = prepare_demo(design_for(registry.add("corridor")))
        study = prepare_demo(walking := design_for(registry.add(f"{TOY}:Walking")))
        assert (study.slug, study.design.game.name) == ("own-game", "walking") and study != first
        assert study.sets.kept().count() == 3 and not Run.objects.filter(simulated=False)
        Visitor(study, "play").consent()
        assert prepare_demo(walking) == study
        with pytest.raises(StudyError, match="People have taken part in the demo on walking"):
            prepare_demo(design_for(registry.add("corridor")))
