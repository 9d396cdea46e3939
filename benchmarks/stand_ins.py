"""Whether `train` imitates simulated players who err: `python -m benchmarks.likeness --train`."""

from dataclasses import replace

import pandas as pd

from agents.episodes import draw_episodes, quietly, setups_of
from agents.likeness.features import LABELS, features
from agents.likeness.samples import play_episodes
from agents.registry import find, spec_of
from agents.spec import AgentSpec
from agents.training.examples import examples_of
from agents.training.slips import Slips, slips_of
from agents.training.training import Plan, train, with_gail
from analysis.automatic_judge import judge

# Training is told none of this. Only the first stand-in decides as the learner can.
BASES = ("context-guided", "greedy", "reference")
HIDDEN = {
    "start_ms": (1300, 500, 1000),
    "reaction_ms": (320, 170, 280),
    "hold_ms": (140, 60, 120),
    "overshoot_ms": (70, 55, 15),
    "hesitation": (0.06, 0.09, 0.04),
    "pause_ms": (850, 400, 1000),
    "margin": (4, 3.5, 1.5),
    "bag_error": (0.45, 0.3, 0.7),
    "forgetting": (3, 2.5, 4),
    "wavering": (3, 4.5, 2),
    "drift": (0.8, 0.25, 0.7),
    "walk_in": (0.4, 1.8, 2.2),
    "time_error": (3, 2.5, 4),
}
SHOWN_RUNS, GAIL_RUNS, TEST_RUNS = 100, 400, 200
# The errors are fitted to these, and the automatic judge has none of them.
WITH_SLIPS = LABELS | {name: name for name in Slips._fields}


def imitated(base: str, seed: int) -> float:
    """Prints the fit and the AUCs, and gives the AUC of the agent that had all the training."""
    hidden = {name: values[BASES.index(base)] for name, values in HIDDEN.items()}
    stand_in, houses = replace(find(f"{base}+hands+errors"), settings=hidden), setups_of("houses")
    shown = play_episodes(stand_in, draw_episodes(houses, SHOWN_RUNS, f"shown/{seed}"))
    fitted = train(shown, "a stand-in", Plan("pupil", seed=seed)).agent
    print(f"A stand-in built on {base}: hidden, found, standard error")
    for row in fitted.provenance["errors"]:
        name, doubt = row["parameter"], "not identified" * bool(row["unidentified"])
        numbers = hidden[name], row["value"], row["standard_error"] or 0
        print(f"  {name:12}", *(f"{each:6.2f}" for each in numbers), doubt, flush=True)

    target = _measured(stand_in, f"target/{seed}")
    _auc("itself", target, stand_in, seed)
    cloned = train(shown, "a stand-in", Plan("pupil", hands=False, errors=False)).agent
    _auc("cloning alone", target, spec_of(cloned), seed)
    _auc("hands and errors", target, spec_of(fitted), seed)
    # The last stage of `train`, without repeating those before it.
    recordings, plan = [r.recording for r in shown], Plan("pupil", seed=seed, gail_runs=GAIL_RUNS)
    imitating, report = with_gail(
        fitted, recordings, [*map(examples_of, recordings)], plan, quietly
    )
    label = "and GAIL" if report["gail"]["kept"] else "GAIL not kept"
    return _auc(label, target, spec_of(imitating), seed)


def _measured(agent: AgentSpec, seed: str) -> pd.DataFrame:
    """Runs on the held-out houses, each by a player of its own."""
    runs = play_episodes(agent, draw_episodes(setups_of("evaluation"), TEST_RUNS, seed))
    table = pd.DataFrame(features(r.recording) | slips_of(r.recording)._asdict() for r in runs)
    return table.astype(float).fillna(0).assign(player=[f"{seed} {r.player}" for r in runs])


def _auc(label: str, target: pd.DataFrame, agent: AgentSpec, seed: int) -> float:
    sides = target.assign(is_agent=False), _measured(agent, f"agent/{seed}").assign(is_agent=True)
    both = pd.concat(sides, ignore_index=True)
    usual, stricter = (judge(both, each, "the stand-in", label) for each in (LABELS, WITH_SLIPS))
    figure = "{auc:.2f} ({low:.2f} to {high:.2f})".format
    print(f"  {label:17} AUC {figure(**usual)}, with the errors' statistics {figure(**stricter)}")
    tell = "    {measure}: {direction}, {agent_median:.3g} against {target_median:.3g}".format
    for row in stricter["measures"][:4]:
        if row["gives_away"]:
            print(tell(**row))
    return usual["auc"]
