"""Who and what has been erased, kept outside the database so that no restore can undo it.

Each entry is the name of an empty file in the storage. All machines share that, and none has to
append or to lock.
"""

import hashlib
import re
from collections.abc import Iterable
from datetime import UTC
from io import BytesIO
from uuid import UUID

from django.core.files.storage import default_storage

from studies.models import Participant, Study, Token

FOLDER = "ledger-v1"
_UUID = r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}"
ENTRY = re.compile(
    rf"(participant|backup)-{_UUID}|study-[\w-]+-\d{{20}}|(player|token)-[0-9a-f]{{64}}", re.ASCII
)


def of_participant(participant: Participant) -> str:
    return f"participant-{participant.pk}"


def of_study(study: Study) -> str:
    """A later study may be given the same slug, or after a restore the same id."""
    slug = study.deleted_slug or study.slug
    return f"study-{slug}-{study.created_at.astimezone(UTC):%Y%m%d%H%M%S%f}"


def of_player(study: Study, who: str) -> str:
    """Someone in a table of paths, whose name must not outlast their runs."""
    return "player-" + hashlib.sha256(f"{of_study(study)}/{who}".encode()).hexdigest()


def of_token(token: Token) -> str:
    return f"token-{token.sha256}"


def of_backup(backup_id: UUID) -> str:
    """Shows that a ledger is of the backup's own site, and no older than the backup."""
    return f"backup-{backup_id}"


def write(entry: str) -> None:
    if not default_storage.exists(name := f"{FOLDER}/{entry}"):
        default_storage.save(name, BytesIO())


def read() -> set[str]:
    try:
        return entries_among(default_storage.listdir(FOLDER)[1])
    except FileNotFoundError:
        return set()


def entries_among(names: Iterable[str]) -> set[str]:
    return set(filter(ENTRY.fullmatch, names))


def participants_in(entries: Iterable[str]) -> list[UUID]:
    parts = (entry.partition("-") for entry in sorted(entries))
    return [UUID(key) for kind, _, key in parts if kind == "participant"]
