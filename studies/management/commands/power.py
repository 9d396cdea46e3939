import json
from dataclasses import replace
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser
from tqdm import tqdm

from analysis.errors import NotEstimable
from analysis.power import TARGET, Plan, advice, population_of, power, smallest
from analysis.simulation import Population
from analysis.tables import TableError
from analysis.verdict import default_margin
from studies.management.tables import add_table_arguments, between, ratings_in

BAR = "{l_bar}{bar}| {remaining}"
SPREADS = {"judge_sd": 0.8, "clip_sd": 0.5, "judge_by_source_sd": 0.3, "player_sd": 0.3}


class Command(BaseCommand):
    help = "Simulates studies of many sizes, to find the judges and clips that a verdict needs."
    requires_system_checks = []

    def add_arguments(self, parser: CommandParser) -> None:
        def whole(name: str, default: int, low: int, high: int, help: str) -> None:
            kind = between(low, high, int)
            parser.add_argument(
                name, type=kind, default=default, metavar="N", help=f"{help} ({default})"
            )

        parser.add_argument(
            "--difference", type=between(-10, 10), default=0, help="true, agent less human (0)"
        )
        whole("--trials", 12, 1, 200, "ratings by each judge")
        whole("--sources", 3, 2, 20, "the humans, the control and the agents")
        whole("--sets-per-player", 2, 1, 50, "human clips from one player")
        whole("--points", 5, 2, 11, "of the scale")
        whole("--studies", 300, 10, 100_000, "simulated for each size")
        whole("--seed", 1, 0, 2**31, "of the simulation")
        for name, default in SPREADS.items():
            flag = "--" + name.replace("_", "-")
            parser.add_argument(
                flag, type=between(0, 5), default=default, help=f"logits ({default})"
            )
        parser.add_argument(
            "--pilot", type=Path, metavar="FILE", help="take the scale and two SDs from its ratings"
        )
        add_table_arguments(parser)
        parser.add_argument("--json", action="store_true")

    def handle(self, *args: Any, **options: Any) -> None:
        population = Population.with_points(options["points"], **{n: options[n] for n in SPREADS})
        try:
            if options["pilot"]:
                pilot = ratings_in(options["pilot"], options)
                for note in pilot.notes:
                    self.stderr.write(note, str)
                population = population_of(pilot.table, options["human"], population)
            margin = options["margin"] or default_margin((0, len(population.thresholds)))
            shape = (options[name] for name in ("sources", "trials", "sets_per_player"))
            plan = Plan(population, options["difference"], margin, *shape)
            plan = replace(plan, method=options["interval"])
            studies, seed = options["studies"], options["seed"]
            with tqdm(total=1, bar_format=BAR, disable=None, leave=False) as bar:
                table = power(plan, studies, seed, lambda done: bar.update(done - bar.n))
        except (TableError, NotEstimable) as error:
            raise CommandError(error) from None

        if options["json"]:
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
            self.stdout.write(f"\n{advice(plan, table)}")
