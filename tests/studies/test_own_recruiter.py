"""A recruiter is one module, which is found by itself."""

import json
import sys

import pytest

from studies.checklist import checklist
from studies.design import recruiters
from studies.design.parsing import StudyError, parse_design
from studies.design.schema import Design
from tests.support.console import computed
from tests.support.editor import DESIGN, errors, save, small, soup
from tests.support.recruiting import PAGE, in_play, listed, page_of, recruited_by, way_back
from tests.support.studies import Visitor, edited, exported_table, make_study

pytestmark = pytest.mark.django_db

MODULE = """
from pydantic import Field

from studies.design.recruiters.base import Recruiter


class TownPanel(Recruiter):
    town: str = Field(title="Town", description="Whose residents are invited.")
    wave: int = Field(1, ge=1)

    label = "the Town Panel"
    id_parameter = "member"

    def problems(self):
        if self.wave > 3:
            yield "The Town Panel has only three waves."

    def way_back(self, outcome, name="", code=""):
        return f"https://panel.example/{outcome}?member={name}&code={code}"

    def in_export(self):
        return f"{self.type}, wave {self.wave}"

    def in_methods(self, people):
        return f"{people} were residents of {self.town}, from {self.label}."
"""


@pytest.fixture
def dropped_in(tmp_path, monkeypatch):
    (tmp_path / "town_panel.py").write_text(MODULE)
    monkeypatch.setattr(recruiters, "__path__", [*recruiters.__path__, str(tmp_path)])
    recruiters.recruiters.cache_clear()
    yield
    recruiters.recruiters.cache_clear()
    sys.modules.pop(f"{recruiters.__name__}.town_panel", None)


def design_with(recruiter):
    return parse_design(edited(in_play(f"recruiter: {recruiter}")).encode())


@pytest.mark.usefixtures("dropped_in")
def test_it_takes_someone_from_its_link_to_the_export_and_the_methods(admin_client):
    study = recruited_by("{type: town-panel, town: Ulm, wave: 4}", play=None)
    blocking = [item.problems for item in checklist(study.phases.get(kind="play")) if item.blocks]
    assert ["The Town Panel has only three waves."] in blocking

    study = recruited_by("{type: town-panel, town: Ulm, wave: 2}")
    link = page_of(admin_client.get(PAGE)).select_one("#link")["value"]
    assert link.endswith("?member=THEIR-ID")
    assert "lacks your participant id" in Visitor(study, "play").text
    declined = Visitor(study, "play", query="?member=m1").submit(decline="")
    assert way_back(declined) == "https://panel.example/no_consent?member=m1&code="
    done = Visitor(study, "play", query="?member=m2").play_through()
    code = done.phase.participants.get().completion_code
    assert way_back(done) == f"https://panel.example/completed?member=m2&code={code}"
    assert listed(page_of(admin_client.get(PAGE)), "approve") == ["m2"]

    assert [row["recruiter"] for row in exported_table(study, "participants")] == [
        "town-panel, wave 2"
    ]
    methods = computed(admin_client, "/console/studies/small/results/").select_one("#methods").text
    assert "Players were residents of Ulm, from the Town Panel. Of 1 player who began" in methods
    assert "Judges were" not in methods


@pytest.mark.usefixtures("dropped_in")
def test_the_editor_offers_it_and_its_fields_leave_with_it(admin_client):
    before = make_study(play=None).version.content
    page = soup(admin_client.get(DESIGN + "play/"))
    assert page.select_one("option[value=town-panel]").text == "The Town Panel"
    assert "Whose residents" in page.select_one("[data-name='recruiter.town']").text
    used = json.loads(page.select_one("#recruiter-boxes").text)["used"]
    assert [name for name, boxes in used.items() if "town" in boxes] == ["town-panel"]

    chosen = {"recruiter.type": "town-panel"}
    assert errors(save(admin_client, "play/", chosen)) == {"recruiter.town": "Fill this in."}
    save(admin_client, "play/", chosen | {"recruiter.town": "Ulm"})
    recruiter = small().design.play.recruiter
    assert (recruiter.town, recruiter.wave) == ("Ulm", 1)
    save(admin_client, "play/", {"recruiter.type": "open"})
    assert small().version.content == before


@pytest.mark.usefixtures("dropped_in")
@pytest.mark.parametrize(
    ("recruiter", "said"),
    [
        ("{type: town-panel}", "play.recruiter: expected a field named 'town'"),
        ("{type: town-panel, town: Ulm, wave: 0}", "play.recruiter.wave: expected at least 1"),
        ("{town: Ulm}", "play.recruiter.town: no such field"),
        ("{type: town}", "play.recruiter.type: expected one of .*prolific.*town-panel, not 'town'"),
        ("{type: [open]}", "play.recruiter.type: expected one of"),
        ("prolific", "play.recruiter: expected fields"),
    ],
)
def test_a_mistake_in_a_study_file_is_named(recruiter, said):
    with pytest.raises(StudyError, match=f"^line 6: {said}"):
        design_with(recruiter)


@pytest.mark.parametrize("name", ["open", "one-use", "parameter", "prolific", "sona"])
def test_what_another_recruiter_left_is_stored_in_the_order_that_was_hashed(name):
    stored = {
        "type": name,
        "parameter": "id",
        "redirect": "https://a.example/1",
        "redirect_screened_out": "https://a.example/2",
        "redirect_unfinished": "https://a.example/3",
        "limits_places": True,
        "codes": {"completed": "DONE"},
        "site": "https://b.example",
        "experiment_id": 7,
    }
    design = design_with(json.dumps(dict(reversed(stored.items()))))
    dumped = design.model_dump(mode="json", exclude_none=True)["play"]["recruiter"]
    assert json.dumps(dumped) == json.dumps(stored)


def test_a_stored_design_opens_after_its_recruiter_is_gone():
    content = design_with("{}").model_dump(mode="json", exclude_none=True)
    content["play"]["recruiter"] |= {"type": "town-panel", "town": "Ulm"}
    assert Design.model_validate(content).model_dump(mode="json", exclude_none=True) == content
