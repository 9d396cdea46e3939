"""Whose work a study is, and on what terms its data may be used."""

import re
from typing import Annotated, Any, NamedTuple
from urllib.parse import urlsplit

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from replays.schema import Part
from studies.design.base import Line


class Terms(NamedTuple):
    title: str
    address: str


_CC = "https://creativecommons.org"
_ODC = "https://opendatacommons.org/licenses"
# By SPDX identifier.
LICENCES = {
    "CC0-1.0": Terms("Creative Commons Zero 1.0", f"{_CC}/publicdomain/zero/1.0/"),
    "CC-BY-4.0": Terms("Creative Commons Attribution 4.0", f"{_CC}/licenses/by/4.0/"),
    "CC-BY-SA-4.0": Terms(
        "Creative Commons Attribution-ShareAlike 4.0", f"{_CC}/licenses/by-sa/4.0/"
    ),
    "CC-BY-NC-4.0": Terms(
        "Creative Commons Attribution-NonCommercial 4.0", f"{_CC}/licenses/by-nc/4.0/"
    ),
    "CC-BY-NC-SA-4.0": Terms(
        "Creative Commons Attribution-NonCommercial-ShareAlike 4.0", f"{_CC}/licenses/by-nc-sa/4.0/"
    ),
    "ODC-By-1.0": Terms("Open Data Commons Attribution License 1.0", f"{_ODC}/by/1-0/"),
    "ODbL-1.0": Terms("Open Data Commons Open Database License 1.0", f"{_ODC}/odbl/1-0/"),
    "PDDL-1.0": Terms("Open Data Commons Public Domain Dedication 1.0", f"{_ODC}/pddl/1-0/"),
    "MIT": Terms("MIT License", "https://opensource.org/license/mit"),
}


def terms_of(licence: str) -> Terms:
    return LICENCES.get(licence, Terms("Its own terms", licence))


def _licence(text: str) -> str:
    typed = re.sub(r"[\s_-]+", "-", text).lower()
    for name in LICENCES:
        if name.lower() in (typed, f"{typed}-1.0", f"{typed}-4.0"):
            return name
    if re.fullmatch(r"https?://[^\s<>\"]+", text) and urlsplit(text).hostname:
        return text
    raise ValueError(f"expected one of {', '.join(LICENCES)}, or the web address of a licence")


def _orcid(text: str) -> str:
    """Its last character checks the others (ISO 7064, MOD 11-2)."""
    digits = re.sub(r"^(HTTPS?://)?(WWW\.)?ORCID\.ORG/|[\s/-]", "", text.upper())
    if not re.fullmatch(r"[0-9]{15}[0-9X]", digits):
        raise ValueError("expected an ORCID iD, which has four groups of four digits")
    total = 0
    for digit in digits[:-1]:
        total = (total + int(digit)) * 2
    if "0123456789X"[(12 - total % 11) % 11] != digits[-1]:
        raise ValueError("this ORCID iD has a mistake in it: its check digit does not fit")
    return "-".join(digits[at : at + 4] for at in range(0, 16, 4))


class Author(Part):
    name: Line
    affiliation: Line | None = None
    orcid: Annotated[str, AfterValidator(_orcid)] | None = Field(None, title="ORCID iD")

    @model_validator(mode="before")
    @classmethod
    def _from_a_name(cls, given: Any) -> Any:
        return {"name": given} if isinstance(given, str) else given

    @property
    def address(self) -> str | None:
        return self.orcid and f"https://orcid.org/{self.orcid}"


def _one_or_several(given: Any) -> Any:
    return ([given] if isinstance(given, str | dict) else given) or None


Authors = Annotated[
    Annotated[list[Author], Field(max_length=100)] | None, BeforeValidator(_one_or_several)
]
Licence = Annotated[str, Field(max_length=500), AfterValidator(_licence)]
