import json
from html import unescape

import pytest

from agents.saved import SavedAgent
from lab import store
from studies.models import Experiment
from tests.support.studies import make_study, work

pytestmark = pytest.mark.django_db

PAGE = "/console/studies/small/lab/compare/"
ASKED = {"tool": "compare", "challenge": "houses", "runs": 3, "within": 3, "seed": 0}


@pytest.fixture
def study(client, django_user_model):
    study, user = make_study(), django_user_model.objects.create_user("analyst")
    study.team.create(user=user, role="analyst")
    client.force_login(user)
    return study


def test_a_study_without_participants_compares_the_versions_that_were_asked_for(client, study):
    store.save(SavedAgent("mine", "greedy-v1"), study)
    asked = ASKED | {"conditions": "reference\r\n\r\nmine", "variants": "top_speed=60"}
    url = client.post(PAGE, asked).url
    assert client.post(PAGE, asked).url == url
    store.save(SavedAgent("mine", "reference-v1"), study)
    client.post(f"{url}change/", {"action": "stop"})
    work()
    assert not Experiment.objects.get().result
    client.post(f"{url}change/", {"action": "resume"})
    work()

    result = json.loads(client.get(f"{url}file/").content)
    assert result["conditions"][-1]["name"] == "mine-v1 with top_speed=60"
    assert result["rules"]["seconds"] == 5
    last = result["levels"][-1]["name"]
    page = unescape(client.get(url, {"level": last}).text)
    assert result["statement"] in page and f"Where they differ on {last}" in page
    assert "Where they differ on" in client.get(url, {"level": "gone"}).text
    assert study.log.filter(detail__startswith="started “Comparison on houses: ref").exists()
    assert study.log.filter(detail__endswith="mine-v1.json").exists()


def test_the_page_takes_no_file_and_no_agent_of_another_team(client, study, tmp_path):
    theirs = store.save(
        SavedAgent("theirs", "greedy-v1"), make_study(("slug: small", "slug: other"))
    )
    (file := tmp_path / "agent.json").write_text(theirs.dumps())
    for name in "theirs", str(file), "agents.builtin.greedy:Greedy":
        assert "There is no agent" in client.post(PAGE, ASKED | {"conditions": name}).text
    assert "this makes 0" in client.post(PAGE, ASKED | {"conditions": ";"}).text
    assert not Experiment.objects.exists()
