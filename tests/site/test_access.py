"""Every address of the site, tried by every kind of visitor."""

import re
from copy import deepcopy
from http.cookies import SimpleCookie

import pytest
from asgiref.sync import async_to_sync
from django.contrib.auth.models import User
from django.contrib.auth.tokens import default_token_generator
from django.db import connection, transaction
from django.db.models import F, Value
from django.db.models.functions import Concat
from django.test import Client
from django.urls import URLResolver, get_resolver, reverse
from django.utils.http import urlsafe_base64_encode

from agents.saved import SavedAgent
from jobs.models import Job
from lab import store
from lookalike.web import routing
from replays.builds.naming import address_of
from replays.models import Clip, Run, Upload
from studies.coding.codebook import codebook
from studies.coding.queue import queue_of
from studies.export.building import EXPORT
from studies.models import Coding, Member, Note, Recruit, Showing, Utterance
from tests.support import corridor
from tests.support.builds import built_study
from tests.support.media import shown_in_consent
from tests.support.sockets import connected
from tests.support.speech import SPOKEN_JUDGING, encoded, pieces, tones, upload
from tests.support.studies import Visitor, lend_videos, make_study, set_state, work

OWNERS = {"owner"}
ANALYSTS = OWNERS | {"analyst"}
TEAM = ANALYSTS | {"coder"}
RESEARCHERS = TEAM | {"other owner"}
PARTICIPANT = {"participant"}
ANYONE = RESEARCHERS | PARTICIPANT | {"stranger"}
GET, POST, BOTH = {"GET"}, {"POST"}, {"GET", "POST"}

# Who gets through, by which methods, to which routes. Everything else must be refused.
PAGES = [
    (ANYONE, BOTH, "home alive health status phase login"),
    (ANYONE, BOTH, "password_reset password_reset_confirm"),
    (ANYONE, GET, "password_reset_done catalogue game-script console:session"),
    (ANYONE, GET, "arcade:index arcade:play arcade:tutorial arcade:watch arcade:poster"),
    (ANYONE, POST, "logout start-again"),
    (RESEARCHERS, BOTH, "tokens"),
    (RESEARCHERS, POST, "revoke-token"),
    (ANYONE, GET, "api:openapi-json"),
    # No cookie opens the API. tests/studies/test_api.py tries it with tokens.
    (set(), GET, "api:studies api:study api:progress api:results api:api-root api-elsewhere"),
    (set(), GET, "api:package api:exports api:download"),
    # The link is the key.
    (ANYONE, BOTH, "join withdraw"),
    (ANYONE, GET, "own-page own-data media build-file"),
    # The first only redirects a stranger to the door. The second is tried with a wrong code.
    (ANYONE, GET, "survey"),
    (PARTICIPANT, GET, "survey-return run video"),
    (PARTICIPANT, POST, "notes run-notes speech run-speech run-film unplayable"),
]
CONSOLE = [
    (RESEARCHERS, BOTH, "studies new-study"),
    (TEAM, BOTH, "coding coding-resume coding-note transcripts"),
    (TEAM, GET, "coding-clip coding-voice listen"),
    (TEAM, POST, "correct"),
    (ANALYSTS, BOTH, "study job pool video participants power preregistration"),
    (ANALYSTS, BOTH, "results maps suspicion automatic-judge scores themes notes exports download"),
    (ANALYSTS, BOTH, "agent-versions codebook codebook-delete"),
    (ANALYSTS, GET, "coders"),
    (OWNERS, POST, "leave-out-coder"),
    (ANALYSTS, BOTH, "lab-tool"),
    (ANALYSTS, GET, "lab saved-agent saved-agent-file experiment experiment-file"),
    (ANALYSTS, POST, "change-experiment"),
    (ANALYSTS, GET, "monitor run participant"),
    (ANALYSTS, POST, "retry-job retry-jobs transcribe look-early delete-export"),
    (OWNERS, BOTH, "opening recruiting surveys team log erase uploads translations"),
    (OWNERS, BOTH, "design design-part design-export design-import preview duplicate delete-study"),
    (OWNERS, BOTH, "media"),
    (OWNERS, BOTH, "prolific prolific-draft prolific-publish prolific-add"),
    (OWNERS, BOTH, "prolific-pause prolific-resume prolific-stop"),
    (OWNERS, POST, "prolific-choose prolific-in-step prolific-discard prolific-restate"),
    (OWNERS, POST, "prolific-token"),
    (OWNERS, POST, "prolific-poll prolific-count-after-all"),
    (OWNERS, BOTH, "prolific-pay"),
    (OWNERS, POST, "prolific-change-payments"),
    (OWNERS, GET, "their-data media-export builds"),
    (OWNERS, POST, "add-build add-agent-film give-up-set"),
    (OWNERS, POST, "design-arrange remove-media use-media"),
    (OWNERS, BOTH, "next-agent"),
    (OWNERS, POST, "take-runs"),
    (OWNERS, POST, "change-phase change-recruiting drop-clip add-uploads remove-upload exclusion"),
]
RULES = {
    prefix + name: (who, methods)
    for prefix, table in (("", PAGES), ("console:", CONSOLE))
    for who, methods, names in table
    for name in names.split()
}
SOCKETS = {
    "runs/<uuid:run_id>/": PARTICIPANT,
    "console/studies/<slug:slug>/monitor/": ANALYSTS,
    "console/studies/<slug:slug>/runs/<uuid:run_id>/": ANALYSTS,
}
# They need a game that the server steps, so tests/studies/test_staged_runs.py tries them.
STAGES = {
    "runs/<uuid:run_id>/stage/<slug:tab>/",
    "console/studies/<slug:slug>/runs/<uuid:run_id>/stage/",
    "console/studies/<slug:slug>/design/preview/<str:kind>/<int:number>/stage/<slug:tab>/",
}
# They need a live step, so tests/studies/test_live_sockets.py tries them.
LIVE = {f"s/<slug:slug>/play/{kind}/<slug:whose>/<int:index>/" for kind in ("room", "match")}
# Open to anyone, and store nothing. See tests/replays/test_arcade.py.
ARCADE = {"play/<str:name>/start/<int:seed>/", "play/matches/<uuid:match>/"}

