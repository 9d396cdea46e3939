"""The whole report of a study, as one file. A section that the study lacks is empty."""

from django.template.loader import render_to_string

from studies.findings.automatic_judge import AUTOMATIC_JUDGE
from studies.findings.cached_results import current
from studies.findings.heatmaps import HEATMAPS
from studies.findings.judgments import JUDGMENTS
from studies.findings.play import PLAY
from studies.findings.standalone import standalone
from studies.findings.suspicion import SUSPICION
from studies.findings.themes import THEMES
from studies.models import Study

LEVELS_MAPPED = 2


def report_html(study: Study) -> str:
    return standalone(
        "report/study.html",
        f"{study.title} (pilot)" if study.viewed_as_pilot else study.title,
        study=study,
        judgments=current(study, JUDGMENTS),
        sections=[
            section(study)
            for section in (play_section, maps_section, automatic_judge_section, themes_section)
        ],
    )


def play_section(study: Study) -> str:
    if not study.design.play:
        return ""
    return render_to_string("report/play.html", {"study": study, "play": current(study, PLAY)})


def maps_section(study: Study) -> str:
    def of_top_levels(kind: str) -> list[object]:
        first = current(study, kind)
        others = first.get("levels", [])[1:LEVELS_MAPPED]
        return [first, *(current(study, kind, level=each["level"]) for each in others)]

    context = {
        "study": study,
        "heatmaps": of_top_levels(HEATMAPS),
        "suspicions": of_top_levels(SUSPICION) if study.design.judge else [],
    }
    return render_to_string("report/maps.html", context)


def automatic_judge_section(study: Study) -> str:
    first = current(study, AUTOMATIC_JUDGE)
    others = (current(study, AUTOMATIC_JUDGE, agent=name) for name in first.get("agents", [])[1:])
    agents = [first, *others]
    if not any("result" in each for each in agents):
        return ""
    return render_to_string("report/pool_judge.html", {"agents": agents})


def themes_section(study: Study) -> str:
    coded = [book for book in current(study, THEMES) if book["coded"] or book["left_out"]]
    return render_to_string("report/themes.html", {"study": study, "books": coded}) if coded else ""
