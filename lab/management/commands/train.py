import json
from pathlib import Path
from typing import Any
from uuid import UUID

from django.core.management.base import CommandError, CommandParser

from agents.episodes import Progress, check_count, draw_episodes, part_of, setups_of
from agents.game_files import read_level
from agents.likeness.samples import play_episodes, read_folder
from agents.registry import find_for_operator
from agents.spec import LAYERS
from agents.training.training import LEAST_RUNS, MOST_RUNS, Plan, train
from agents.training.wording import sentences
from lab import store
from lab.demonstrations import Demonstrations, demonstrations
from lab.management.base import check_writable, progress_bar, write_whole
from replays.games.scavenge.management.commands._base import GameCommand
from studies.management.base import find_study, migrate

AGENT_RUNS = 100


class Command(GameCommand):
    help = "Trains context-guided on recorded runs, and saves it under a new name."

    def add_arguments(self, parser: CommandParser) -> None:
        add = parser.add_argument
        add("name", type=str.lower, help="for the saved agent")
        source = parser.add_mutually_exclusive_group(required=True).add_argument
        source("--study", metavar="SLUG", help="learn from its top skill group's completed runs")
        source("--recordings", type=Path, metavar="FOLDER", help="with a sub-folder a player")
        source("--agent", help="learn from its runs on `houses`")
        add("--groups", metavar="N|all", help="with --study: this many of the best skill groups")
        many: dict[str, Any] = {"nargs": "+", "action": "extend"}
        add("--level", **many, type=Path, metavar="FILE", help="with --recordings")
        add("--runs", type=int, help=f"with --agent (default {AGENT_RUNS})")
        add("--reward", type=int, default=0, metavar="RUNS", help="then improve it from reward")
        add("--gail", type=int, default=0, metavar="RUNS", help="end with adversarial imitation")
        add("--no-hands", action="store_true", help="do not give it hands")
        add("--no-errors", action="store_true", help="do not give it errors")
        add("--seed", type=int, default=0)
        add("--out", type=Path, metavar="FILE.json", help="write it here, not to the database")
        add("--json", action="store_true", help="print one JSON object")

    def handle(self, *args: Any, **options: Any) -> None:
        _check(options)
        plan = Plan(
            options["name"],
            options["reward"],
            not options["no_hands"],
            options["seed"],
            gail_runs=options["gail"],
            errors=not options["no_errors"],
        )
        study = find_study(options["study"]) if options["study"] else None
        out = options["out"]
        if not out:
            migrate()
            store.check_name(plan.name, study)
        with progress_bar() as progress:
            playing = 0.3 if options["agent"] else 0
            if study:
                runs, source = demonstrations(study, _groups(options["groups"] or "1"))
            elif folder := options["recordings"]:
                runs = read_folder(folder, map(read_level, options["level"] or []))
                source = f"the recordings of the folder '{folder.resolve().name}'"
            else:
                runs, source = _played(options, part_of(progress, 0, playing))
            agent, players = train(runs, source, plan, part_of(progress, playing, 1))
        if out:
            write_whole(out, agent.dumps())
        else:
            agent = store.save(agent, study, players if study else _behind(options["agent"]))
        name = str(out or agent.versioned_name)
        if options["json"]:
            self.stdout.write(json.dumps({"agent": name, **agent.provenance}))
            return
        for line in sentences(agent.provenance):
            self.stdout.write(line)
        for layer in filter(agent.provenance.get, LAYERS):
            rows = [row for row in agent.provenance[layer] if not row["unidentified"]]
            self.show({layer: {row["parameter"]: row["value"] for row in rows}})
        self.stdout.write(f"Saved as {name}.")


def _check(options: dict[str, Any]) -> None:
    for option, source in (("groups", "study"), ("level", "recordings"), ("runs", "agent")):
        if options[option] is not None and not options[source]:
            raise CommandError(f"--{option} goes with --{source}")
    if "" in (options["study"], options["agent"]):
        raise CommandError("--study and --agent need a name")
    if not (out := options["out"]):
        return
    if options["study"]:
        raise CommandError(
            "An agent trained on a study goes in the database, where a withdrawal can flag it: "
            "leave out --out. The console's Lab offers it as a file."
        )
    if out.suffix.lower() != ".json":
        raise CommandError(f"--out must end in .json, and {out} does not")
    check_writable(out)


def _behind(teacher: str | None) -> set[UUID]:
    """An agent that learns from a saved one is made from that one's players too."""
    saved = store.stored(teacher) if teacher else None
    return saved.fitted_to if saved else set()


def _groups(text: str) -> int | None:
    if text.lower() == "all":
        return None
    if text not in list("123456789"):
        raise CommandError(f"--groups must be from 1 to 9, or all, not '{text}'")
    return int(text)


def _played(options: dict[str, Any], progress: Progress) -> Demonstrations:
    count = AGENT_RUNS if options["runs"] is None else options["runs"]
    check_count("--runs", count, LEAST_RUNS, MOST_RUNS)
    spec, setups = find_for_operator(options["agent"]), setups_of("houses")
    runs = play_episodes(spec, draw_episodes(setups, count, f"teach/{options['seed']}"), progress)
    return Demonstrations(runs, f"the agent {spec.name}, not from people, each run as one player")
