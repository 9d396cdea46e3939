from typing import Any, NamedTuple

from django import template

from console.lab.access import has_lab
from console.prolific import urls as prolific
from replays.games.registry import games
from replays.models import Run
from studies.languages.gaps import gaps
from studies.lost_files import summary
from studies.models import Phase, Study
from studies.models.builds import steps_with_builds
from studies.playing.verification import is_verifiable
from studies.teams.roles import may_reach, role_in

register = template.Library()
register.inclusion_tag("console/lost_files.html", name="lost_files")(summary)
register.filter(is_verifiable)
register.filter(has_lab)


class Tab(NamedTuple):
    label: str
    # The names of its routes. It leads to the first.
    routes: tuple[str, ...]


@register.simple_tag(takes_context=True)
def tabs(context: Any, study: Study) -> list[Tab]:
    """The pages of a study that this researcher is offered."""
    design, role = study.design, role_in(study, context["user"])
    speech = any(phase.records_speech for phase in design.phases.values())
    uploaded = design.pool and design.pool.uploaded
    coding = "coding", "coding-resume", "coding-note"
    results = "results", "maps", "suspicion", "automatic-judge", "scores"
    lab = "Lab" if has_lab(study) else "Lab (scavenge only)"
    on_prolific = (str(each.name) for each in prolific.urlpatterns)
    offered = (
        (
            Tab(
                "Running",
                ("study", "recruiting", "surveys", "opening", "preregistration", *on_prolific),
            ),
            True,
        ),
        (Tab("Translations", ("translations",)), len(design.languages) > 1),
        (Tab("Monitor", ("monitor", "run")), True),
        (
            Tab(
                "Design",
                ("design", "design-part", "design-import", "duplicate", "next-agent", "media"),
            ),
            True,
        ),
        (Tab("Participants", ("participants", "participant", "erase")), True),
        (Tab("Builds", ("builds",)), steps_with_builds(design)),
        (
            Tab("Paths" if design.pool and design.pool.is_of_paths else "Videos", ("uploads",)),
            uploaded,
        ),
        (Tab("Pool", ("pool",)), design.pool),
        (Tab("Power", ("power",)), design.judge or design.live),
        (Tab("Results", (*results, "themes", "notes", "agent-versions")), True),
        (Tab("Coding", (*coding, "codebook", "codebook-delete", "coders")), True),
        (Tab("Transcripts", ("transcripts",)), speech),
        (Tab(lab, ("lab", "lab-tool", "experiment", "saved-agent")), not uploaded),
        (Tab("Data", ("exports",)), True),
        (Tab("Team", ("team",)), True),
        (Tab("Log", ("log",)), True),
    )
    return [tab for tab, applies in offered if applies and may_reach(role, tab.routes[0])]


@register.simple_tag(takes_context=True)
def may(context: Any, study: Study, route: str) -> bool:
    """Whether to offer a link or a button. The route checks again for itself."""
    return may_reach(role_in(study, context["user"]), route)


@register.filter
def can_be_watched(run: Run) -> bool:
    game = games().get(run.game)
    return bool(game and (game.replays_in_browser or game.stage))


@register.simple_tag
def translation_gaps(study: Study) -> list[str]:
    """While all is a draft, nobody meets them, and the checklist names them."""
    found = gaps(study.design)
    return found if found and study.phases.exclude(state=Phase.State.DRAFT).exists() else []
