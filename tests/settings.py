"""The real settings, in a home that is thrown away, and never on a real site's servers."""

import gc
import os
import sys
import tempfile

from lookalike.cli import ALLOCATIONS_A_COLLECTION
from tests.support.environment import without_a_site

gc.set_threshold(ALLOCATIONS_A_COLLECTION)
# Or each of the hundreds of processes that the tests start would compile the project again.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
sys.dont_write_bytecode = False
_home = tempfile.TemporaryDirectory(prefix="lookalike-tests-")
for _name in os.environ.keys() - without_a_site(os.environ).keys():
    del os.environ[_name]
os.environ["LOOKALIKE_HOME"] = _home.name
# Set by `tests.on_servers`. Each of pytest's processes has a Redis database of its own.
if "TEST_DATABASE_URL" in os.environ:
    _number = os.environ.get("PYTEST_XDIST_WORKER", "gw0").removeprefix("gw")
    os.environ["DATABASE_URL"] = os.environ["TEST_DATABASE_URL"]
    os.environ["REDIS_URL"] = os.environ["TEST_REDIS_URL"].removesuffix("0") + _number
# As the `lookalike` command does: ONNX Runtime would report its use to its makers.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
# Playwright keeps an event loop running in the main thread, which Django takes for async code.
os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "true"

from lookalike.settings import *  # noqa: E402, F403

CELERY_BROKER_URL = "memory://"
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
# No connection can be made to this. The fixture `prolific` answers in its place.
PROLIFIC_API = "stand-in://127.0.0.1:1/api/v1/"
SPEECH_MODEL = ""
# Or a child process would starve beside the other tests.
WORKER_NICENESS = 0
# Every test's participants come from one address.
ENROLMENTS_AN_HOUR = 10**9
# A connection that a thread kept would stop the test database from being dropped.
DATABASES["default"]["CONN_MAX_AGE"] = 0  # noqa: F405
if "init_command" in (_options := DATABASES["default"]["OPTIONS"]):  # noqa: F405
    # The test database need not outlive a power cut. A `Site` keeps the real setting.
    _options["init_command"] += "; PRAGMA synchronous=OFF"
