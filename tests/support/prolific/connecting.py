"""Joining the site in this process to a stand-in."""

import httpx
from pydantic import SecretStr

from studies.models import ProlificAccount
from studies.recruiting.prolific import tokens, transport
from tests.support.prolific.stand_in import StandIn


def install(monkeypatch):
    """A new stand-in, which gets every call from now on. The fixture `prolific` is one."""
    stand_in = StandIn()
    monkeypatch.setattr(
        transport, "http_client", lambda: httpx.Client(transport=stand_in.transport())
    )
    return stand_in


def connect(study, stand_in, by=None):
    """As if an owner had entered the token of the stand-in's first account. It makes no call."""
    fields = {
        "prolific_id": stand_in.account.id,
        "email": stand_in.account.email,
        "sealed_token": tokens.sealed(SecretStr(stand_in.token)),
        "connected_by": by,
    }
    return ProlificAccount.objects.update_or_create(study=study, defaults=fields)[0]
