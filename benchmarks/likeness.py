"""Whether an agent comes to play like a simulated player: `python -m benchmarks.likeness`.

By default, `tune` searches for hidden hands. With --train, `train` imitates stand-ins who also err.
"""

import argparse
from dataclasses import replace
from time import process_time

from agents.episodes import draw_episodes, setups_of
from agents.likeness.judging import judge_runs
from agents.likeness.samples import Played, play_episodes
from agents.registry import find
from agents.spec import AgentSpec
from agents.tuning import Likeness, Search
from benchmarks.stand_ins import BASES, imitated

AGENT = find("reference+hands")
# A slower and less steady player than the default hands. The search is told only their bounds.
HIDDEN = {
    "start_ms": 1300,
    "reaction_ms": 320,
    "hold_ms": 140,
    "overshoot_ms": 70,
    "hesitation": 0.06,
    "pause_ms": 850,
}
RUNS = 200


def sample(agent: AgentSpec, seed: str) -> list[Played]:
    """Each run is a player of its own."""
    runs = play_episodes(agent, draw_episodes(setups_of("houses"), RUNS, seed))
    return [run._replace(player=f"{seed} {run.player}") for run in runs]


def auc(label: str, target: list[Played], agent: list[Played]) -> dict:
    found = judge_runs(target, agent, ("the target", label))
    print("{}: AUC {auc:.3f} ({low:.3f} to {high:.3f})".format(label, **found), flush=True)
    return found


def tuned_towards_hidden_hands(seed: int) -> dict[str, bool]:
    hidden = replace(AGENT, settings=HIDDEN)
    target = sample(hidden, f"target/{seed}")
    started = process_time()
    result = Search(AGENT, Likeness(target, "the target"), ["hands"], seed=seed).run()
    print(f"{len(result['trials'])} candidates in {process_time() - started:.0f} s of CPU")
    print(result["confirmation"]["statement"])
    print(f"hidden: {HIDDEN}\nfound:  {result['settings']}", flush=True)

    fresh, tuned = sample(hidden, f"fresh/{seed}"), replace(AGENT, settings=result["settings"])
    after = auc("after", fresh, sample(tuned, f"agent/{seed}"))
    before = auc("before", fresh, sample(AGENT, f"agent/{seed}"))
    same = auc("the same agent twice", fresh, target)
    return {
        "the AUC starts over 0.9": before["auc"] > 0.9,
        "the AUC ends under 0.65": after["auc"] < 0.65,
        "for the same agent, the interval includes 0.5": same["low"] <= 0.5 <= same["high"],
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--train", action="store_true")
    parser.add_argument("--base", choices=BASES, help="with --train: only this stand-in")
    options = parser.parse_args()
    if options.train:
        results = {
            f"against {base}, the AUC ends at 0.65 or less": imitated(base, options.seed) <= 0.65
            for base in ([options.base] if options.base else BASES)
        }
    else:
        results = tuned_towards_hidden_hands(options.seed)
    for goal, met in results.items():
        print("met:   " if met else "MISSED:", goal)
    raise SystemExit(not all(results.values()))


if __name__ == "__main__":
    main()
