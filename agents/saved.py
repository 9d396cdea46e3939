"""A saved agent: another agent with its settings, and perhaps a model, under a name of its own."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any, Self

from agents.agent import AgentError
from agents.spec import AgentSpec
from analysis.text import as_text

FORMAT = 1
MAX_BYTES = 1_000_000
MAX_NAME_LENGTH = 40
MAX_VERSION = 99_999
MAX_DEPTH = 20

_NAME = re.compile(r"[a-z][a-z0-9_-]*")
_VERSIONED = re.compile(r"(.+)-v([0-9]{1,9})")
# What a study's pool takes to mean something else.
_RESERVED = ("human", "none")


@dataclass(frozen=True)
class SavedAgent:
    name: str
    # The versioned name of a built-in or added agent, without layers or settings.
    base: str
    hands: bool = False
    settings: Mapping[str, float] = field(default_factory=dict)
    model: Mapping[str, Any] | None = None
    # How it was made, for people to read. It names no player.
    provenance: Mapping[str, Any] = field(default_factory=dict)
    # The versioned name of the saved agent that it was made from, if any.
    parent: str = ""
    version: int = 1
    errors: bool = False

    def __post_init__(self) -> None:
        for name, kind, what in (
            ("name", str, "text"),
            ("base", str, "text"),
            ("parent", str, "text"),
            ("hands", bool, "true or false"),
            ("errors", bool, "true or false"),
            ("settings", Mapping, "an object"),
            ("model", Mapping | None, "an object or null"),
            ("provenance", Mapping, "an object"),
        ):
            if not isinstance(getattr(self, name), kind):
                raise AgentError(f"a saved agent's {name} must be {what}")
        check_name(self.name)
        if type(self.version) is not int or not 1 <= self.version <= MAX_VERSION:
            raise AgentError(f"a saved agent's version must be from 1 to {MAX_VERSION:,}")
        if not _VERSIONED.fullmatch(self.base):
            raise AgentError(f"base must be a name such as greedy-v1, not '{self.base:.60}'")
        for name, value in self.settings.items():
            if isinstance(value, bool) or not isinstance(value, int | float):
                raise AgentError(f"the setting '{name:.60}' must be a number")
        if _is_deeper([self.model, self.provenance], MAX_DEPTH):
            raise AgentError(f"a saved agent may be nested at most {MAX_DEPTH} deep")

    @classmethod
    def of(cls, spec: AgentSpec, name: str, provenance: Mapping[str, Any] | None = None) -> Self:
        """Plays as `spec` does, which may itself be a saved agent."""
        plain = spec.resolved()
        return cls(
            name,
            plain.info.versioned_name,
            plain.hands,
            dict(plain.settings),
            spec.model,
            provenance or {},
            parent=spec.info.versioned_name if spec.recipe else "",
            errors=plain.errors,
        )

    @property
    def versioned_name(self) -> str:
        return f"{self.name}-v{self.version}"

    def dumps(self) -> str:
        document = {each.name: getattr(self, each.name) for each in fields(self)}
        # Left out where it can be, so that a release without errors still reads the file.
        if not self.errors:
            del document["errors"]
        try:
            text = json.dumps({"format": FORMAT} | document, allow_nan=False)
        except (TypeError, ValueError) as error:
            raise AgentError(f"{self.name} is not plain data: {error}") from None
        _check_size(text)
        return text + "\n"

    @classmethod
    def loads(cls, text: str | bytes) -> Self:
        _check_size(text.strip())
        try:
            document = json.loads(text)
        except (ValueError, RecursionError) as error:
            raise AgentError(f"this is not a saved agent: it is not valid JSON ({error})") from None
        if not isinstance(document, dict) or not {"format", "name", "base"} <= document.keys():
            raise AgentError("this is not a saved agent: expected format, name and base")
        if (found := document.pop("format")) != FORMAT:
            raise AgentError(f"this saved agent has format {found!r:.20}; expected {FORMAT}")
        if unknown := sorted(document.keys() - {each.name for each in fields(cls)}):
            raise AgentError(f"a saved agent has no field '{unknown[0]:.60}'")
        return cls(**document)

    @classmethod
    def read(cls, path: Path) -> Self:
        try:
            with path.open("rb") as file:
                return cls.loads(as_text(file.read(4 * MAX_BYTES)))
        except OSError as error:
            raise AgentError(f"{path}: {error.strerror}") from None
        except AgentError as error:
            raise AgentError(f"{path}: {error}") from None


def check_name(name: str) -> None:
    if len(name) > MAX_NAME_LENGTH or not _NAME.fullmatch(name):
        raise AgentError(
            f"a saved agent's name starts with a letter and has at most {MAX_NAME_LENGTH} "
            f"lower-case letters, digits, - and _, unlike '{name:.60}'"
        )
    if _VERSIONED.fullmatch(name):
        raise AgentError(f"leave the version out of '{name}': saving gives the next one")
    if name in _RESERVED:
        raise AgentError(f"an agent cannot be called '{name}'")


def split_version(name: str) -> tuple[str, int | None]:
    match = _VERSIONED.fullmatch(name)
    return (match[1], int(match[2])) if match else (name, None)


def _check_size(text: str | bytes) -> None:
    if len(text) > MAX_BYTES:
        raise AgentError(f"a saved agent may have at most {MAX_BYTES:,} bytes")


def _is_deeper(value: object, depth: int) -> bool:
    inner = list(value.values()) if isinstance(value, Mapping) else value
    if not isinstance(inner, list):
        return False
    return depth == 0 or any(_is_deeper(each, depth - 1) for each in inner)
