"""Making and recognising the tokens with which scripts read the API."""

import secrets
from datetime import datetime, timedelta
from hashlib import sha256

from django.contrib.auth.models import User
from django.db import IntegrityError, transaction

from studies.errors import NotAllowed
from studies.models import Token

# So that a person or a scanner who comes across one can tell what it is.
PREFIX = "lookalike_"
# Noting each use would compete with participants for SQLite's one write lock.
NOTED_EVERY = timedelta(minutes=1)


def make_token(owner: User, name: str) -> str:
    """Gives its secret, which cannot be had again."""
    secret = PREFIX + secrets.token_hex(32)
    try:
        with transaction.atomic():
            owner.tokens.create(
                name=name, sha256=_hashed(secret), login_hash=owner.get_session_auth_hash()
            )
    except IntegrityError:
        raise NotAllowed(
            f"You already have a token named “{name}”, and a token is shown only once. "
            "If you did not copy it, revoke it and make another."
        ) from None
    return secret


def use_token(secret: str, now: datetime) -> Token | None:
    """None unless it works."""
    token = Token.objects.select_related("owner").filter(sha256=_hashed(secret)).first()
    if not (token and token.works):
        return None
    if not token.last_used_at or abs(now - token.last_used_at) > NOTED_EVERY:
        # Not `save`, which would bring it back if it was revoked meanwhile.
        Token.objects.filter(pk=token.pk).update(last_used_at=now)
    return token


def _hashed(secret: str) -> str:
    """Unlike a password, 256 random bits need neither a salt nor a slow hash."""
    return sha256(secret.encode()).hexdigest()
