import pytest
from django.utils import timezone

from replays.models import Clip
from studies.identity.browsers import browser_in, cookie_name
from studies.judging.videos import video_for
from tests.support.large import large_study

pytestmark = [pytest.mark.django_db, pytest.mark.on_servers]

COOKIES = {cookie_name("few"): "a secret"}


def test_a_video_is_as_large_as_the_largest_of_its_trials_sets_or_of_an_uploaded_pool():
    study = large_study("few", players=2, judges=0, sets=3)
    sets = [list(each.members.order_by("pk")) for each in study.sets.all()]
    for number, members in enumerate(sets, 1):
        for place, member in enumerate(members):
            Clip.objects.filter(pk=member.clip_id).update(size=100 * number + place)
    judges = study.phases.get(kind="judge").participants
    judge = judges.create(version=study.version, browser=browser_in("few", COOKIES))
    trial = judge.trials.create(step="judge", number=1, shown_at=timezone.now())
    showing = trial.showings.create(member=sets[0][1])

    def sizes():
        found = video_for(showing.pk, COOKIES)
        return found.clip.size, found.as_large_as

    assert sizes() == (101, 103)
    trial.showings.create(member=sets[1][0], side=1)
    assert sizes() == (101, 203)
    study.sets.update(round=None, setup={"seed": 1})
    assert sizes() == (101, 203)
    study.sets.update(setup=None)
    assert sizes() == (101, 303)
    assert video_for(showing.pk, {cookie_name("few"): "another"}) is None
