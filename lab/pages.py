"""A result of the automatic judge, a search or a comparison, made ready for its template."""

from collections.abc import Mapping
from typing import Any

from analysis.figures import automatic_judge, regression, tuning

Result = Mapping[str, Any]


def judge_page(result: Result) -> dict[str, Any]:
    """For `report/automatic_judge.html`."""
    return {"result": result, "figures": _as_json(automatic_judge.figures(result))}


def tuning_page(result: Result) -> dict[str, Any]:
    """For `report/tuning.html`."""
    failed = [trial for trial in result["trials"] if trial["failure"]]
    figures = _as_json(tuning.figures(result))
    return {
        "result": result,
        "failed": failed,
        "foes": foes_of(result),
        "fixed": fixed_rules_of(result),
        "figures": figures,
    }


def foes_of(result: Result) -> str:
    """The tuned rules, as a study file has them."""
    rules = ", ".join(f"{name}: {value}" for name, value in result["rules"].items())
    return f"{result.get('foes', 'guards')}: {{{rules}}}"


def fixed_rules_of(result: Result) -> str:
    """The changed rules under which others were tuned. Earlier releases did not store them."""
    return " ".join(f"{name}={value}" for name, value in result.get("fixed_rules", {}).items())


def regression_page(result: Result) -> dict[str, Any]:
    """For `report/regression.html`."""
    return {
        "result": result,
        "alarms": [
            test | {"label": regression.label_of(test)}
            for test in result["tests"]
            if test["changed"]
        ],
        "effects": regression.effects(result).to_json(),
        "maps": list(_as_json(regression.maps(result)).items()),
    }


def _as_json(figures: Mapping[str, Any]) -> dict[str, str]:
    return {name: figure.to_json() for name, figure in figures.items()}
