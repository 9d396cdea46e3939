"""Saved agents in the database, where the registry finds them by name."""

import re
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import replace
from uuid import UUID

from django.db import IntegrityError, connection, transaction
from django.db.models import Q, QuerySet

from agents import AgentError, registry
from agents.saved import SavedAgent, split_version
from agents.spec import parse
from studies.models import AgentVersion, Participant, Study

_within_reach: ContextVar[QuerySet[AgentVersion] | None] = ContextVar("agents", default=None)


@transaction.atomic
def save(
    agent: SavedAgent,
    study: Study | None,
    players: Iterable[str | UUID] = (),
    only_checked_on: Collection[str] = (),
) -> SavedAgent:
    """Gives it the next version of its name. `players` are those whose runs were read to make it,
    and `only_checked_on` those of them whose runs did not shape it."""
    registry.spec_of(agent)
    wanted = set(map(str, players))
    parent = AgentVersion.objects.filter(_named(agent.parent)).first() if agent.parent else None
    study = study or (parent.study if parent else None)
    # Nobody is erased between being looked up here and being tied to the agent.
    involved = {study, parent.study if parent else None}
    for each in sorted(filter(None, involved), key=lambda each: each.pk):
        each.lock()
    check_name(agent.name, study)
    present = list(Participant.objects.filter(pk__in=wanted))
    flagged = len(present) < len(wanted)
    fitted = {each.pk for each in present if str(each.pk) not in only_checked_on}
    if parent:
        parent.refresh_from_db()
        fitted |= parent.fitted_to
        present += parent.players.all()
        flagged |= parent.needs_retraining

    latest = AgentVersion.objects.filter(name=agent.name).first()
    agent = replace(agent, version=latest.version + 1 if latest else 1)
    document = agent.dumps()
    if any(player in document for player in wanted):
        raise AgentError("a saved agent's provenance must not name its players")
    try:
        row = AgentVersion.objects.create(
            name=agent.name,
            version=agent.version,
            document=document,
            study=study,
            shared=not study and (not parent or parent.shared),
            needs_retraining=flagged,
        )
    except IntegrityError:
        raise AgentError(f"someone else has just saved {agent.versioned_name}: try again") from None
    row.players.set(present)
    row.only_checked_on.set(each for each in present if each.pk not in fitted)
    return agent


def check_name(name: str, study: Study | None) -> None:
    """A name stays with its study, or another team could change what it stands for."""
    registry.check_free(name)
    own = Q(study=study) if study else Q(shared=True)
    if AgentVersion.objects.filter(name=name).exclude(own).exists():
        raise AgentError(f"the name '{name}' is taken outside this study: choose another")


def stored(name: str) -> AgentVersion | None:
    """Takes a name as a pool has it, with or without a version, hands and settings."""
    return AgentVersion.objects.filter(_named(parse(name)[0].lower())).first()


@contextmanager
def offering(versions: QuerySet[AgentVersion]) -> Iterator[None]:
    """Meanwhile, the registry lists these saved agents and finds no others."""
    token = _within_reach.set(versions)
    try:
        yield
    finally:
        _within_reach.reset(token)


class _Database:
    """Outside `offering`, commands and workers find every agent, and public pages list none."""

    def offered(self) -> list[str]:
        versions = _within_reach.get()
        if versions is None:
            return []
        return sorted(set(versions.values_list("name", flat=True)))

    def find(self, name: str) -> SavedAgent | None:
        if not re.fullmatch(r"[\w-]+", name):
            return None
        versions = _within_reach.get()
        try:
            if versions is None:
                # Playing an agent needs no database, so there may be none yet.
                if AgentVersion._meta.db_table not in connection.introspection.table_names():
                    return None
                versions = AgentVersion.objects.all()
            row = versions.filter(_named(name)).first()
        except Exception as error:
            raise AgentError(f"the saved agents cannot be read: {error}") from error
        return SavedAgent.loads(row.document) if row else None


def _named(name: str) -> Q:
    plain, version = split_version(name)
    return Q(name=plain) if version is None else Q(name=plain, version=version)


registry.STORES.append(_Database())
