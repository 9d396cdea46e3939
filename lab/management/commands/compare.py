from collections.abc import Iterator
from typing import Any

from django.core.management.base import CommandParser

from agents.comparison import Plan, compare, read_conditions, wording
from agents.comparison.plan import RUNS, WITHIN
from agents.episodes import setups_of
from agents.registry import find_for_operator
from agents.regression.rules import parse_rules
from lab.comparison_page import comparison_page
from lab.management.base import LabCommand, own_levels, progress_bar
from lab.pages import Result


class Command(LabCommand):
    help = "Lets agents play the same levels and seeds, under any rules, and tests how they differ."
    title, template = "Comparison", "report/comparison.html"

    def add_arguments(self, parser: CommandParser) -> None:
        add = parser.add_argument
        many: dict[str, Any] = {"nargs": "+", "action": "extend", "default": []}
        add(
            "conditions",
            nargs="+",
            metavar="CONDITION",
            help="an agent, as for runagent, and any rules to change: 'sneaker guard_speed=70'",
        )
        add("--challenge", type=str.lower, default="houses", help="by default houses")
        add("--variant", **many, metavar="NAME=VALUE", help="also play each with this change")
        add("--rule", **many, metavar="NAME=VALUE", help="change this rule for all")
        add("--runs", type=int, default=RUNS, help=f"for each condition and level ({RUNS})")
        add("--seed", type=int, default=0)
        add("--within", type=float, default=WITHIN, help=f"a gathering's width in tiles ({WITHIN})")
        add("--all-pairs", action="store_true", help="compare each condition with every other")
        add("--workers", type=int, default=1, help="processes that play at once")
        super().add_arguments(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        rules = parse_rules(" ".join(options["rule"]))
        plan = Plan(
            options["challenge"],
            setups_of(options["challenge"], own_levels(options), rules),
            read_conditions(options["conditions"], options["variant"], find_for_operator),
            **{name: options[name] for name in ("runs", "seed", "within", "all_pairs")},
        )
        with progress_bar() as progress:
            result = compare(plan, workers=options["workers"], progress=progress)
        self.report(result, list(_lines(result)), comparison_page, options)


def _lines(result: Result) -> Iterator[str]:
    yield result["statement"]
    yield wording.design(result)
    width = max(len(each["name"]) for each in result["conditions"])
    for name, outcome in result["outcomes"].items():
        yield f"\n{outcome['label'].capitalize()}"
        for each in result["conditions"]:
            if row := each["outcomes"].get(name):
                yield f"  {each['name']:<{width}}  {wording.mean_text(row, outcome['kind'])}"
        tested = [each for each in result["comparisons"] if name in each["outcomes"]]
        told = [c for c in tested if name == result["score"] or c["outcomes"][name]["differs"]]
        yield from (f"  {wording.finding(result, each, name)}" for each in told)
        if len(told) < len(tested):
            yield f"  No {'other ' * bool(told)}comparison shows a difference."
    if mapped := [each for each in result["comparisons"] if each["heatmaps"]["differs"]]:
        yield "\nHeatmaps"
        for each in mapped:
            p = wording.p_text(each["heatmaps"]["p_holm"])
            yield f"  {each['condition']} differs from {each['baseline']}: adjusted p {p}."
    if notes := [note for part in result["notes"].values() for note in part]:
        yield "\n" + "\n".join(notes)
