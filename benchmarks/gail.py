"""What GAIL adds to cloning, on held-out houses: `python -m benchmarks.gail [STAND-IN…]`."""

import argparse
from dataclasses import replace
from statistics import fmean

from agents.episodes import draw_episodes, quietly, setups_of
from agents.likeness.judging import judge_runs
from agents.likeness.samples import Played, matched_episodes, play_episodes
from agents.registry import find, spec_of
from agents.spec import AgentSpec
from agents.training.discriminator import Discriminator
from agents.training.examples import Example, examples_of
from agents.training.training import Plan, train, with_gail
from scavenge.recording import verify
from scavenge.score import score

RUNS, GAIL_RUNS = 100, 400


def choices_in(runs: list[Played]) -> list[list[Example]]:
    return [examples_of(run.recording) for run in runs]


def compare(stand_in: AgentSpec, seed: int) -> None:
    houses = setups_of("houses")
    shown = play_episodes(stand_in, draw_episodes(houses, RUNS, f"shown/{seed}"))
    plan = Plan("pupil", seed=seed, errors=False)
    cloned = train(shown, "a stand-in", plan).agent
    recordings, plan = [run.recording for run in shown], replace(plan, gail_runs=GAIL_RUNS)
    imitating, report = with_gail(cloned, recordings, choices_in(shown), plan, quietly)
    checked = "in training: {before:.3f} to {after:.3f}, kept: {kept}".format(**report["gail"])
    print(stand_in.name, checked)

    target = play_episodes(stand_in, draw_episodes(setups_of("evaluation"), RUNS, f"test/{seed}"))
    discriminator = Discriminator(choices_in(target))
    agents = {"cloning": spec_of(cloned), "and GAIL": spec_of(imitating), "itself": stand_in}
    for label, agent in agents.items():
        runs = play_episodes(agent, matched_episodes(target, f"agent/{seed}"))
        judged = judge_runs(target, runs, ("the stand-in", label))
        collection = fmean(score(verify(run.recording)).collection for run in runs)
        print(
            f"  {label:9} discriminator {discriminator.judge(choices_in(runs)).auc:.3f},",
            "automatic judge {auc:.3f} ({low:.3f} to {high:.3f}),".format(**judged),
            f"collection {collection:.3f}",
            flush=True,
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("stand_ins", nargs="*", default=["greedy+hands", "nearest+hands"])
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    for name in options.stand_ins:
        compare(find(name), options.seed)


if __name__ == "__main__":
    main()
