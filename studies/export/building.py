"""What a worker builds: exports, kept until they are deleted, and the API's current package."""

from typing import Any

from studies.export.package import fill_package, prepare_package, write_package
from studies.export.scope import Scope
from studies.findings.cached_results import Request, Result, computes, made_before
from studies.findings.report import report_html
from studies.models import Study

EXPORT = "export"
PACKAGE = "package"
OPTIONS = ("with_clips", "with_audio", "for_sharing")


@computes(EXPORT, once=True)
def export(request: Request) -> dict[str, Any]:
    """The report if the options say so, else the data package."""
    left_out = {}
    if request.options.get("report"):
        request.out.write_text(report_html(request.study), "utf-8")
    else:
        scope = Scope(request.study, **{name: request.options[name] for name in OPTIONS})
        with request.out.open("wb") as file:
            left_out = write_package(scope, file, request.progress)
    return {"size": request.out.stat().st_size, "left_out": in_words(left_out)}


def _scope_of(request: Request) -> Scope:
    return Scope(request.study, for_sharing=request.options["for_sharing"])


@computes(PACKAGE, prepare=lambda request: prepare_package(_scope_of(request)))
def current_package(request: Request) -> dict[str, Any]:
    """Each replaces the last, so a script that asks every night fills no disk."""
    with request.out.open("wb") as file:
        fill_package(_scope_of(request), file, request.progress)
    return {"size": request.out.stat().st_size}


def exports_of(study: Study) -> list[Result]:
    """The pilot's list is never hidden, so it must not lead to the real data."""
    return [
        each
        for each in made_before(study, EXPORT)
        if each.row.options.get("pilot", False) == study.viewed_as_pilot
    ]


def in_words(left_out: dict[str, int]) -> str:
    return ", ".join(f"{name}: {count}" for name, count in left_out.items())
