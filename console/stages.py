"""A researcher's sockets to a game that the server steps: playing a preview, and watching a run."""

import random
from contextlib import suppress
from importlib import import_module
from typing import Any

from channels.db import database_sync_to_async
from django.conf import settings
from django.contrib.auth import get_user
from django.core.exceptions import ObjectDoesNotExist, PermissionDenied
from django.http import HttpRequest

from replays.games.interface import MAX_SEED
from replays.games.registry import games
from replays.games.stage import Progress, Stage, accepted
from replays.models import Run
from replays.runs import new_run
from studies.design.playing import Playing
from studies.models import Study
from studies.teams.roles import may_reach, role_in

REFUSALS = (PermissionDenied, ObjectDoesNotExist)


def study_for(scope: Any, route: str) -> Study:
    """Ask afresh each time, as a login can end and a role can be taken away."""
    request, sessions = HttpRequest(), import_module(settings.SESSION_ENGINE)
    request.session = sessions.SessionStore(scope["cookies"].get(settings.SESSION_COOKIE_NAME))
    study = Study.objects.get(slug=scope["url_route"]["kwargs"]["slug"])
    if not may_reach(role_in(study, get_user(request)), route):
        raise PermissionDenied
    return study


async def play_preview(scope: dict[str, Any], receive: Any, send: Any) -> None:
    @database_sync_to_async
    def new() -> Run:
        named = scope["url_route"]["kwargs"]
        steps = study_for(scope, "preview").phases.get(kind=named["kind"]).design.steps
        step = dict(enumerate(steps, 1)).get(named["number"])
        if not (isinstance(step, Playing) and step.game in games()):
            raise PermissionDenied
        return new_run(step.adapter, step.setups[0], random.randint(0, MAX_SEED))

    async def keep_nothing(progress: Progress) -> bool:
        return True

    await receive()
    with suppress(*REFUSALS):
        stage = _stage_of(run := await new())
        async with accepted(receive, send) as socket:
            await stage.host(run, socket, keep_nothing)
        return
    await send({"type": "websocket.close"})


async def watch_run(scope: dict[str, Any], receive: Any, send: Any) -> None:
    def stored() -> Run:
        runs = Run.objects.filter(round__participant__phase__study=study_for(scope, "run"))
        return runs.get(pk=scope["url_route"]["kwargs"]["run_id"])

    # Not in the one thread that the sockets share, where players are let in.
    read = database_sync_to_async(stored, thread_sensitive=False)
    await receive()
    with suppress(*REFUSALS):
        stage = _stage_of(await read())
        async with accepted(receive, send) as socket:
            await stage.show(socket, read)
        return
    await send({"type": "websocket.close"})


def _stage_of(run: Run) -> Stage:
    if not (run.game in games() and (stage := games()[run.game].stage)):
        raise PermissionDenied
    return stage
