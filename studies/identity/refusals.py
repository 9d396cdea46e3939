"""Why someone may be turned away at the door."""

from django.utils.translation import gettext_lazy as _

REASONS = {
    "not-open": _("This study has not opened yet. Please come back later."),
    "paused": _("This study is paused. Please come back a little later."),
    "closed": _("This study has ended."),
    "full": _("This study has all the participants it needs for now."),
    "crowded": _("Very many people have joined from your network. Please try again in an hour."),
    "no-id": _(
        "This link lacks your participant id. Please open it from the site that invited you."
    ),
    "no-longer-here": _(
        "This browser no longer has a place in the study. Either your data has been erased, or the "
        "study was opened somewhere else. To go on, open the link in your invitation."
    ),
    "unfilled-link": _(
        "This link has a placeholder where your participant id should be. Please open it from the "
        "site that invited you, and tell the researchers if this happens again."
    ),
    "unusable-id": _(
        "This site cannot accept the participant id in this link, because of its length or a "
        "character in it. Please tell the researchers."
    ),
    "unknown-ticket": _(
        "This invitation is not known, or has already been used. "
        "Please check that you have the whole link."
    ),
    "unknown-submission": _(
        "Prolific does not know this link. Please open the study again from Prolific."
    ),
    "place-lost": _("Prolific says that you no longer have a place in this study."),
    "checking": _("We are checking your place with Prolific. This page will reload in a moment."),
    "took-part": _("This invitation has already been used."),
    "earlier-study": _("This study needs people who did not take part in our earlier one."),
    "no-rehearsal": (
        "Rehearsal refused: either the study is open and not a demo, "
        "or the command and the site have different secret keys."
    ),
}
# After these they have no place, for now or for good. After the others they may well have one.
FOR_NOW = ("not-open", "paused", "crowded")
FOR_GOOD = ("closed", "full", "earlier-study")


class Refused(Exception):
    def __init__(self, reason: str) -> None:
        super().__init__(REASONS[reason])
        self.for_now, self.for_good = reason in FOR_NOW, reason in FOR_GOOD
        self.is_brief = reason == "checking"
