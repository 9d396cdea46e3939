import pytest
from django.apps import apps
from django.conf import settings
from django.core.files.storage import default_storage

from console.editor.creating import TEMPLATES
from jobs.models import Job
from replays.models import Clip, Run, StoredLevel
from studies.ethics.deletion import delete_study
from studies.models import Study
from studies.pool.sets import BUILD
from tests.support.editor import DESIGN, arrange, errors, fields, save, small, soup, upload
from tests.support.studies import STUDY, Visitor, edited, make_study, set_state, with_clips, work

pytestmark = pytest.mark.django_db


def create(client, **given):
    return client.post("/console/new/", {"title": "Small", "slug": "small"} | given)


def rows():
    return {model: model.objects.count() for model in apps.get_models()}


@pytest.mark.parametrize("template", TEMPLATES)
def test_a_template_round_trips(admin_client, template):
    create(admin_client, template=template)
    create(admin_client, slug="again", file=upload(admin_client.get(DESIGN + "study.yaml").text))
    assert Study.objects.get(slug="again").version.content == small().version.content | {
        "slug": "again"
    }


def test_previews_and_untouched_forms_store_nothing(admin_client):
    create(admin_client, template="think-aloud")
    before, outline = rows(), soup(admin_client.get(DESIGN))
    one_of_each = {a.text: a for a in outline.select("header .button, .entry > a:first-child")}
    assert len(one_of_each) == 18
    for link in one_of_each.values():
        page = save(admin_client, link["href"].removeprefix(DESIGN))
        assert "nothing to change" in page.text, link
        if preview := link.find_next_sibling(class_="preview"):
            assert soup(admin_client.get(preview["href"])).select_one(".preview-bar ~ main h1")
    assert rows() == before


def test_every_example_is_a_template():
    examples = {path.stem for path in settings.ASSETS.glob("examples/*.yaml")}
    # It needs an earlier study, from whose page the console makes such a one.
    assert examples - set(TEMPLATES) == {"next-agent"}


def test_a_researcher_owns_what_they_make_and_takes_nobody_elses(client, django_user_model):
    make_study()
    client.force_login(django_user_model.objects.create_user("new"))
    assert "slug" in errors(soup(create(client)))
    assert client.get(DESIGN).status_code == 404
    named = upload(edited(("house-01", "mine.txt")))
    assert (
        "only in a study given"
        in errors(soup(create(client, slug="", title="B", file=named)))["file"]
    )
    create(client, slug="", title="My study")
    client.post("/console/studies/my-study/duplicate/", {"title": "Copy"})
    assert list(Study.objects.filter(team__role="owner").values_list("slug", flat=True)) == [
        "copy",
        "my-study",
    ]


@pytest.mark.parametrize(
    ("address", "typed", "field"),
    [
        ("play/", {"quota": "0"}, "quota"),
        ("play/", {"recruiter.type": "sona", "recruiter.experiment_id": "7"}, "recruiter.site"),
        ("play/", {"recruiter.codes.completed": "a b"}, "recruiter.codes.completed"),
        ("pool/", {"agents": "nobody"}, "agents"),
        ("pool/", {"start": "200"}, "start"),
        ("play/steps/2/", {"id": "play"}, "id"),
        ("play/steps/3/", {"levels-0-name": "nowhere"}, "levels"),
        ("play/steps/3/", {"levels-0-text": "not a level"}, "levels"),
        ("play/steps/1/questions/1/", {"options": "Yes\r\nYes"}, "options"),
        ("play/steps/1/questions/1/", {"accept": "Maybe"}, "accept"),
    ],
)
def test_an_error_keeps_what_was_typed_and_points_at_it(admin_client, address, typed, field):
    make_study(play=None)
    page = save(admin_client, address, typed)
    assert list(errors(page)) == [field]
    assert all(fields(page)[name] == [value] for name, value in typed.items())
    assert small().version.number == 1


def test_the_guards_rules_are_set_kept_and_emptied(admin_client):
    create(admin_client, template="past-the-guards")

    def guards_after(typed):
        said = errors(save(admin_client, "play/steps/2/", typed))
        return said, small().version.content["play"]["steps"][1].get("guards")

    assert guards_after({"guards.alert_count": "0"}) == ({}, {"alert_count": 0})
    assert guards_after({"rounds": "3"}) == ({}, {"alert_count": 0})
    assert list(guards_after({"guards.guard_sight": "5"})[0]) == ["guards.guard_sight"]
    assert guards_after({"guards.alert_count": ""}) == ({}, None)


def test_steps_and_questions_are_added_moved_and_removed(admin_client):
    make_study(play=None)
    save(admin_client, "play/steps/?type=questionnaire")
    items = {"items-0-id": "a", "items-0-text": "A", "items-2-id": "b", "items-2-text": "B"}
    typed = items | {"items-2-reverse": "on", "text": "Well?", "labels": "No\r\n\r\nYes"}
    save(admin_client, "play/steps/4/questions/?type=scale", typed)
    arrange(admin_client, "play/steps/4/questions/1", "remove")
    arrange(admin_client, "play/steps/4", "up")
    [scale] = small().design.play.steps[2].questions
    assert (scale.labels, [item.reverse for item in scale.items]) == (["No", "Yes"], [False, True])
    assert "Nothing was changed" in arrange(admin_client, "play/steps/4", "remove").text
    assert "Someone else" in arrange(admin_client, "play/steps/1", "remove", version=1).text
    assert len(small().design.play.steps) == 5


