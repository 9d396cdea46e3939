"""A study's report in parts: those of the results page, and the whole as one file."""

import re
from collections.abc import Iterable
from html import unescape
from typing import Any, NamedTuple

from django.template.loader import render_to_string

from replays.models import HUMAN
from studies.design.credit import terms_of
from studies.findings import references
from studies.findings.ablations import primary_gaps, primary_training
from studies.findings.automatic_judge import AUTOMATIC_JUDGE
from studies.findings.cached_results import current
from studies.findings.example_clip import with_frame
from studies.findings.heatmaps import HEATMAPS
from studies.findings.judgments import JUDGMENTS
from studies.findings.limitations import limitations
from studies.findings.play import PLAY
from studies.findings.precision import precision_of
from studies.findings.review import REVIEW
from studies.findings.review.earlier_results import as_shown
from studies.findings.review.materials import materials_of
from studies.findings.review.sensitivity import between_at_equal_score
from studies.findings.review.sources import spellings
from studies.findings.standalone import standalone
from studies.findings.suspicion import SUSPICION
from studies.findings.themes import THEMES
from studies.models import Study
from studies.naming import sources_of
from studies.pool.reuse.describing import accounts

LEVELS_MAPPED = 2
# By the name of each one's template, in `report/parts/`.
FIRST = {
    "answer": "The answer",
    "details": "In detail",
    "questions": "Other questions",
    "reasons": "Judges' reasons",
    "splits": "By judge",
    "participants": "Participants",
    "conduct": "How it was run",
    "methods": "Methods",
    "limitations": "Limitations",
    "availability": "Data and code",
}
LAST = {"materials": "What participants saw", "references": "References"}
# The other parts begin folded. The file is for a reader who does not know the study.
UNFOLDED = {"answer", "limitations"}
UNFOLDED_IN_THE_FILE = UNFOLDED | {"participants", "conduct", "methods", "availability"}


class Part(NamedTuple):
    name: str
    title: str
    html: str
    # Those of its methods that have a reference.
    methods: Iterable[str] = ()

    @property
    def headings(self) -> list[str]:
        """Those of its cards, without their tags, to say what it holds while it is folded."""
        found = re.findall(r"<h2[^>]*>([^<]+)", self.html)
        return list(dict.fromkeys(unescape(each).strip() for each in found))


def report_html(study: Study) -> str:
    more = [part(study) for part in (play_part, maps_part, automatic_judge_part, themes_part)]
    review = current(study, REVIEW)
    example = with_frame(review["example_clips"])
    return standalone(
        "report/study.html",
        f"{study.title} (pilot)" if study.viewed_as_pilot else study.title,
        **outline(study, current(study, JUDGMENTS), review, more, example=example),
    )


def outline(
    study: Study,
    judgments: dict[str, Any],
    review: dict[str, Any] | None,
    more: Iterable[Part] = (),
    **of_the_page: Any,
) -> dict[str, Any]:
    """What `report/outline.html` takes. A part with nothing to say is left out."""
    judge = study.design.judge
    interval = judge and judge.interval_method
    methods = [
        *references.of_judgments(judgments | (review or {}) | {"interval": interval}),
        *(method for part in more for method in part.methods),
    ]
    # After an upgrade, the page shows what an earlier release computed until that is made again.
    review = review if review and "paper" in review else None
    earlier = as_shown(study, (review or {}).get("earlier_results", []), judgments)
    context = of_the_page | {
        "study": study,
        "judgments": judgments,
        "review": review,
        "deleted": [each.reuse.title for each in accounts(study) if each.is_deleted],
        "unfolded": UNFOLDED if of_the_page.get("in_console") else UNFOLDED_IN_THE_FILE,
        "precision": precision_of(judgments),
        "limitations": limitations(study, judgments, review, earlier) if review else {},
        "primary_gaps": primary_gaps(judgments, review) if review else [],
        "primary_at_equal_score": between_at_equal_score(
            (review or {}).get("sensitivity"), judge.primary if judge else None
        ),
        "primary_training": primary_training(judgments, review) if review else [],
        "earlier_results": earlier,
        "strangers": _described_in_vain(study),
        "materials": materials_of(study),
        "references": references.references(methods),
        "licence": study.design.licence and terms_of(study.design.licence),
    }

    def rendered(titles: dict[str, str]) -> Iterable[Part]:
        for name, title in titles.items():
            yield Part(name, title, render_to_string(f"report/parts/{name}.html", context))

    parts = [*rendered(FIRST), *more, *rendered(LAST)]
    return context | {"parts": [part for part in parts if part.html.strip()]}


def _described_in_vain(study: Study) -> list[str]:
    """Names under `paper.agents` that fit no source, and so may be misspelt."""
    paper = study.design.paper
    known = {way for name in sources_of(study.design) if name != HUMAN for way in spellings(name)}
    return [each.name for each in (paper and paper.agents) or [] if each.name.lower() not in known]


def play_part(study: Study) -> Part:
    play = current(study, PLAY) if study.design.has_players else {}
    html = render_to_string("report/play.html", {"study": study, "play": play}) if play else ""
    return Part("scores", "Scores", html, references.of_play(play))


def maps_part(study: Study) -> Part:
    def of_top_levels(kind: str) -> list[dict[str, Any]]:
        first = current(study, kind)
        others = first.get("levels", [])[1:LEVELS_MAPPED]
        return [first, *(current(study, kind, level=each["level"]) for each in others)]

    heatmaps = of_top_levels(HEATMAPS)
    suspicions = of_top_levels(SUSPICION) if study.design.judge else []
    context = {
        "study": study,
        "heatmaps": list(map(_tested, heatmaps)),
        "suspicions": suspicions,
        "levels": len(heatmaps[0].get("levels", [])),
    }
    html = render_to_string("report/maps.html", context)
    return Part("maps", "Maps", html, references.of_maps(heatmaps, suspicions))


def _tested(level: dict[str, Any]) -> dict[str, Any]:
    """A map of a difference that could not be tested is left to the console."""
    rows = level.get("differences", [])
    return level | {
        "differences": [row for row in rows if not row.get("untested")],
        "untested": [row for row in rows if row.get("untested")],
    }


def automatic_judge_part(study: Study) -> Part:
    first = current(study, AUTOMATIC_JUDGE)
    others = (current(study, AUTOMATIC_JUDGE, agent=name) for name in first.get("agents", [])[1:])
    agents = [first, *others]
    has_result = any("result" in each for each in agents)
    html = render_to_string("report/pool_judge.html", {"agents": agents}) if has_result else ""
    return Part("automatic-judge", "Automatic judge", html, references.of_automatic_judge(agents))


def themes_part(study: Study) -> Part:
    books = current(study, THEMES)
    coded = [book for book in books if book["coded"] or book["left_out"]]
    html = render_to_string("report/themes.html", {"study": study, "books": books})
    return Part("themes", "Themes", html, references.of_themes(coded))
