import json
from dataclasses import asdict
from itertools import combinations
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser
from tqdm import tqdm

from analysis.errors import NotEstimable
from analysis.live import power as live
from analysis.live.drawing import Room
from analysis.live.simulation import Setting
from analysis.pairs.power import USUAL_LEAD, ComparisonPlan, PairDesign, VerdictPlan
from analysis.pairs.simulation import PairPopulation
from analysis.power import TARGET, Plan, advice, population_of, power, smallest
from analysis.simulation import Population
from analysis.tables import TableError
from analysis.verdict import PAIR_MARGIN, default_margin
from studies.management.tables import add_table_arguments, between, ratings_in

BAR = "{l_bar}{bar}| {remaining}"
MEETINGS = ("human-agent", "agent-agent", "all")
SPREADS = {"judge_sd": 0.8, "clip_sd": 0.5, "judge_by_source_sd": 0.3, "player_sd": 0.3}
# With each one's default, range and meaning.
LIVE: dict[str, tuple[float, float, float, str]] = {
    "rounds": (Room.rounds, 1, 20, "for each person"),
    "agents": (1, 1, 10, "with the control"),
    "arrivals": (float(Room.arrivals), 0.001, 1000, "new people in a minute"),
    "group": (Room.group, 1, 1000, "people who come at one moment"),
    "wait_seconds": (float(Room.wait_seconds), 1, 900, "before someone alone gets an agent"),
    "match_seconds": (float(Room.match_seconds), 1, 3600, "of one match"),
    "quitting": (Room.quitting, 0, 0.9, "the share who leave the study after a round"),
    "spoiling": (Setting.spoiling, 0, 0.9, "the chance that a person spoils a match"),
}


class Command(BaseCommand):
    help = "Simulates studies of many sizes, to find how large a study must be."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        def whole(name: str, default: int, low: int, high: int, help: str) -> None:
            kind = between(low, high, int)
            parser.add_argument(
                name, type=kind, default=default, metavar="N", help=f"{help} ({default})"
            )

        parser.add_argument(
            "--difference",
            type=between(-10, 10),
            help="true, agent less human (0). In pairs, a win rate less a half",
        )
        parser.add_argument(
            "--pairs",
            nargs="?",
            const=MEETINGS[0],
            choices=MEETINGS,
            help=f"plan choices in pairs, and say who meets ({MEETINGS[0]})",
        )
        parser.add_argument(
            "--compare",
            nargs="?",
            const="primary",
            choices=("primary", "holm"),
            help="plan to tell two sources apart in pairs, as the primary comparison or with Holm",
        )
        parser.add_argument(
            "--ties", type=between(0, 0.9), default=0, help="their share among like clips (0)"
        )
        whole("--trials", 12, 1, 200, "ratings or pairs for each judge")
        whole("--sources", 3, 2, 20, "the humans, the control and the agents")
        whole("--sets-per-player", 2, 1, 50, "human clips from one player")
        whole("--points", 5, 2, 11, "of the scale")
        whole("--studies", 300, 10, 100_000, "simulated for each size")
        whole("--seed", 1, 0, 2**31, "of the simulation")
        for name, default in SPREADS.items():
            parser.add_argument(
                _flag(name), type=between(0, 5), default=default, help=f"logits ({default})"
            )
        _add_live_arguments(parser)
        parser.add_argument(
            "--pilot", type=Path, metavar="FILE", help="take the scale and two SDs from its ratings"
        )
        add_table_arguments(parser)
        parser.add_argument("--json", action="store_true")

    def handle(self, *args: Any, **options: Any) -> None:
        if options["live"]:
            self._plan_live(options)
            return
        if given := [name for name in LIVE if options[name] is not None]:
            raise CommandError(f"{_flag(given[0])} is for a live test. Add --live.")
        try:
            is_of_pairs = options["pairs"] or options["compare"]
            plan = _of_pairs(options) if is_of_pairs else self._of_ratings(options)
            studies, seed = options["studies"], options["seed"]
            with tqdm(total=1, bar_format=BAR, disable=None, leave=False) as bar:
                table = power(plan, studies, seed, lambda done: bar.update(done - bar.n))
        except (TableError, NotEstimable) as error:
            raise CommandError(error) from None

        if options["json"]:
            population = plan.population if isinstance(plan, Plan) else plan.design.population
            margin = None if isinstance(plan, ComparisonPlan) else plan.margin
            about = {"verdict": plan.wanted, "margin": margin, "population": vars(population)}
            found = {
                "target": TARGET,
                "smallest": smallest(table),
                "sizes": table.to_dict("records"),
            }
            self.stdout.write(json.dumps(about | found))
        else:
            grid = table.pivot(index="sets", columns="judges", values="power")
            self.stdout.write(f"Share of simulated studies that end in “{plan.wanted}”:\n")
            self.stdout.write(grid.to_string(float_format="{:.0%}".format))
            self.stdout.write(f"\n{advice(plan, table, options['pairs'] != 'agent-agent')}")

    def _plan_live(self, options: dict[str, Any]) -> None:
        plan = _of_partners(options)
        try:
            with tqdm(total=1, bar_format=BAR, disable=None, leave=False) as bar:
                table = live.power(
                    plan, options["studies"], options["seed"], lambda done: bar.update(done - bar.n)
                )
        except NotEstimable as error:
            raise CommandError(error) from None
        if options["json"]:
            found = {"verdict": plan.wanted, "margin": plan.margin, "agents": plan.agents}
            sizes = {"smallest": live.smallest(plan, table), "sizes": table.to_dict("records")}
            self.stdout.write(json.dumps(found | asdict(plan.setting) | {"target": TARGET} | sizes))
        else:
            grid = table.pivot(index="rounds", columns="people", values="power")
            self.stdout.write(f"Share of simulated studies that end in “{plan.wanted}”:\n")
            self.stdout.write(grid.to_string(float_format="{:.0%}".format))
            self.stdout.write(f"\n{live.advice(plan, table)}\n{live.losses(plan, table)}")

    def _of_ratings(self, options: dict[str, Any]) -> Plan:
        if options["ties"]:
            raise CommandError("--ties is for pairs. Add --pairs or --compare.")
        population = Population.with_points(options["points"], **{n: options[n] for n in SPREADS})
        if options["pilot"]:
            pilot = ratings_in(options["pilot"], options)
            for note in pilot.notes:
                self.stderr.write(note, str)
            population = population_of(pilot.table, options["human"], population)
        margin = options["margin"] or default_margin((0, len(population.thresholds)))
        sources, trials, sets = (options[n] for n in ("sources", "trials", "sets_per_player"))
        difference = options["difference"] or 0
        return Plan(population, difference, margin, sources, trials, sets, options["interval"])


