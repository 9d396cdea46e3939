"""A package's authors and licence, in the terms of each standard that it follows."""

from typing import Any

from studies.design.credit import LICENCES, Author, terms_of
from studies.design.schema import Design


def for_frictionless(design: Design) -> dict[str, Any]:
    found: dict[str, Any] = {}
    if design.authors:
        found["contributors"] = [
            _known(title=each.name, role="author", organization=each.affiliation, path=each.address)
            for each in design.authors
        ]
    if licence := design.licence:
        terms = terms_of(licence)
        named = {"name": licence, "title": terms.title} if licence in LICENCES else {}
        found["licenses"] = [named | {"path": terms.address}]
    return found


def for_psych_ds(design: Design) -> dict[str, Any]:
    return _known(
        author=design.authors and [_as_person(each) for each in design.authors],
        license=design.licence and terms_of(design.licence).address,
    )


def _as_person(author: Author) -> dict[str, Any]:
    employer = author.affiliation and {"@type": "Organization", "name": author.affiliation}
    known = _known(name=author.name, identifier=author.address, affiliation=employer)
    return {"@type": "Person"} | known


def _known(**fields: Any) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if value}
