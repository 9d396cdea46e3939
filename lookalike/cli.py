"""The `lookalike` command, which is also `manage.py`."""

import errno
import gc
import io
import os
import sys

from lookalike import search_path  # noqa: F401

# isort: split

from django.core.management import execute_from_command_line
from django.db import OperationalError

from jobs.temp_folders import leaving_no_temp_files
from replays.games import GameError

# At Python's usual 700, a sixth of the time to start goes on looking for garbage.
ALLOCATIONS_A_COLLECTION = 20_000
CANNOT_WRITE = (errno.EACCES, errno.EPERM, errno.EROFS, errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


def use_settings() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "lookalike.settings")
    # ONNX Runtime, which policies and speech use, would otherwise report to its makers.
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")


def main() -> None:
    gc.set_threshold(ALLOCATIONS_A_COLLECTION)
    # A name from someone's file may have letters that a pipe on Windows cannot carry.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    use_settings()
    try:
        with leaving_no_temp_files():
            execute_from_command_line(sys.argv)
    except KeyboardInterrupt:
        sys.exit(130)
    except GameError as error:
        if "--traceback" in sys.argv:
            raise
        sys.exit(str(error))
    except OperationalError as error:
        if "--traceback" in sys.argv:
            raise
        sys.exit(f"The database cannot be used: {error}\n`lookalike status` may say why.")
    except OSError as error:
        if "--traceback" in sys.argv or error.errno not in CANNOT_WRITE:
            raise
        sys.exit(f"Cannot use {error.filename or 'the disk'}: {error.strerror}.")
