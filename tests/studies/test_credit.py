"""A study's authors, licence and pay."""

import json

import frictionless
import pytest
from django.utils import timezone

from studies.design.parsing import StudyError, parse_design
from studies.export.metadata import descriptions
from studies.export.scope import Scope
from tests.support.editor import errors, save, small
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


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        (STUDY + "licence: javascript:alert(1)", "expected one of CC0-1.0"),
        (STUDY + "authors: [{name: The lab, orcid: 0000-0000-0000-0002}]", "check digit"),
        (edited(("judge:\n", "judge:\n  pay: {amount: 2}\n")), "currency"),
        (edited(("judge:\n", "judge:\n  pay: £2\n")), "expected its parts"),
    ],
    ids=["licence", "orcid", "currency", "pay"],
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
