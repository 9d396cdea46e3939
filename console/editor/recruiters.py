"""A phase's form has the boxes of every recruiter, and a script shows those of the chosen one."""

from collections import ChainMap
from typing import Any, Literal

from pydantic import create_model

from console.editor.words import words_for
from studies.design.recruiters import recruiters
from studies.design.recruiters.base import REDIRECTS, Recruiter


def all_in_one() -> type[Recruiter]:
    used = ChainMap(*(each.used_fields() for each in recruiters().values()))
    fields: dict[str, Any] = {name: (own.annotation, own) for name, own in used.items()}
    fields["type"] = Literal[tuple(recruiters())], "open"
    return create_model("AllInOne", __base__=Recruiter, **fields)


def boxes() -> dict[str, Any]:
    """Those that each uses, and those that keep what they hold under any recruiter."""
    used = {name: [*each.used_fields()] for name, each in recruiters().items()}
    hints = {name: hints_of(name) for name in recruiters()}
    return {"used": used, "kept": [*Recruiter.model_fields], "hints": hints}


def hints_of(recruiter: str) -> dict[str, str]:
    """Recruiters share the boxes for return addresses, but want different things in them."""
    kind = recruiters().get(recruiter, Recruiter)
    return {name: words_for(kind, name).help for name in REDIRECTS}


def drop_fields_of_others(recruiter: dict[str, Any]) -> None:
    for name in recruiter.keys() - recruiters()[recruiter.get("type", "open")].model_fields.keys():
        del recruiter[name]
