from datetime import timedelta

import pytest
from django.utils import timezone

from studies.database.prepared import Prepared
from studies.models import Participant
from tests.support.studies import make_study

pytestmark = [pytest.mark.django_db, pytest.mark.on_servers]

NOW, HOUR = timezone.now(), timedelta(hours=1)
AWKWARD = "100%s of it's /*0*/ %"


@pytest.fixture
def people():
    study = make_study()
    phase = study.phases.get(kind="play")
    return [
        phase.participants.create(
            version=study.version, browser=name, seen_at=NOW - hours * HOUR, flags=[name]
        )
        for hours, name in enumerate(["first", AWKWARD, "third"])
    ]


def test_the_query_is_written_once_and_each_call_has_its_own_values(people):
    written = []

    @Prepared
    def seen(phase, now, but):
        written.append(now)
        found = Participant.objects.filter(phase=phase, seen_at__gte=now - HOUR, seen_at__lte=now)
        return found.exclude(browser=but).order_by("-seen_at").values_list("browser")

    phase = people[0].phase
    assert seen.rows(phase, NOW, "nobody") == [("first",), (AWKWARD,)]
    assert seen.rows(phase, NOW - HOUR, "nobody") == [(AWKWARD,), ("third",)]
    assert seen.rows(phase, NOW - HOUR, AWKWARD) == [("third",)]
    assert seen.rows(2**40, NOW, "nobody") == []
    people[0].delete()
    assert seen.rows(phase, NOW, "nobody") == [(AWKWARD,)]
    assert len(written) == 1


def test_each_variant_keeps_its_constants(people):
    @Prepared
    def named(*ids, browser):
        return Participant.objects.filter(pk__in=ids, browser=browser)

    for _ in range(2):
        assert [named.first(*people, browser=each.browser) for each in people] == people
        assert named.first(people[0], browser=AWKWARD) is None


def test_a_model_comes_back_as_the_orm_gives_it(people):
    found = Prepared(lambda pk: Participant.objects.filter(pk=pk))
    for person in people:
        ours, theirs = found.first(person), Participant.objects.get(pk=person.pk)
        for field in Participant._meta.fields:
            assert getattr(ours, field.attname) == getattr(theirs, field.attname)
