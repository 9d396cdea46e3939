"""A process that has an environment's libraries loaded, and forks one child for each run."""

import socket
import sys
import time
from contextlib import suppress
from functools import partial
from importlib import import_module

from analysis.own_code.forking import can_fork, hatch, within
from replays.games.gymnasium.origins import adapter_at
from replays.games.gymnasium.process.messages import SECONDS_TO_START
from replays.games.gymnasium.process.serving import serve
from replays.games.gymnasium.process.stepper import Stepper

SECONDS_TO_WARM_UP, STEPS_TO_WARM_UP = 1, 100


def main(origin: str, arrivals: socket.socket) -> None:
    preparations = [partial(_load, origin), partial(_warm_up, origin)]
    hatch("environment", arrivals, preparations, SECONDS_TO_START / 4, partial(serve, origin))


def _load(origin: str) -> None:
    adapter_at(origin).make().close()
    # Gymnasium's own environments import these only when they first render.
    with suppress(ImportError):
        import_module("pygame.gfxdraw")
    import_module("PIL.Image").preinit()


def _warm_up(origin: str) -> None:
    """Fills the library's caches: MiniGrid is slow to draw each kind of square at first."""
    stepper, done = Stepper(adapter_at(origin)), True
    with within(3 * SECONDS_TO_WARM_UP):
        until = time.process_time() + SECONDS_TO_WARM_UP
        for step in range(STEPS_TO_WARM_UP):
            if not can_fork() or time.process_time() > until:
                break
            again = done or step % 25 == 0
            action = stepper.env.action_space.sample()
            done = (stepper.reset(step) if again else stepper.step(action)).done
        stepper.env.close()


if __name__ == "__main__":
    main(sys.argv[1], socket.socket(fileno=int(sys.argv[2])))
