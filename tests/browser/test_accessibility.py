"""axe-core looks at every page, each with something on it."""

from contextlib import suppress

import pytest
from axe_playwright_python.base import AXE_SCRIPT
from django.urls import NoReverseMatch, reverse

from console import urls
from tests.support.studies import Visitor, lend_videos, make_study, set_state, work

EVERY_QUESTION = """\
        - {id: gaming, type: choice, text: "Do you play?", options: [Yes, No]}
        - {id: a, type: choice, text: A, options: [B, C], multiple: true, required: false}
        - {id: b, type: slider, text: A, left: B, right: C, required: false}
        - {id: c, type: semantic-differential, text: A, left: B, right: C, required: false}
        - {id: d, type: number, text: A, required: false}
        - {id: e, type: text, text: A, required: false}
        - {id: f, type: likert, text: A, labels: [B, C], required: false}
"""
JUDGE_STEPS = """\
    - {type: microphone}
    - {type: judge, id: single, trials: 1, practice: true, feedback: true, think_aloud: spoken}
    - {type: judge, id: pair, trials: 1, trial: pair}
    - type: judge
      trial: annotation
"""
# Only the violations leave the page: the list of all that passed is slow to carry.
VIOLATIONS = "axe.run({ resultTypes: ['violations'] }).then(({ violations }) => violations)"
EDITOR = ("design", "design/basics", "design/play/steps/4", "design/preview/play/0", "delete")


def participant_pages(study):
    """One participant is left at each page."""
    player = [
        lambda visitor: visitor.consent(),
        lambda visitor: visitor.submit(**{"q-gaming": "Yes"}),
        lambda visitor: visitor.submit(),
        lambda visitor: visitor.submit(),
        lambda visitor: visitor.play(),
        lambda visitor: visitor.submit(),
    ]
    judge = [
        lambda visitor: visitor.consent(audio="on"),
        lambda visitor: visitor.submit(),
        lambda visitor: visitor.rate(),
        lambda visitor: visitor.submit(),
        lambda visitor: visitor.watch().submit(choice=1, confidence=1, reason="A."),
        lambda visitor: visitor.rate(notes0='[{"key": "a", "start": 0.5, "text": "Odd."}]'),
    ]
    for kind, moves in ("play", player), ("judge", judge):
        for count in [*range(len(moves) + 1), *[len(moves)] * 2 * (kind == "play")]:
            visitor = Visitor(study, kind)
            for move in moves[:count]:
                move(visitor)
            yield visitor.url, visitor.client
        lend_videos()
        set_state(study, "judge", "open")
    for name in "own-page", "withdraw":
        yield reverse(name, args=[visitor.participant.secret]), visitor.client


def console_pages(study, client):
    participant = study.phases.first().participants.exclude(finished_at=None).first()
    known = {"kind": "judge", "about": "judges", "participant_id": participant.pk}
    pages = ["/", "/play/", "/console/", "/console/login/", "/console/reset/", "/console/new/"]
    pages += [f"/console/studies/{study.slug}/{part}/" for part in EDITOR]
    pages += [
        f"/console/studies/{study.slug}/lab/{tool}"
        for tool in ("", "tune/", "compare/", "regress/")
    ]
    for outer in urls.of_a_study:
        for route in getattr(outer, "url_patterns", [outer]):
            names = {*outer.pattern.converters, *route.pattern.converters}
            arguments = {"slug": study.slug} | {name: known.get(name) for name in names}
            with suppress(NoReverseMatch):
                pages.append(reverse(f"console:{route.name}", kwargs=arguments))
    responses = {page: client.get(page, follow=True) for page in pages if "None" not in page}
    work()
    return [
        (page, client)
        for page, response in responses.items()
        if response.status_code == 200 and "html" in response["Content-Type"]
    ]


@pytest.fixture
def pages(live_server, admin_client):
    study = make_study(
        ("slug: small", "slug: small\ndemo: true"),
        (EVERY_QUESTION.splitlines(keepends=True)[0], EVERY_QUESTION),
        ("    - type: play", "    - type: tutorial\n    - type: play"),
        ("    - type: debrief", "    - type: commentary\n    - type: debrief"),
        ("    - type: judge\n", JUDGE_STEPS),
    )
    return [*participant_pages(study), *console_pages(study, admin_client)]


@pytest.mark.filterwarnings("ignore:StreamingHttpResponse must consume")
def test_no_page_has_a_serious_violation(pages, live_server, browser):
    # An animation that fades in would be measured half way.
    page, found, kinds = browser.new_page(reduced_motion="reduce"), [], set()
    for path, client in pages:
        page.context.clear_cookies()
        cookies = [{"name": name, "value": each.value} for name, each in client.cookies.items()]
        page.context.add_cookies([each | {"url": live_server.url} for each in cookies])
        page.goto(live_server.url + path)
        page.wait_for_function("() => !document.querySelector('#game:empty')")
        kinds.add(page.locator("main").get_attribute("data-page"))
        page.evaluate(AXE_SCRIPT)
        found += [
            (path, violation["id"], violation["nodes"][0]["html"][:200])
            for violation in page.evaluate(VIOLATIONS)
            if violation["impact"] in ("serious", "critical")
        ]
    assert found == []
    assert {"questionnaire", "tutorial", "play", "commentary", "microphone", "feedback"} < kinds
    assert len(pages) > 35
