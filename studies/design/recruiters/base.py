"""What a recruiter may define. It sees no model: `studies.recruiting` hands it plain values."""

from collections.abc import Iterable
from typing import Annotated, ClassVar, Self, TypeVar
from urllib.parse import quote

from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise
from pydantic import Field
from pydantic.fields import FieldInfo

from replays.schema import Part
from studies.design.base import Address as Address
from studies.design.steps import Questionnaire

Code = Annotated[str, Field(pattern=r"^[A-Za-z0-9_-]{1,40}$")]
REDIRECTS = ("redirect", "redirect_screened_out", "redirect_unfinished")
T = TypeVar("T")
# Accepted and stored, but neither read nor offered in the editor.
Unused = Annotated[T, "unused"]


class Codes(Part):
    """Completion codes, one for each way in which a study can end."""

    completed: Code | None = None
    no_consent: Code | None = None
    screened_out: Code | None = None
    incompatible_device: Code | None = None
    failed_attention: Code | None = None
    failed_comprehension: Code | None = None
    # The study is full, paused or closed, or is not for those who took part in an earlier one.
    no_place: Code | None = None


class Recruiter(Part):
    # Stored designs hold these for every recruiter, in this order, and are hashed.
    # A recruiter that reads an unused one declares it again, beside the fields of its own.
    type: str = "open"
    parameter: Unused[Code | None] = None
    # Where to send those who finish, those who are screened out, and all others.
    redirect: Address | None = None
    redirect_screened_out: Address | None = None
    redirect_unfinished: Address | None = None
    limits_places: Unused[bool] = False
    codes: Unused[Codes] = Codes()
    site: Unused[Address | None] = None
    experiment_id: Unused[Annotated[int, Field(ge=1)] | None] = None

    # Completes "recruited through".
    label: ClassVar[str]
    # The link's parameters that hold someone's id, and a secret that must match when they rejoin.
    id_parameter: ClassVar[str] = ""
    session_parameter: ClassVar[str] = ""
    # The one that names the recruiter's own study.
    listing_parameter: ClassVar[str] = ""
    # Whether its ids are tickets that we issue, each of which lets one person in.
    by_ticket: ClassVar[bool] = False
    # Whether it sends only as many as it has places for, and replaces those who leave.
    replaces_dropouts: ClassVar[bool] = False
    # Whether `grant_credit` pays those who finish.
    grants_credit: ClassVar[bool] = False
    # What participants read: on the way back, when they cannot take part, and when they may not.
    button: ClassVar[StrOrPromise] = _("Return to the site that invited you")
    must_return: ClassVar[StrOrPromise] = _(
        "If you signed up for this study on another site, please cancel your place there."
    )
    may_return: ClassVar[StrOrPromise] = ""

    @classmethod
    def used_fields(cls) -> dict[str, FieldInfo]:
        return {name: f for name, f in cls.model_fields.items() if "unused" not in f.metadata}

    @property
    def is_another_site(self) -> bool:
        """One at which people sign up, and have the same id in every study."""
        return bool(self.id_parameter) and not self.by_ticket

    @property
    def query(self) -> str:
        """What to add to the link that is given to the recruiter."""
        return f"?{self.id_parameter}=THEIR-ID" if self.id_parameter else ""

    @property
    def home(self) -> str | None:
        """Where participants manage their own sign-ups."""
        return None

    @property
    def pays_screen_outs(self) -> bool:
        """Whether their way back claims a payment, even though it holds no code that we know."""
        return False

    def normalised(self, name: str) -> str:
        """The one spelling of an id that is stored."""
        return name

    def code_for(self, outcome: str) -> str:
        """`outcome` is a field of `Codes`."""
        return (getattr(self.codes, outcome) or "") if "codes" in self.used_fields() else ""

    def way_back(self, outcome: str, name: str = "", code: str = "") -> str | None:
        """Where to send someone, given their id and their own completion code."""
        own = self.redirect_screened_out if outcome == "screened_out" else None
        unfinished = own or self.redirect_unfinished or self.home
        address = self.redirect if outcome == "completed" else unfinished
        for blank, value in {"{id}": name, "{code}": code, "{outcome}": outcome}.items():
            address = address and address.replace(blank, quote(value, ""))
        return address

    def grant_credit(self, name: str, token: str) -> None:
        """Run by a worker until it raises nothing. `token` is entered in the console."""
        raise NotImplementedError

    def problems(self) -> Iterable[str]:
        """What keeps the phase from opening."""
        return ()

    def doubts(self, questionnaires: list[Questionnaire]) -> Iterable[str]:
        """What the checklist warns of."""
        if self.codes != Codes() and "codes" not in self.used_fields():
            yield "Another recruiter's codes are filled in, but nobody is given them."
        if (self.is_another_site or self.redirect) and not self.way_back("no_place"):
            yield "Those who decline, find no place or are turned away have no return address."

    def in_export(self) -> str:
        """The column `recruiter` of its participants. A package for sharing leaves it empty."""
        return self.type

    def in_methods(self, people: str) -> str:
        """`people` is "Players" or "Judges"."""
        return f"{people} were recruited through {self.label}."

    def for_another_study(self) -> Self:
        """Codes and return addresses claim pay for one study at the recruiter."""
        return self.model_copy(update={"codes": Codes(), **dict.fromkeys(REDIRECTS)})

    @property
    def redirects(self) -> list[str]:
        """A package for sharing hides every link to their sites."""
        return [address for name in REDIRECTS if (address := getattr(self, name))]
