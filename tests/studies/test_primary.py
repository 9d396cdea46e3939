"""What a study freezes about its comparisons: the primary one, and the method for intervals."""

import json
from urllib.parse import urljoin

import pytest

from analysis.simulation import Size
from studies.checklist import registration
from studies.design.parsing import StudyError, parse_design
from studies.findings.judgments import question_of
from studies.models import Study
from tests.support.console import computed
from tests.support.editor import DESIGN, errors, save, small, soup
from tests.support.simulated import add_pairs, fill
from tests.support.studies import edited, make_study

pytestmark = pytest.mark.django_db


def judging(*lines):
    return "judge:\n", "".join(["judge:\n", *(f"  {line}\n" for line in lines)])


def opened(study):
    """Without the clips that its checklist would ask for."""
    study.phases.filter(kind="judge").update(state="closed", opened_at="2026-01-01T00:00Z")


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        (["primary_comparison: [reference]"], "expected two sources, not 1"),
        (["primary_comparison: [reference, random]"], "two of human, reference-v1, greedy-v1, not"),
        (["primary_comparison: [greedy, greedy-v1]"], "two different sources"),
        (["primary_comparison: [greedy, human]", "primary_evidence: pairs"], "both to be compared"),
        (["primary_evidence: ratings"], "expected a primary comparison"),
    ],
)
def test_a_primary_comparison_that_cannot_be_made_is_refused(lines, message):
    with pytest.raises(StudyError, match=rf"line \d+: judge.primary_.*{message}"):
        parse_design(edited(judging(*lines)).encode())


def test_it_is_chosen_in_the_editor_registered_frozen_and_reported_first(admin_client):
    fill(make_study(), Size(20, 8, 8, 8), [0, -1.5])
    page = save(admin_client, "judge/", {"primary_comparison": "greedy\nrandom"})
    assert "“random”, which is not in the pool" in errors(page)["primary_comparison"]
    save(admin_client, "judge/", {"primary_comparison": "Greedy\nreference"})
    record = registration(small().phases.get(kind="judge"))
    frozen = json.loads(record["text"])["design"]["judge"]
    assert frozen["primary_comparison"] == ["greedy-v1", "reference-v1"]
    assert frozen["interval"] == "satterthwaite"
    named, phase = "greedy-v1 against reference-v1, decided by ratings", "../phases/judge/"
    for address in "", f"{phase}opening/":
        assert named in admin_client.get(urljoin(DESIGN, address)).text
    small().phases.filter(kind="judge").update(registration=record)
    opened(small())
    assert named in admin_client.get(urljoin(DESIGN, f"{phase}frozen/")).text
    with pytest.raises(StudyError, match=r"frozen: judge\.primary_comparison"):
        make_study(play=None)

    page = computed(admin_client, "/console/studies/small/results/")
    assert (
        page.select_one(".claim").text == "Judges find reference-v1 more human-like than greedy-v1."
    )
    assert page.select_one(".contrasts .tag").text == "primary"
    assert "primary comparison, fixed before judging opened, was of greedy-v1 with" in page.text


def test_pairs_can_decide_it(admin_client):
    pairs = ("trials: 1", "trials: 1\n      trial: pair")
    study = make_study(judging("primary_comparison: [reference, greedy]"), pairs)
    fill(study, Size(0, 0, 8, 8), [0, 0])
    add_pairs(study, 20, correct=[0.5, 0.9])
    card = computed(admin_client, "/console/studies/small/results/").select_one("#primary")
    assert "reference-v1 more human-like than greedy-v1" in card.text
    assert "log odds" in card.text


def test_a_study_from_before_the_choice_of_method_keeps_its_own(admin_client):
    version = make_study().version
    del version.content["judge"]["interval"]
    type(version).objects.filter(pk=version.pk).update(content=version.content)
    opened(small())
    save(admin_client, "basics/", {"title": "Amended"})
    amended = make_study(("A small study", "Amended again"), play=None)
    assert (amended.version.number, question_of(amended).method) == (3, "banerjee")
    assert "interval" not in amended.version.content["judge"]
    with pytest.raises(StudyError, match=r"frozen: judge\.interval"):
        make_study(judging("interval: satterthwaite"), play=None)

    exported = admin_client.get(f"{DESIGN}study.yaml").text
    assert parse_design(exported.encode()).judge.interval == "banerjee"
    assert make_study(text=exported, play=None).version.number == 3
    assert (
        soup(admin_client.get(f"{DESIGN}judge/")).select_one("[name=interval] [selected]")["value"]
        == "banerjee"
    )
    admin_client.post("/console/studies/small/duplicate/", {"title": "Copy"})
    assert question_of(Study.objects.get(slug="copy")).method == "banerjee"