def _flag(name: str) -> str:
    return "--" + name.replace("_", "-")


def _add_live_arguments(parser: CommandParser) -> None:
    group = parser.add_argument_group(
        "a live test, in which a clip is a match and a player a partner"
    )
    group.add_argument("--live", action="store_true", help="plan its people and rounds")
    for name, (default, low, high, meaning) in LIVE.items():
        kind = between(low, high, type(default))
        group.add_argument(_flag(name), type=kind, metavar="N", help=f"{meaning} ({default:g})")


def _of_partners(options: dict[str, Any]) -> live.LivePlan:
    if given := [name for name in ("pairs", "compare", "ties", "pilot") if options[name]]:
        raise CommandError(f"{_flag(given[0])} does not go with --live.")
    of_room: dict[str, Any] = {
        name: default if options[name] is None else options[name]
        for name, (default, *_) in LIVE.items()
    }
    agents, spoiling = of_room.pop("agents"), of_room.pop("spoiling")
    population = Population.with_points(options["points"], **{n: options[n] for n in SPREADS})
    margin = options["margin"] or default_margin((1, options["points"]))
    setting = Setting(population, Room(**of_room), spoiling)
    return live.LivePlan(setting, options["difference"] or 0, margin, agents)


def _of_pairs(options: dict[str, Any]) -> VerdictPlan | ComparisonPlan:
    meeting, sources, difference = (
        options["pairs"] or "all",
        options["sources"],
        options["difference"],
    )
    has_humans, margin = meeting != "agent-agent", options["margin"] or PAIR_MARGIN
    if options["pilot"]:
        raise CommandError("--pilot takes ratings, and plans ratings. For pairs, give the SDs.")
    if margin >= 0.5:
        raise CommandError("In pairs, --margin is a share of the choices, under 0.5.")
    if not (has_humans or options["compare"]):
        raise CommandError("A verdict needs pairs with humans. For agents alone, add --compare.")
    population = PairPopulation(
        options["clip_sd"],
        options["judge_by_source_sd"],
        options["player_sd"] * has_humans,
        options["ties"],
    )
    pairings = [
        (a, b) for a, b in combinations(range(sources), 2) if a == 0 or meeting != "human-agent"
    ]
    sets_per_player = options["sets_per_player"] if has_humans else 1
    design = PairDesign(population, tuple(pairings), options["trials"], sets_per_player)
    if not options["compare"]:
        return VerdictPlan(design, difference or 0, margin, options["interval"])
    lead = USUAL_LEAD if difference is None else difference
    return ComparisonPlan(design, lead, (sources - 2, sources - 1), options["compare"] == "primary")
