"""Bootstrap bias correction of the cloned weights. See docs/errors.md."""

from collections.abc import Callable, Sequence
from random import Random

from agents.builtin.guided.model import Model
from agents.builtin.guided.options import FEATURES
from agents.episodes import Episode, Progress, draw_episodes
from agents.training.cloning import PRIOR_VARIANCE, Demonstration, fit
from agents.training.examples import examples_of
from agents.training.gradients import weights_of, with_weights
from scavenge.recording import Recording

MOST_RUNS = 200


def runs_to_play(demonstrations: int) -> int:
    return min(2 * demonstrations, MOST_RUNS)


def debias(
    cloned: Model,
    target: Sequence[Recording],
    play: Callable[[Episode], Recording],
    seed: int,
    progress: Progress,
) -> Model:
    """Cloning takes a player's mistakes for choices, so a clone with errors would slip twice.

    The clone is cloned in turn, and whatever that does to its weights is taken off them.
    """
    count = runs_to_play(len(target))
    setups = Random(seed).sample([run.setup for run in target], len(target))
    runs: list[Demonstration] = []
    for episode in draw_episodes(setups, count, f"debias/{seed}"):
        runs.append(Demonstration("", "", examples_of(play(episode))))
        progress(len(runs) / count)
    # The prior must weigh as much against these runs as it did against the demonstrations.
    prior_variance = PRIOR_VARIANCE * len(target) / count
    again = Model({about: fit(runs, about, prior_variance) for about in FEATURES}, cloned.goals)
    return with_weights(cloned, 2 * weights_of(cloned) - weights_of(again))
