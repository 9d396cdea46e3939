"""A process that has an environment's libraries loaded, and forks one child for each run.

The children start at once, and share most of their memory. Each socket that arrives is one run.
"""

import gc
import os
import signal
import socket
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module
from pathlib import Path

from replays.games.gymnasium.origins import adapter_at
from replays.games.gymnasium.process.messages import SECONDS_TO_START
from replays.games.gymnasium.process.serving import serve, within
from replays.games.gymnasium.process.stepper import Stepper

SECONDS_TO_WARM_UP, STEPS_TO_WARM_UP = 1, 100
THREADS = Path("/proc/self/task")


def main(origin: str, arrivals: socket.socket) -> None:
    with suppress(OSError):
        # For `ps` and `top`.
        Path("/proc/self/comm").write_text("environment")
    # Only Linux forks safely once libraries are loaded.
    for prepare in (_load, _warm_up) if THREADS.is_dir() else ():
        if not _go_on_after(prepare, origin):
            break
    gc.freeze()
    signal.signal(signal.SIGCHLD, _clear_up)
    while lines := socket.recv_fds(arrivals, 1, 1)[1]:
        with socket.socket(fileno=lines[0]) as line:
            if not os.fork():
                try:
                    os.setsid()
                    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
                    arrivals.close()
                    serve(origin, line)
                finally:
                    os._exit(0)


def _go_on_after(prepare: Callable[[str], None], origin: str) -> bool:
    """Tries it in a child, which carries on in this process's place if all went well.

    If not, each run meets the fault by itself, and reports it.
    """
    heard, said = os.pipe()
    if child := os.fork():
        os.close(said)
        went_well = os.read(heard, 1)
        os.waitpid(child, 0)
        if went_well:
            os._exit(0)
        os.close(heard)
        return False
    with suppress(BaseException), within(SECONDS_TO_START / 4):
        prepare(origin)
        if _can_fork():
            os.write(said, b"!")
            os.close(heard)
            os.close(said)
            return True
    os._exit(1)


def _can_fork() -> bool:
    """A fork keeps one thread, so a library that has started others would hang in it."""
    return len(list(THREADS.iterdir())) == 1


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
            if not _can_fork() or time.process_time() > until:
                break
            again = done or step % 25 == 0
            action = stepper.env.action_space.sample()
            done = (stepper.reset(step) if again else stepper.step(action)).done
        stepper.env.close()


def _clear_up(*_: object) -> None:
    """After each child that has ended, and after any process that its environment started."""
    with suppress(ChildProcessError):
        while child := os.waitpid(-1, os.WNOHANG)[0]:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(child, signal.SIGKILL)


if __name__ == "__main__":
    main(sys.argv[1], socket.socket(fileno=int(sys.argv[2])))
