from pathlib import Path
from typing import Any

from django.core.management.base import CommandError, CommandParser

from agents import AgentError
from agents.episodes import setups_of
from agents.likeness.samples import read_folder
from agents.registry import check_added, find_for_operator
from agents.regression.rules import parse_rules
from agents.saved import MAX_NAME_LENGTH
from agents.spec import AgentSpec
from agents.tuning import (
    SCORES,
    CompletionRate,
    HighScore,
    Likeness,
    Objective,
    OwnObjective,
    Search,
)
from agents.tuning.own_objective import added_objectives
from agents.tuning.search import BUDGET, FRESH_RUNS
from lab import store
from lab.likeness import likeness_to, only_checking
from lab.management.base import LabCommand, check_writable, own_levels, progress_bar, write_whole
from lab.management.searches import InFile, InStudy, usual_place
from lab.pages import Result, fixed_rules_of, foes_of, tuning_page
from studies.management.base import find_study, migrate
from studies.models import Study


class Command(LabCommand):
    help = "Searches the parameters of an agent or of its foes, and saves the winner."
    title, template = "Tuning", "report/tuning.html"

    def add_arguments(self, parser: CommandParser) -> None:
        add = parser.add_argument
        add("agent", help="as for runagent; its settings are where the search starts")
        aim = parser.add_mutually_exclusive_group().add_argument
        aim("--score", type=str.lower, help=f"raise one of {', '.join(SCORES)}; by default full")
        aim("--completion", "--wins", type=float, metavar="RATE", help="or reach this, from 0 to 1")
        aim("--objective", metavar="FILE.py:NAME", help="or lower your own function of the runs")
        aim("--study", metavar="SLUG", help="or play like this study's players")
        aim("--recordings", type=Path, metavar="FOLDER", help="or play like these runs")
        vary = (
            "a parameter, NAME=LOW..HIGH, hands, errors, guards or raiders; by default the agent's"
        )
        add("--vary", nargs="+", action="extend", metavar="NAME", help=vary)
        add("--challenge", type=str.lower, help="by default houses, or all of a study's")
        add("--rule", nargs="+", action="extend", metavar="NAME=VALUE", help="a rule to change")
        add("--budget", type=int, default=BUDGET, help="candidates to try")
        add("--runs", type=int, help="for each candidate; by default 40, or 20 for likeness")
        add("--fresh-runs", type=int, default=FRESH_RUNS, help="to confirm a score or a rate")
        add("--seed", type=int, default=0)
        add("--name", type=str.lower, help="to save the winner under; by default AGENT-tuned")
        add("--out", type=Path, metavar="FILE", help="also write the saved agent here")
        add("--state", type=Path, metavar="FILE", help="keep the search here, to extend it later")
        super().add_arguments(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        agent = find_for_operator(options["agent"])
        study = None if options["study"] is None else find_study(options["study"])
        objective, players = _objective(agent, study, options)
        sizes = {key: options[key] for key in ("budget", "runs", "fresh_runs", "seed")}
        search = Search(agent, objective, options["vary"] or [], **sizes)
        name = _name(agent, search, study, options)
        check_writable(options["out"])
        own = options["state"]
        place = InFile(own) if own else usual_place(study, search.fingerprint)

        result = self._run(search, place) | {"saved": None}
        if name:
            saved = store.save(
                search.saved_agent(result, name), study, players, only_checking(objective)
            )
            result["saved"] = saved.versioned_name
            if options["out"]:
                write_whole(options["out"], saved.dumps())
        self.report(result, _lines(result), tuning_page, options)
        if not own:
            place.discard()

    def _run(self, search: Search, place: InFile | InStudy) -> dict[str, Any]:
        if state := place.read():
            try:
                search.resume(state)
            except AgentError as error:
                raise CommandError(f"{place}: {error}") from None
            self.stderr.write(f"Resuming after candidate {search.done}.", str)
        try:
            with progress_bar() as progress:
                return search.run(progress, place.keep)
        except KeyboardInterrupt:
            kept = f"Stopped after candidate {search.done}. The same command carries on from there."
            raise KeyboardInterrupt(kept) from None


def _objective(
    agent: AgentSpec, study: Study | None, options: Result
) -> tuple[Objective, set[str]]:
    """With the players whose runs it reads."""
    rules = parse_rules(" ".join(options["rule"] or []))
    if rules and (study or options["recordings"]):
        raise CommandError("For likeness, the rules are those of the runs: leave out --rule.")
    if study:
        return likeness_to(study, agent, options["challenge"])
    levels = own_levels(options)
    if folder := options["recordings"]:
        name = f"the recordings in {folder.resolve().name}"
        return Likeness(read_folder(folder, levels), name), set()
    setups = setups_of(options["challenge"] or "houses", levels, rules)
    if origin := options["objective"]:
        return OwnObjective(setups, added_objectives().get(origin) or origin), set()
    if options["completion"] is not None:
        return CompletionRate(setups, options["completion"]), set()
    return HighScore(setups, options["score"] or "full"), set()


def _name(agent: AgentSpec, search: Search, study: Study | None, options: Result) -> str | None:
    """None if only rules are searched, which leaves the agent as it is."""
    if all(each.is_rule for each in search.space.dimensions):
        if options["name"] or options["out"]:
            raise CommandError("Only rules are searched, so there is no agent for --name or --out.")
        return None
    plain = agent.info.name.removesuffix("-tuned")[: MAX_NAME_LENGTH - len("-tuned")]
    name: str = options["name"] or f"{plain}-tuned"
    check_added(agent)
    migrate()
    parent = store.stored(agent.info.versioned_name) if agent.recipe else None
    store.check_name(name, study or (parent.study if parent else None))
    return name


def _lines(result: Result) -> list[str]:
    check, trials = result["confirmation"], result["trials"]
    lines = [f"{result['agent']}, towards {result['aim']}, in {len(trials)} candidates:"]
    lines += ["  {name}: {start:g} -> {best:g}".format(**each) for each in result["parameters"]]
    lines += [
        f"{check['measure']}: {check['before']['value']:.3f} -> {check['after']['value']:.3f}",
        check["statement"],
    ]
    if "proxy" in check:
        lines.append(check["proxy"])
    if failures := [trial["failure"] for trial in trials if trial["failure"]]:
        lines.append(f"{len(failures)} of the candidates failed. The first: {failures[0]}")
    if result["saved"]:
        lines.append(f"Saved as {result['saved']}, which a study's pool can name.")
    if result["rules"]:
        lines += ["For a study's step:", f"  {foes_of(result)}"]
    if fixed := fixed_rules_of(result):
        lines.append(f"They were tuned with {fixed}, and other rules make another game.")
    return lines
