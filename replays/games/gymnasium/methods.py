"""What a report's reader must know of how an environment was played."""

from collections.abc import Iterator

from replays.games.gymnasium.record import LONGEST_WAIT_SECONDS, Rules


def described(title: str, rules: Rules) -> str:
    episodes = f" or {rules.episodes} episode{'s' * (rules.episodes > 1)}" if rules.episodes else ""
    pace = (
        f"in real time at {rules.steps_per_second} steps a second"
        if rules.real_time
        else "in turns"
    )
    return f"the Gymnasium environment {title}, {pace}, for {rules.seconds} s{episodes}"


def sentences(rules: Rules) -> Iterator[str]:
    yield (
        "Players saw the game's picture, and chose among the controls that they were offered. "
        "Agents got its observations, and were not held to those controls."
    )
    if rules.real_time:
        yield (
            "The server stepped the game. A run was left out if more than a tenth of its round "
            f"trips took over {rules.max_lag_ms} ms. An agent's actions were delayed by its "
            "matched player's round trips, unless they were recorded beforehand."
        )
    elif rules.real_timing:
        yield (
            f"Clips kept the players' time for each step, up to {LONGEST_WAIT_SECONDS} s. The "
            "agents' times were not their own: they were drawn at random from those of the "
            "matched player's run."
        )
    else:
        yield (
            f"All clips played at {rules.steps_per_second} steps a second, so the time that a "
            "player took to think did not show."
        )
    if rules.filmed:
        yield (
            "Clips were made from the frames that were kept of each run. An agent had its "
            "matched player's seed, but may have met other chance events."
        )
