"""A nursery's own process. Each socket that arrives is a line, and gets a child to serve it."""

import gc
import os
import select
import signal
import socket
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

_THREADS = Path("/proc/self/task")


def hatch(
    title: str,
    arrivals: socket.socket,
    preparations: Sequence[Callable[[], object]],
    seconds_for_each: float,
    serve: Callable[[socket.socket], None],
) -> None:
    """Prepares as far as it can without starting threads. `serve` must do what was left undone."""
    with suppress(OSError):
        # For `ps` and `top`.
        Path("/proc/self/comm").write_text(title)
    # Only Linux forks safely once libraries are loaded.
    for prepare in preparations if _THREADS.is_dir() else ():
        if not _go_on_after(prepare, seconds_for_each, arrivals):
            break
    gc.freeze()
    signal.signal(signal.SIGCHLD, _clear_up)
    while lines := socket.recv_fds(arrivals, 1, 1)[1]:
        with socket.socket(fileno=lines[0]) as line:
            # Or a program that the child starts would keep the line open after the child's end.
            line.set_inheritable(False)
            if not os.fork():
                try:
                    os.setpgid(0, 0)
                    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
                    arrivals.close()
                    serve(line)
                finally:
                    os._exit(0)


@contextmanager
def within(seconds: float) -> Iterator[None]:
    """Ends the process if the block takes longer. An unhandled signal stops native code too."""
    signal.setitimer(signal.ITIMER_REAL, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)


def give_way() -> None:
    """On Linux, this process then seldom interrupts another, and memory is taken from it first."""
    with suppress(OSError, AttributeError):
        os.sched_setscheduler(0, os.SCHED_BATCH, os.sched_param(0))
        Path("/proc/self/oom_score_adj").write_text("1000")


def can_fork() -> bool:
    """A fork keeps one thread, so a library that has started others would hang in it."""
    return len(list(_THREADS.iterdir())) == 1


def _go_on_after(prepare: Callable[[], object], seconds: float, arrivals: socket.socket) -> bool:
    """Tries it in a child, which carries on in this process's place if all went well.

    If not, each line's child meets the fault by itself, and reports it.
    """
    heard, said = os.pipe()
    if child := os.fork():
        os.close(said)
        news = select.poll()
        news.register(heard, select.POLLIN)
        news.register(arrivals, select.POLLHUP)
        if arrivals.fileno() in dict(news.poll()):
            # The site has gone.
            os.killpg(0, signal.SIGKILL)
        went_well = os.read(heard, 1)
        os.waitpid(child, 0)
        if went_well:
            os._exit(0)
        os.close(heard)
        return False
    with suppress(BaseException), within(seconds):
        prepare()
        if can_fork():
            os.write(said, b"!")
            os.close(heard)
            os.close(said)
            return True
    os._exit(1)


def _clear_up(*_: object) -> None:
    """After each child that has ended, and after any process that it started."""
    with suppress(ChildProcessError):
        while child := os.waitpid(-1, os.WNOHANG)[0]:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(child, signal.SIGKILL)
