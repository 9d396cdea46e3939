"""From what the operator wrote to an adapter. No environment is made here."""

import re
from functools import cache
from typing import Any

import gymnasium

from analysis import own_code
from replays.games.gymnasium.adapter import Adapter, Env

# Cached, so that a forked process need not search again.
_load = cache(own_code.load)


def is_id(origin: str) -> bool:
    """`ID` or `module:ID`, as opposed to `module:Class`."""
    source, _, name = origin.rpartition(":")
    return not (name.lower().endswith(".py") or (source and name.strip().isidentifier()))


def names_an_environment(origin: str) -> bool:
    if is_id(origin):
        return True
    named = _load(origin)
    return isinstance(named, type) and issubclass(named, Adapter | gymnasium.Env)


def adapter_at(origin: str) -> Adapter:
    if is_id(origin):
        return _ById(origin)
    named = _load(origin)
    adapter = named() if issubclass(named, Adapter) else _ByClass(named)
    adapter.name = adapter.name or _as_name(named.__name__)
    return adapter


def _as_name(text: str) -> str:
    return re.sub(r"[^a-z0-9_]+", "-", text.lower()).strip("-_")[:50]


class _ById(Adapter):
    def __init__(self, origin: str) -> None:
        self.source, _, self.env_id = origin.rpartition(":")
        self.name = _as_name(self.env_id)

    def make(self) -> Env:
        if self.source:
            # Any name would do: it is the import that registers the id.
            _load(f"{self.source}:__name__")
        return super().make()


class _ByClass(Adapter):
    def __init__(self, kind: Any) -> None:
        self.kind = kind

    def make(self) -> Env:
        env: Env = self.kind(render_mode="rgb_array")
        return env
