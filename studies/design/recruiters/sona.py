"""Credit is granted from the server, so that no participant sees the credit token."""

from collections.abc import Iterator
from typing import ClassVar
from urllib.parse import urlsplit
from xml.etree import ElementTree

import httpx
from django.conf import settings
from django.http.request import validate_host
from pydantic import Field

from studies.design.base import Address
from studies.design.recruiters.base import Recruiter

MAX_REPLY = 100_000


class SonaError(Exception):
    pass


class Sona(Recruiter):
    site: Address = Field(
        title="SONA site", description="Its credit token is entered under Links and payment."
    )
    experiment_id: int = Field(ge=1, title="SONA experiment id")

    label = "SONA"
    id_parameter = "survey_code"
    query: ClassVar[str] = "?survey_code=%SURVEY_CODE%"
    grants_credit = True

    @property
    def home(self) -> str:
        return self.site

    def problems(self) -> Iterator[str]:
        if not validate_host(host := urlsplit(self.site).hostname or "", settings.OUTBOUND_HOSTS):
            yield f"The operator has not allowed calls to {host}: see LOOKALIKE_OUTBOUND_HOSTS."

    def grant_credit(self, name: str, token: str) -> None:
        for problem in self.problems():
            raise SonaError(problem)
        site = urlsplit(self.site)
        url = f"{site.scheme}://{site.netloc}/services/SonaAPI.svc/WebstudyCredit"
        experiment = str(self.experiment_id)
        query = {"experiment_id": experiment, "credit_token": token, "survey_code": name}
        try:
            reply = httpx.get(url, params=query, timeout=10, follow_redirects=False)
            tree = ElementTree.fromstring(reply.content[:MAX_REPLY])
        except (httpx.HTTPError, ElementTree.ParseError) as error:
            # Without the error's own text, which may quote the address and so the token.
            raise SonaError(f"SONA gave no usable reply ({type(error).__name__}).") from None
        if tree.findtext(".//{*}credit_status") != "G":
            said = " ".join(t for each in tree.findall(".//{*}Errors") for t in each.itertext())
            raise SonaError(f"SONA did not grant the credit: {said.strip()[:300]}")
