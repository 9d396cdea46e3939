"""What to cite for the methods that a report has used, and for no others."""

from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML

Data = dict[str, Any]


@cache
def _known() -> dict[str, dict[str, Any]]:
    return dict(YAML(typ="safe").load(Path(__file__).with_suffix(".yaml").read_text("utf-8")))


def references(methods: Iterable[str]) -> list[dict[str, Any]]:
    used = set(methods)
    return [{"id": name} | entry for name, entry in _known().items() if name in used]


def of_judgments(found: Data) -> Iterator[str]:
    ratings, choices, pairs = (found.get(name) or {} for name in ("ratings", "choices", "pairs"))
    rated, chosen, ranked = (each.get("sources", {}).values() for each in (ratings, choices, pairs))
    contrasts = [*ratings.get("contrasts", []), *pairs.get("contrasts", [])]
    has_strengths = _any(ranked, "strength")
    has_intervals = _any([*rated, *chosen], "low")
    used = {
        "equivalence": _any([*rated, *chosen], "difference_low_90"),
        "clustering": has_intervals or has_strengths,
        "satterthwaite": has_strengths or (has_intervals and found["interval"] == "satterthwaite"),
        "banerjee": has_intervals,
        "mid-p": _any([*rated, *chosen], "lapses"),
        "holm": _any([*rated, *chosen, *contrasts], "p_holm"),
        "ranks": (len(rated) > 1 and _any(rated, "rank_low")) or _any(ranked, "rank_low"),
        "bradley-terry": has_strengths,
        "davidson": has_strengths and pairs["ties"],
        "kaplan-meier": (found.get("detection") or {}).get("shown"),
        "ordinal": ratings.get("ordinal_model"),
        "detection": _any(rated, "d_prime"),
        "krippendorff": _any([ratings], "alpha_ordinal"),
        "icc": _any([ratings, *found.get("questions", [])], "icc"),
        "cronbach": _any(found.get("scales", []), "alpha"),
    }
    yield from _named(used)
    yield from _of_the_live_test(found.get("live") or {})


def _of_the_live_test(live: Data) -> Iterator[str]:
    rows = live.get("sources", {}).values()
    used = {
        "botprize": rows,
        "equivalence": _any(rows, "difference_low_90"),
        "dyadic": _any(rows, "low"),
        "satterthwaite": _any(rows, "low"),
        "holm": _any(rows, "p_holm"),
        "detection": _any(rows, "d_prime"),
    }
    return _named(used)


def of_play(play: Data) -> Iterator[str]:
    tables = (
        rows
        for challenge in play.get("challenges", [])
        for rows in (challenge["sources"], *(each["rows"] for each in challenge["factors"]))
    )
    is_tested = any(_any(rows, "rank_biserial") for rows in tables)
    has_groups = _any([play.get("skill") or {}], "groups")
    return _named({"mann-whitney": is_tested, "holm": is_tested, "skill": has_groups})


def of_maps(heatmaps: list[Data], suspicions: list[Data]) -> Iterator[str]:
    is_tested = any(_any(level.get("differences", []), "p") for level in heatmaps)
    correlated = suspicions and (suspicions[0].get("correlates") or {}).get("rows")
    used = {
        "entropy": any(_any(level.get("maps", []), "pooled_entropy") for level in heatmaps),
        "map-test": is_tested,
        "spearman": correlated,
        "holm": is_tested or correlated,
    }
    return _named(used)


def of_automatic_judge(agents: list[Data]) -> Iterator[str]:
    results = [each["result"] for each in agents if "result" in each]
    has_measures = any(each["measures"] for each in results)
    return _named({"auc": results, "holm": has_measures, "spearman": _any(results, "agreement")})


def of_themes(books: list[Data]) -> Iterator[str]:
    return _named({"krippendorff": _any([each.get("agreement") or {} for each in books], "alpha")})


def _any(rows: Iterable[Data], figure: str) -> bool:
    return any(row.get(figure) is not None for row in rows)


def _named(used: Data) -> Iterator[str]:
    return (method for method, is_used in used.items() if is_used)
