from collections.abc import Callable
from functools import wraps
from secrets import randbelow
from typing import Any
from urllib.parse import urlencode

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_safe

import agents
from replays.games.scavenge.arcade import blurbs
from replays.games.scavenge.arcade.choices import Choices, NotOnOffer, agents_for, challenge_named
from replays.games.scavenge.arcade.matches import VISITORS_SEAT
from replays.games.scavenge.arcade.shows import PATIENCE_SECONDS, Busy, Repertoire, poster_of
from replays.language import in_their_language
from scavenge import art, tutorial
from scavenge.challenges import CHALLENGES
from scavenge.looks import looks_of
from scavenge.setup import MAX_SEED, Setup

repertoire = Repertoire()


def _of_a_challenge(
    view: Callable[[HttpRequest, str, Choices], HttpResponse],
) -> Callable[..., HttpResponse]:
    @require_safe
    @in_their_language
    @wraps(view)
    def checked(request: HttpRequest, name: str) -> HttpResponse:
        try:
            return view(request, name.lower(), Choices(challenge_named(name), request.GET.dict()))
        except NotOnOffer as error:
            return _sorry(request, _("There is no such game"), str(error), 404)

    return checked


@require_safe
@in_their_language
def index(request: HttpRequest) -> HttpResponse:
    challenges = [_described(name) for name in CHALLENGES]
    cast = [
        {
            "name": name,
            "blurb": blurbs.AGENTS.get(name, ""),
            "plays": [challenge for challenge in challenges if name in challenge["agents"]],
        }
        for name in agents.names()
    ]
    return render(request, "arcade/index.html", {"challenges": challenges, "agents": cast})


@_of_a_challenge
def play(request: HttpRequest, name: str, choices: Choices) -> HttpResponse:
    # With a seed, the items lie where they did in the run that the visitor has just watched.
    seed = int(choices.seed.chosen) if "seed" in choices.query else randbelow(MAX_SEED)
    menus = choices.of_the_game
    game = _game(choices.setup(seed))
    if choices.partner:
        query = urlencode({menu.name: menu.chosen for menu in menus})
        game |= {"seat": VISITORS_SEAT, "start": f"{request.path}start/{seed}/?{query}"}
    return _page(request, "play", name, game, menus=menus)


@_of_a_challenge
def learn(request: HttpRequest, name: str, choices: Choices) -> HttpResponse:
    return _page(request, "tutorial", name, tutorial.for_browser(choices.challenge.goal))


@_of_a_challenge
def watch(request: HttpRequest, name: str, choices: Choices) -> HttpResponse:
    menus = [choices.agent, *choices.of_the_game, choices.seed]
    setup = choices.setup(int(choices.seed.chosen))
    partners = [choices.partner.chosen] * (setup.seats - 1) if choices.partner else []
    try:
        keys = repertoire.keys((choices.agent.chosen, *partners), setup)
    except Busy:
        advice = _("They are playing for other visitors. Please try again in a moment.")
        response = _sorry(request, _("The agents are busy"), advice, 503)
        response["Retry-After"] = PATIENCE_SECONDS
        return response
    if keys is None:
        advice = _("It failed on this level. Please try another agent, or another level.")
        return _sorry(request, _("This agent could not finish its run"), advice, 422)
    game = _game(setup) | {"keys": keys[0], "others": keys[1:]}
    return _page(request, "watch", name, game, menus=menus)


@_of_a_challenge
@cache_control(max_age=3600)
def poster(request: HttpRequest, name: str, choices: Choices) -> HttpResponse:
    # Challenges that share their levels each show another one.
    setup = choices.challenge.setup(list(CHALLENGES).index(name), seed=1)
    return HttpResponse(poster_of(setup), content_type="image/webp")


def _described(name: str) -> dict[str, Any]:
    title, blurb = blurbs.CHALLENGES.get(name, (name, ""))
    able = agents_for(CHALLENGES[name].goal)
    return {"name": name, "title": title, "blurb": blurb, "agents": able}


def _game(setup: Setup) -> dict[str, Any]:
    return {"setup": setup.for_browser(), "art": art.for_browser(setup.level, looks_of(setup))}


def _page(
    request: HttpRequest, kind: str, name: str, game: dict[str, Any], **more: Any
) -> HttpResponse:
    context = {"challenge": _described(name), "game": game, **more}
    return render(request, f"arcade/{kind}.html", context)


def _sorry(request: HttpRequest, title: str, reason: str, status: int) -> HttpResponse:
    return render(request, "arcade/sorry.html", {"title": title, "reason": reason}, status=status)