def test_a_phase_and_the_pool_are_removed_and_added(admin_client):
    make_study(play=None)
    for section in "judge", "pool":
        arrange(admin_client, section, "remove")
    assert (small().design.pool, small().phases.count()) == (None, 1)
    save(admin_client, "pool/", {"agents": "Greedy", "seconds": "1"})
    save(admin_client, "judge/")
    assert (small().design.pool.agents, small().phases.count()) == (["greedy-v1", "random-v1"], 2)


def test_a_preview_speaks_the_language_asked_for(admin_client):
    make_study(("consent:", "languages: [en, de]\nconsent:"), play=None)
    page = soup(admin_client.get(DESIGN + "preview/play/0/?lang=de"))
    assert (page.html["lang"], page.find(id="onward")["href"][-11:]) == ("de", "/1/?lang=de")


def test_two_editors_never_overwrite_each_other_silently(admin_client):
    make_study(play=None)
    mine = soup(admin_client.get(DESIGN + "play/steps/2/"))
    save(admin_client, "play/steps/2/", {"text": "Theirs.", "title": "Their title"})
    arrange(admin_client, "play/steps/2", "up")
    warned = save(admin_client, "play/steps/2/", {"text": "Mine."}, mine)
    assert "Theirs." in errors(warned)["text"]
    assert small().design.play.steps[0].text == "Theirs."
    save(admin_client, "play/steps/2/", page=warned)
    step = small().design.play.steps[0]
    assert (step.title, step.text) == ("Their title", "Mine.")


def test_the_judges_practice_follows_the_players_game(admin_client):
    make_study(("try_the_game: false", "try_the_game: true"), play=None)
    save(admin_client, "play/steps/3/", {"seconds": "9"})
    assert small().design.judge.steps[1].seconds == 9
    save(admin_client, "judge/", {"try_the_game": ""})
    assert [step.type for step in small().design.judge.steps] == ["judge", "debrief"]


def test_opening_freezes_all_but_wording(admin_client):
    study = make_study(play=None)
    early = soup(admin_client.get(DESIGN + "play/"))
    set_state(study, "play", "open")
    assert "frozen" in errors(save(admin_client, "play/", {"quota": "9"}, early))["quota"]
    assert "quota" not in fields(soup(admin_client.get(DESIGN + "play/")))
    assert "version 2" in save(admin_client, "play/", {"minutes": "4"}).text


def test_an_import_keeps_the_slug_and_awkward_text(admin_client):
    make_study(play=None)
    text = "null\n\n  # a: 007 *b* \u2028 é 'x' \"y\""
    save(admin_client, "basics/", {"consent.text": text, "ethics": "~", "contact": "no #1"})
    exported = admin_client.get(DESIGN + "study.yaml").text
    other = upload(STUDY.replace("slug: small", "slug: other"))
    admin_client.post(DESIGN + "import/", {"file": other, "version": 2})
    admin_client.post(DESIGN + "import/", {"file": upload(exported), "version": 3})
    assert small().design.consent.text == text
    assert small().version.content == small().versions.get(number=2).content
    assert small().version.number == 4


def test_deleting_asks_and_leaves_nothing(admin_client, django_capture_on_commit_callbacks):
    Visitor(with_clips(), "judge").consent().rate()
    video = soup(admin_client.get(DESIGN + "preview/judge/1/")).video["src"]
    assert admin_client.get(video).status_code == 200
    files = list(Clip.objects.values_list("file", flat=True))
    page = soup(admin_client.post("/console/studies/small/delete/", {"slug": "smal"}))
    assert [count.text for count in page("dd")] == ["2", "3", "3", "1", "0", "0", "1"]
    with django_capture_on_commit_callbacks(execute=True):
        admin_client.post("/console/studies/small/delete/", {"slug": "small"})
        work()
    stored = [*apps.get_app_config("studies").get_models(), Run, Clip, StoredLevel, Job]
    assert [model for model in stored if model.objects.exists()] == []
    assert not any(map(default_storage.exists, files))


def test_deleting_takes_a_dropped_sets_runs_and_no_other_studys():
    study = make_study()
    player = Visitor(study, "play").play_through()
    work(leave=[BUILD])
    Run.objects.filter(pk=player.run.pk).update(flags=["slow"])
    work()
    assert study.sets.get().dropped_because
    assert Run.objects.filter(round=None).count() == 2
    other = Visitor(make_study(("slug: small", "slug: other")), "play").reach_game()
    delete_study(study)
    work()
    assert list(Run.objects.all()) == [other.run]
