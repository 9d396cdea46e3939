from typing import Any

from django import template

from studies.models import Listing, ProlificAccount, Study
from studies.recruiting.prolific.errors import NotConnected
from studies.recruiting.prolific.tokens import unsealed

register = template.Library()


@register.simple_tag
def connection_of(study: Study) -> dict[str, Any]:
    """What an owner is told of the token, without asking Prolific."""
    account, trouble = ProlificAccount.objects.filter(study=study).first(), ""
    if account:
        try:
            unsealed(account)
        except NotConnected as error:
            trouble = str(error)
    is_recruiting = Listing.objects.filter(phase__study=study).recruiting().exists()
    return {"account": account, "trouble": trouble, "is_recruiting": is_recruiting}
