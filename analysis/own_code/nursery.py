"""The site's end of a nursery: a process that has some code loaded, and forks a child for each use.

The children start at once, and share most of their memory. `forking` is the other end.
"""

import os
import socket
import subprocess
import sys
import threading
from collections.abc import Mapping
from contextlib import suppress

# ONNX Runtime would otherwise report to its makers, from a thread of its own.
NO_TELEMETRY = {"ORT_DISABLE_TELEMETRY": "1"}
# A library that starts threads cannot be forked.
_ONE_THREAD = {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1", **NO_TELEMETRY}
_STANDARD_ERROR = 2


class Nursery:
    """Started when it is first needed. It ends with the process that started it.

    `module` is run with `origin` and the number of a socket, which it gives to `forking.hatch`.
    """

    def __init__(
        self, module: str, origin: str, variables: Mapping[str, str], niceness: int = 0
    ) -> None:
        self.origin, self._module, self._variables = origin, module, variables
        self._niceness = niceness
        self._lock = threading.Lock()
        self._arrivals: dict[int, socket.socket] = {}

    def new_line(self) -> socket.socket:
        """To a new child."""
        ours, theirs = socket.socketpair()
        with theirs, self._lock:
            try:
                socket.send_fds(self._arrivals[os.getpid()], [b"!"], [theirs.fileno()])
            except (KeyError, ConnectionError):
                self.close()
                self._arrivals[os.getpid()] = self._start()
                socket.send_fds(self._arrivals[os.getpid()], [b"!"], [theirs.fileno()])
        return ours

    def close(self) -> None:
        """Its children live on until their lines are closed."""
        while self._arrivals:
            self._arrivals.popitem()[1].close()

    def _start(self) -> socket.socket:
        ours, theirs = socket.socketpair()
        path = {"PYTHONPATH": os.pathsep.join(sys.path)}
        with theirs:
            process = subprocess.Popen(
                [sys.executable, "-u", "-P", "-m", self._module, self.origin, str(theirs.fileno())],
                env={**os.environ, **_ONE_THREAD, **path, **self._variables},
                stdin=subprocess.DEVNULL,
                # What it prints must not spoil a command's JSON.
                stdout=_STANDARD_ERROR,
                pass_fds=[theirs.fileno()],
                # Out of reach of Ctrl+C. Linux compares niceness only within one session.
                process_group=0,
            )
        # From here, so that its imports yield too. It may already be nicer, as this thread is.
        with suppress(PermissionError):
            usual = os.getpriority(os.PRIO_PROCESS, os.getpid())
            os.setpriority(os.PRIO_PROCESS, process.pid, usual + self._niceness)
        threading.Thread(target=process.wait, daemon=True).start()
        return ours
