"""A published listing, and the people whom the stand-in sends to it."""

from django.utils import timezone

from studies.recruiting.leaving import send_off
from studies.recruiting.prolific.polling import poll
from tests.support.prolific.connecting import connect
from tests.support.recruiting import PROLIFIC, arrive, in_play, recruited_by


def listed(prolific, *settings, changes=(), play="open", study=None):
    """`settings` are lines of the phase's design."""
    study = study or recruited_by(PROLIFIC, in_play(*settings), *changes, play=play)
    connect(study, prolific)
    there = prolific.add_study()
    offer = {name: there[name] for name in ("project", "description", "reward")}
    choices = offer | {"title": there["name"], "minutes": 10, "places": 100, "devices": ["desktop"]}
    listing = study.phases.get(kind="play").listings.create(
        pilot=play == "pilot",
        prolific_id=there["id"],
        currency="GBP",
        reward=150,
        places=100,
        choices=choices,
    )
    assert poll(listing)
    prolific.calls.clear()
    return listing


def knock(listing, submission=None, name="invented", session="made-up"):
    if submission:
        name, session = submission.participant, submission.id
    return arrive(listing.phase.study, name, session)


def enrolled(listing, prolific):
    submission = prolific.arrive(listing.prolific_id)
    return submission, knock(listing, submission).consent().participant


def finish(person):
    """Without the time that playing takes."""
    person.finished_at = timezone.now()
    person.save(update_fields=["finished_at"])
    send_off(person)
