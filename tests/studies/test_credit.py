"""A study's authors, licence and pay, and what else only its researchers can state."""

import json

import frictionless
import pytest
from django.utils import timezone

from console.editor.creating import for_another_study
from studies.design.paper import Paper
from studies.design.parsing import StudyError, parse_design
from studies.export.metadata import descriptions
from studies.export.scope import Scope
from tests.support.editor import errors, save, small
from tests.support.reviewed import freeze_judging
from tests.support.studies import STUDY, edited, make_study

# Nobody's: it lies outside the range that ORCID gives out.
ORCID = "0000-0000-0000-0001"


def design_with(text):
    return parse_design((STUDY + text).encode())


def test_they_are_read_as_people_type_them():
    assert design_with("licence: cc by 4.0").licence == "CC-BY-4.0"
    assert design_with("licence: CC0").licence == "CC0-1.0"
    assert design_with("authors: The lab").authors == design_with("authors: [The lab]").authors
    typed = design_with(f"authors: [{{name: The lab, orcid: 'https://orcid.org/{ORCID}'}}]")
    assert typed.authors[0].orcid == ORCID
    stored = design_with("authors: []").model_dump(exclude_none=True)
    assert not {"authors", "licence"} & stored.keys() and "pay" not in stored["judge"]
    paper = design_with("paper: {data_link: 'DOI: 10.0000/a<b', agents: {mine: A tree.}}").paper
    assert paper.data_link == "https://doi.org/10.0000/a%3Cb"
    assert paper.agents[0].description == "A tree."
    assert design_with("paper: {agents: []}").model_dump() == design_with("").model_dump()


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        (STUDY + "licence: javascript:alert(1)", "expected one of CC0-1.0"),
        (STUDY + "authors: [{name: The lab, orcid: 0000-0000-0000-0002}]", "check digit"),
        (edited(("judge:\n", "judge:\n  pay: {amount: 2}\n")), "currency"),
        (edited(("judge:\n", "judge:\n  pay: £2\n")), "expected its parts"),
        (STUDY + "paper: {data_link: 'javascript:alert(1)'}", "a web address"),
    ],
    ids=["licence", "orcid", "currency", "pay", "link"],
)
def test_a_mistake_is_named(text, complaint):
    with pytest.raises(StudyError, match=complaint):
        parse_design(text.encode())


@pytest.mark.django_db
def test_they_are_amended_in_the_editor_and_reach_the_package(admin_client):
    make_study()
    author = {"authors-0-name": "The <lab>", "authors-0-affiliation": "A & B"}
    typed = author | {"authors-0-orcid": ORCID, "licence": "CC-BY-4.0"}
    assert not errors(save(admin_client, "basics/", typed))
    assert not errors(save(admin_client, "play/", {"pay.amount": "2,50", "pay.currency": "EUR"}))
    assert small().design.play.pay.total == 2.5

    files = dict(descriptions(Scope(small(), for_sharing=True), timezone.now()))
    package, psych_ds = (
        json.loads(files[n]) for n in ("datapackage.json", "dataset_description.json")
    )
    assert frictionless.Package.validate_descriptor(
        package | {"resources": package["resources"][:1]}
    ).valid
    assert package["contributors"] == [
        {
            "title": "The <lab>",
            "role": "author",
            "organization": "A & B",
            "path": f"https://orcid.org/{ORCID}",
        }
    ]
    assert package["licenses"][0]["name"] == "CC-BY-4.0"
    assert psych_ds["license"] == "https://creativecommons.org/licenses/by/4.0/"
    assert psych_ds["author"][0]["name"] == "The <lab>"
    assert r"- The \<lab\>, A \& B" in files["README.md"]
    assert parse_design(files["study.yaml"].encode()).authors == small().design.authors


@pytest.mark.django_db
def test_statements_may_follow_the_opening_and_a_copy_keeps_only_the_agents(admin_client):
    frozen = freeze_judging(make_study())
    assert not {"paper", "hypothesis", "quota_reason"} & set(frozen["text"].split('"'))
    agent = {"paper.agents-0-name": "greedy", "paper.agents-0-description": "A planner."}
    typed = agent | {"paper.data_link": "https://example.org/data", "paper.limitations": "Few."}
    assert not errors(save(admin_client, "basics/", typed))
    assert not errors(save(admin_client, "judge/", {"margin_reason": "Half a point."}))
    design = small().design
    assert (design.paper.limitations, design.judge.margin_reason) == ("Few.", "Half a point.")
    assert for_another_study(design).paper == Paper(agents={"greedy": "A planner."})
