"""A study's token for Prolific, which is stored encrypted."""

from base64 import urlsafe_b64encode

from cryptography.fernet import Fernet, InvalidToken
from django.utils import timezone
from django.utils.crypto import salted_hmac
from pydantic import SecretStr

from studies.models import ProlificAccount, Role, Study
from studies.recruiting.prolific.client import Prolific
from studies.recruiting.prolific.errors import NotConnected
from studies.teams.roles import role_in


def client_for(study: Study, seconds: float = 20) -> Prolific:
    """Or `NotConnected`, which says why. It notes on the account when the token is refused."""
    account = ProlificAccount.objects.filter(study=study.pk).first()
    if account is None:
        raise NotConnected("This study is not connected to Prolific.")
    same_token = ProlificAccount.objects.filter(pk=account.pk, sealed_token=account.sealed_token)

    def note(accepted: bool) -> None:
        if accepted == bool(account.refused_at):
            account.refused_at = None if accepted else timezone.now()
            same_token.update(refused_at=account.refused_at)

    return Prolific(unsealed(account), seconds, note)


def sealed(token: SecretStr) -> str:
    return _fernet().encrypt(token.get_secret_value().encode()).decode()


def unsealed(account: ProlificAccount) -> SecretStr:
    if not account.sealed_token:
        raise NotConnected(
            "This study's token for Prolific was removed, or left out of a backup. "
            "An owner must enter one."
        )
    if (by := account.connected_by) and not (
        by.is_active and role_in(account.study, by) == Role.OWNER
    ):
        raise NotConnected(
            f"The token for Prolific is not used, because {by}, who entered it, is no longer an "
            "owner. An owner must enter another."
        )
    try:
        return SecretStr(_fernet().decrypt(account.sealed_token).decode())
    except InvalidToken:
        raise NotConnected(
            "The token for Prolific cannot be read, because the site's SECRET_KEY has changed. "
            "An owner must enter it again."
        ) from None


def _fernet() -> Fernet:
    key = salted_hmac("lookalike.prolific.token", "", algorithm="sha256").digest()
    return Fernet(urlsafe_b64encode(key))
