"""An empty SQLite database to copy, as migrating one takes several seconds."""

import fcntl
import hashlib
import os
import shutil
import subprocess
import sys
import tempfile
from functools import cache
from pathlib import Path

from tests.support.environment import without_a_site

ROOT = Path(__file__).parents[2]
DATABASE = "lookalike.sqlite3"
# What decides its tables. The requirements stand for the migrations of Django and other libraries.
MADE_FROM = "*/migrations/*.py", "replays/fields.py", "requirements.txt"


@cache
def migrated_database():
    """The first process that asks makes it. Later runs use it until a migration changes."""
    sources = sorted(path for pattern in MADE_FROM for path in ROOT.glob(pattern))
    digest = hashlib.sha256(b"".join(path.name.encode() + path.read_bytes() for path in sources))
    folder = ROOT / ".migrated_cache"
    folder.mkdir(exist_ok=True)
    kept = folder / f"{digest.hexdigest()[:16]}.sqlite3"
    with (folder / "lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not kept.exists():
            _migrate_into(folder / "unfinished").rename(kept)
    return kept


def _migrate_into(path):
    inherited = {name: value for name, value in os.environ.items() if "DJANGO" not in name}
    with tempfile.TemporaryDirectory(prefix="lookalike-tests-") as home:
        subprocess.run(
            [sys.executable, ROOT / "manage.py", "migrate", "--verbosity=0", "--skip-checks"],
            env=without_a_site(inherited) | {"LOOKALIKE_HOME": home},
            cwd=home,
            check=True,
        )
        return shutil.copy(Path(home, DATABASE), path)
