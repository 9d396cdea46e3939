import pytest
from django.core.management import CommandError, call_command

from lab.tools.fields import lack_of_runs
from tests.support.live import add_match, live_study

pytestmark = pytest.mark.django_db


def test_the_lab_says_why_it_cannot_learn_from_a_live_study():
    add_match(study := live_study())
    assert "live has only matches" in lack_of_runs(study)
    for command in ("train", "mine"), ("tune", "greedy"), ("autojudge", "greedy"):
        with pytest.raises(CommandError, match="played alone, and live has only matches"):
            call_command(*command, "--study", "live")