RECRUIT, SOURCE = "planted-recruit", "-planted-source"
AGENTS = re.compile(rb"\b(reference|greedy)\b")


def routes(patterns, prefix="", above=()):
    """The name of each, and the names of its parameters."""
    for each in patterns:
        parameters = (*above, *each.pattern.regex.groupindex)
        if isinstance(each, URLResolver):
            inner = f"{prefix}{each.namespace}:" if each.namespace else prefix
            yield from routes(each.url_patterns, inner, parameters)
        else:
            yield f"{prefix}{each.name}", parameters


def test_every_route_has_a_rule_and_every_rule_a_route():
    assert {name for name, _ in routes(get_resolver().url_patterns)} == RULES.keys()
    sockets = {str(route.pattern) for route in routing.sockets.routes}
    assert sockets == {*SOCKETS, *STAGES, *LIVE, *ARCADE}


def logged_in(name, study, role):
    user, client = User.objects.create_user(name), Client()
    study.team.create(user=user, role=role)
    client.force_login(user)
    return client


@pytest.fixture
def added_game():
    with corridor.added():
        yield


@pytest.fixture
def world(added_game, transactional_db, settings, tmp_path):
    """Each visitor's cookies, and something real for each parameter of a route."""
    settings.MEDIA_ROOT = tmp_path
    # These two decide nothing about access, and would cost each request several threads.
    slow = ("servestatic", "lookalike.middleware.take_turns")
    settings.MIDDLEWARE = [name for name in settings.MIDDLEWARE if not name.startswith(slow)]
    study = make_study(SPOKEN_JUDGING, ("consent:", "demo: true\nconsent:"))
    Visitor(study, "play").play_through()
    player = Visitor(study, "play").play_through()
    lend_videos()
    set_state(study, "judge", "open")
    judge = Visitor(study, "judge", player.client).consent(audio="on").submit()
    showing = Showing.objects.get()
    voice, marks = encoded(tones(2, (0.3, 0.9))), [[0, 0, 0, 1]]
    for piece in pieces(voice, [reverse("speech", args=[showing.pk])], marks):
        upload(judge.client, *piece)
    judge.rate()
    work()

    for person in player.participant, judge.participant:
        Recruit.objects.create(
            phase=person.phase, participant=person, name=RECRUIT, outcome="completed"
        )
    for model in Member, Clip, Run:
        model.objects.update(source=Concat(F("source"), Value(SOURCE)))
    export = study.derived.create(kind=EXPORT, options={"at": "noon"}, content={"size": 0})
    study.derived.update(file=showing.member.clip.file.name)
    store.save(SavedAgent("careful", "greedy-v1"), study)
    experiment = study.experiments.create(tool="tune", options={})
    study.experiments.update(file=showing.member.clip.file.name)

    clients = {role: logged_in(role, study, role) for role in TEAM}
    other = make_study(("slug: small", "slug: other"))
    # Now, or else the first look at it would write the starter codes.
    codebook(other, "judges")
    clients["other owner"] = logged_in("other", other, "owner")
    cookies = {name: client.cookies for name, client in clients.items()}
    forgetful = User.objects.create_user("forgetful")
    picture = shown_in_consent(study)
    values = {
        "build_key": address_of(built_study().builds.get().fingerprint).split("/")[2],
        "build_path": "index.html",
        "file_name": picture.name,
        "media_id": picture.pk,
        "slug": study.slug,
        "kind": "judge",
        "address": "judge/steps/2",
        "number": 2,
        "name": "houses",
        "code": "WRONG",
        "language": "de",
        "game": "corridor",
        "about": "judges",
        "alias": min(queue_of(study, "judges")),
        "code_id": codebook(study, "judges")[0].pk,
        "coder_id": Coding.objects.create(note=Note.objects.first(), coder=forgetful).coder_id,
        "participant_id": judge.participant.pk,
        "secret": judge.participant.secret,
        "run_id": player.run.pk,
        "showing_id": showing.pk,
        "clip_id": showing.member.clip_id,
        "upload_id": Upload.objects.create(clip=showing.member.clip, name="a.mp4").pk,
        "utterance_id": Utterance.objects.get().pk,
        "job_id": Job.objects.filter(group=study.group).first().pk,
        "page": "tune",
        "experiment_id": experiment.pk,
        "agent_id": study.saved_agents.get().pk,
        "export_id": export.pk,
        "token_id": 1,
        "invitation_id": study.invitations.create(role="coder").pk,
        "uidb64": urlsafe_base64_encode(str(forgetful.pk).encode()),
        "token": default_token_generator.make_token(forgetful),
    }
    return cookies | {"participant": judge.client.cookies, "stranger": SimpleCookie()}, values


