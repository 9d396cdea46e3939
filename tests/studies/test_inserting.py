from uuid import uuid4

import pytest

from studies.database.inserting import insert, insert_like
from studies.models import Participant, Recruit
from tests.support.studies import make_study

pytestmark = [pytest.mark.django_db, pytest.mark.on_servers]

AWKWARD = "100%s of it's %"


@pytest.fixture
def phase():
    return make_study().phases.get(kind="play")


def test_rows_come_back_with_their_own_values_and_the_shared_ones(phase):
    like = Participant(phase=phase, version=phase.study.version, flags=[AWKWARD], pilot=True)
    rows = [
        {"id": uuid4(), "secret": uuid4(), "browser": browser, "allows_reuse": allows}
        for browser, allows in [(AWKWARD, None), ("other", False)]
    ]
    insert_like(like, rows)
    insert_like(like, [])
    shared = {field.attname: getattr(like, field.attname) for field in Participant._meta.fields}
    assert list(Participant.objects.order_by("browser").values()) == [shared | row for row in rows]


def test_the_database_numbers_a_row_that_has_no_id(phase):
    for name in "first", "second":
        insert(Recruit(phase=phase, name=name))
    phase.recruits.create(name="third")
    assert [each.name for each in phase.recruits.order_by("pk")] == ["first", "second", "third"]
