"""A type of trial is one module and its template, which nothing else names."""

import io
import json
import random
import sys
from copy import deepcopy
from pathlib import Path
from zipfile import ZipFile

import frictionless
import pytest
from django.apps import apps

from studies.design.judging import TRIAL_TYPES
from studies.design.parsing import StudyError
from studies.design.schema import Design
from studies.ethics.erasure import erase
from studies.ethics.own_data import own_data_response
from studies.export.codebook import codebook
from studies.export.package import write_package
from studies.export.scope import Scope
from studies.export.tables import builders
from studies.findings.cached_results import current
from studies.findings.judgments import JUDGMENTS
from studies.judging import trials
from studies.models import Participant, Showing
from studies.rehearsal.answers import fill
from tests import support
from tests.support.editor import errors, save, small, soup
from tests.support.studies import Visitor, exported, make_study, with_clips

pytestmark = pytest.mark.django_db

TOY = Path(*support.__path__, "toy_trial")
BETTING = "trials: 1", "trials: 1\n      trial: bet\n      coins: 4"


@pytest.fixture(autouse=True)
def dropped_in(monkeypatch, settings):
    monkeypatch.setattr(trials, "__path__", [*trials.__path__, str(TOY)])
    templates = deepcopy(settings.TEMPLATES)
    templates[0]["DIRS"].append(TOY)
    settings.TEMPLATES = templates
    apps.get_app_config("studies").ready()
    codebook.cache_clear(), builders.cache_clear()
    yield
    del TRIAL_TYPES["bet"], sys.modules[f"{trials.__name__}.bet"]
    codebook.cache_clear(), builders.cache_clear()


def test_a_judge_goes_through_it_to_the_export_and_the_methods(tmp_path):
    study = with_clips(BETTING)
    judge = Visitor(study, "judge").consent()
    assert "bet up to 4 coins" in judge.text and not judge.soup.select("[name=rating0]")
    assert "less than or equal to 4" in judge.watch().submit(stake=5).text
    assert judge.submit(stake=3).page == "debrief"
    script = Visitor(study, "judge").consent().watch()
    assert script.send(fill(script.soup.main, {}, random.Random())).page == "debrief"

    tables = exported(study)
    assert [row["stake"] for row in tables["bets"]] == ["3", "0"] and not tables["ratings"]
    assert (
        tables["bets"][0]["source"] == judge.participant.trials.get().showings.get().member.source
    )
    write_package(Scope(study), package := io.BytesIO())
    ZipFile(package).extractall(tmp_path)
    assert frictionless.validate(tmp_path / "datapackage.json").valid
    assert "The coins that were bet on a human." in (tmp_path / "codebook.md").read_text()
    assert "coins: 4" in (tmp_path / "study.yaml").read_text()
    text = current(study, JUDGMENTS)["methods"]
    assert "2 judges bet up to 4 coins that a human played a clip." in text
    assert "rated" not in text and "rating" not in text

    own = ZipFile(io.BytesIO(own_data_response(judge.participant).content)).read("my-data.json")
    assert [each["answer"] for each in json.loads(own)["viewings"]] == [{"stake": 3}]
    erase(Participant.objects.get(pk=judge.participant.pk))
    assert [showing.answer for showing in Showing.objects.all()] == [{"stake": 0}]


@pytest.mark.parametrize(
    ("lines", "problem"),
    [
        ("trial: bet\n      coins: 3", r"line 28: judge.steps\[1\].coins: expected an even number"),
        ("trial: bet\n      coin: 4", "did you mean 'coins'"),
        ("coins: 4", "coins: no such field"),
        ("trial: bed", "trial: expected one of annotation, bet, lineup, pair, single, not 'bed'"),
        ("trial: bet\n      questions: [{id: a, type: text, text: A}]", "this has neither"),
    ],
)
def test_a_study_file_is_checked_by_it(lines, problem):
    with pytest.raises(StudyError, match=problem):
        make_study(("trials: 1", lines))


def test_a_stored_design_opens_whole_once_it_is_gone(monkeypatch):
    stored = make_study(BETTING).version.content
    with monkeypatch.context() as patch:
        patch.delitem(TRIAL_TYPES, "bet")
        assert Design.model_validate(stored).model_dump(mode="json", exclude_none=True) == stored


def test_the_editor_offers_it_with_its_fields_and_its_preview(admin_client):
    before, step = make_study(play=None).version.content, "judge/steps/1/"
    assert save(admin_client, step, {"trial": "bet"}).select_one("[name=coins]")["value"] == "10"
    assert "an even number" in errors(save(admin_client, step, {"coins": 7}))["coins"]
    page = save(admin_client, step, {"coins": 6})
    preview = soup(admin_client.get(page.select_one("[href*='/preview/judge/1']")["href"]))
    assert preview.select_one("[name=stake]")["max"] == "6"
    assert not save(admin_client, step, {"trial": "single"}).select("[name=coins]")
    assert json.dumps(small().version.content) == json.dumps(before)