def attempt(client, cookies, method, url):
    """Whether it got through, and what came back. What it changed is undone."""
    verbs = set()

    def note(execute, sql, *rest):
        if "studies_logentry" not in sql:
            verbs.add(sql.split(maxsplit=1)[0])
        return execute(sql, *rest)

    client.cookies = deepcopy(cookies)
    with transaction.atomic(), connection.execute_wrapper(note):
        response = client.generic(method, url)
        transaction.set_rollback(True)
    to_login = response.get("Location", "").startswith(reverse("login") + "?next=")
    refused = to_login or response.status_code in (401, 403, 404, 405)
    assert response.status_code < 500, (method, url)
    assert not (refused and verbs & {"INSERT", "UPDATE", "DELETE"}), (method, url)
    return not refused, str(response.headers).encode() + getattr(response, "content", b"")


def in_other_study(url):
    return url.replace("/studies/small/", "/studies/other/")


async def accepts(path, cookies, **origin):
    async with connected(path, cookies, **origin) as line:
        return line.accepted


def test_each_visitor_reaches_just_what_the_rules_say(world, client):
    visitors, values = world
    faults, told = [], {name: set() for name in visitors}
    for name, parameters in routes(get_resolver().url_patterns):
        url = reverse(name, kwargs={each: values[each] for each in parameters})
        who, methods = RULES[name]
        for visitor, cookies in visitors.items():
            for method in BOTH:
                through, content = attempt(client, cookies, method, url)
                if through != (visitor in who and method in methods):
                    faults.append((name, method, visitor, "let in" if through else "refused"))
                told[visitor] |= {(m, name) for m in (RECRUIT, SOURCE) if m.encode() in content}
                # The arcade is public, and names every agent that there is.
                if AGENTS.search(content) and not name.startswith("arcade:"):
                    told[visitor].add(("agent", name))
        if "slug" in parameters and any(each.endswith("_id") for each in parameters):
            for method in BOTH:
                if attempt(client, visitors["other owner"], method, in_other_study(url))[0]:
                    faults.append((name, method, "through another study"))

    for route, who in SOCKETS.items():
        path = "/" + re.sub(r"<\w+:(\w+)>", lambda found: str(values[found[1]]), route)
        for visitor, cookies in visitors.items():
            if async_to_sync(accepts)(path, cookies) != (visitor in who):
                faults.append((route, "socket", visitor))
        if async_to_sync(accepts)(path, visitors[min(who)], origin="http://elsewhere.invalid"):
            faults.append((route, "socket", "another site"))
        if "run_id" in route and async_to_sync(accepts)(
            in_other_study(path), visitors["other owner"]
        ):
            faults.append((route, "socket", "through another study"))

    assert faults == []
    assert {mark for mark, _ in told["owner"]} == {RECRUIT, SOURCE, "agent"}
    assert RECRUIT not in {mark for mark, _ in told["analyst"]}
    assert [told[name] for name in ANYONE - ANALYSTS] == [set()] * 4
