"""How a play step names a build, and the address of that build."""

from typing import Annotated

from django.urls import reverse
from django.utils.crypto import constant_time_compare, salted_hmac
from pydantic import Field, field_validator

from replays.builds.sources import PAGE
from replays.schema import Part

NAME = r"^[a-z0-9][a-z0-9_.-]{0,49}$"

LevelName = Annotated[str, Field(min_length=1, max_length=100)]


class NamesABuild(Part):
    build: str = Field(
        "game", pattern=NAME, description="Your name for it. Upload its ZIP under Builds."
    )
    # An opened step is frozen, and with it this, so no later upload can change what is played.
    fingerprint: str | None = Field(
        None, pattern="^[0-9a-f]{64}$", description="Of its files. An upload fills it in."
    )

    @field_validator("build", mode="before")
    @classmethod
    def _one_spelling(cls, name: object) -> object:
        return name.strip().lower().removesuffix(".zip") if isinstance(name, str) else name


def address_of(fingerprint: str) -> str:
    """A sandbox sends no cookie, so the address is the key. The fingerprint alone is published."""
    return reverse("build-file", args=[f"{fingerprint}-{_signature(fingerprint)}", PAGE])


def fingerprint_in(key: str) -> str | None:
    fingerprint, _, signature = key.partition("-")
    return fingerprint if constant_time_compare(signature, _signature(fingerprint)) else None


def _signature(fingerprint: str) -> str:
    return salted_hmac("builds", fingerprint, algorithm="sha256").hexdigest()[:32]
