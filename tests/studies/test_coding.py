import json

import krippendorff
import pytest
from django.contrib.auth.models import User
from django.core.files.base import ContentFile
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from studies.coding.codebook import codebook
from studies.coding.queue import queue_of, save_coding
from studies.findings.cached_results import current
from studies.findings.report import themes_part
from studies.findings.themes import THEMES
from studies.models import Code, Coding, Note, Take
from studies.notes.speech import transcription
from studies.notes.speech.audio import Sound
from tests.support.scored import enrol, play, pool, remark, scored_run
from tests.support.speech import encoded, tones
from tests.support.studies import exported_table, make_study, work

pytestmark = [pytest.mark.django_db, pytest.mark.on_servers]


@pytest.fixture
def study(settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path
    study = make_study()
    agent = study.design.pool.agents[0]
    study.members = pool(play(enrol(study), 0.5), scored_run(agent, 0.5), video=b"a video")
    study.judge = enrol(study, "judge")
    study.notes = [
        remark(study.judge, study.members[source], "<b>It stops")
        for source in ("human", "human", agent, agent)
    ]
    return study


def url(name, *more, about="judges"):
    return reverse(f"console:{name}", args=["small", about, *more])


def alias(study, note):
    return next(name for name, pk in queue_of(study, "judges").items() if pk == note.pk)


def send(client, study, note, *codes, **more):
    data = {"code": [code.pk for code in codes], "newest": codebook(study, "judges")[-1].pk}
    return client.post(url("coding-note", alias(study, note)), data | more, follow=True)


def other_coder():
    (client := Client()).force_login(User.objects.create_superuser("other"))
    return client


def spoken(study, **fields):
    take = study.judge.takes.create(trial=study.notes[0].showing.trial, container="webm")
    return take.utterances.create(start=0, end=1, **fields)


def test_nothing_that_a_coder_receives_tells_the_source(study, admin_client):
    telling = [study.design.pool.agents[0].split("-")[0], "human", study.judge.pk.hex[:8]]
    for note in study.notes:
        member = note.showing.member
        ids = member.clip_id, member.run_id, member.clip_set_id, note.showing_id
        telling += [str(each)[:8] for each in ids]
    headers = set()
    for name in queue_of(study, "judges"):
        page = admin_client.get(url("coding-note", name)).text
        assert "&lt;b&gt;It stops" in page
        assert url("coding-clip", name) in page
        assert not [word for word in telling if word in page]
        clip = admin_client.get(url("coding-clip", name))
        assert clip.status_code == 200
        headers.add(json.dumps({k: v for k, v in clip.items() if k != "Expires"}))
        assert Client().get(url("coding-clip", name)).status_code == 302
        assert admin_client.get(url("coding-voice", name)).status_code == 404
    assert len({member.clip.size for member in study.members.values()}) == 2
    assert len(headers) == 1


@pytest.mark.sqlite_only
def test_the_order_is_not_that_in_which_notes_were_made(study):
    for _ in range(16):
        remark(study.judge, study.members["human"], "More")
    order = list(queue_of(study, "judges").values())
    assert order not in (sorted(order), sorted(order, reverse=True))


def test_coders_work_apart_and_each_note_counts_once(study, admin_client):
    first, second = codebook(study, "judges")[:2]
    other = other_coder()
    for note, mine, theirs in zip(study.notes, (1, 1, 0, 0), (1, 0, 0, 0), strict=True):
        send(admin_client, study, note, *[first] * mine)
        assert " checked" not in other.get(url("coding-note", alias(study, note))).text
        send(other, study, note, *[first] * theirs)
    [book] = current(study, THEMES)
    assert [cell["count"] for cell in book["codes"][0]["cells"]] == [1.5, 0]
    expected = krippendorff.alpha([[1, 1, 0, 0], [1, 0, 0, 0]], level_of_measurement="nominal")
    assert book["codes"][0]["agreement"]["alpha"] == pytest.approx(expected)

    send(other, study, study.notes[1], second)
    assert current(study, THEMES)[0]["codes"][1]["cells"][0]["count"] == 0.5


@pytest.mark.sqlite_only
def test_a_new_code_counts_only_for_notes_read_since(study, admin_client):
    for note in study.notes:
        send(admin_client, study, note)
    assert "You have coded 4 of 4" in admin_client.get(url("coding-resume")).text
    stale = codebook(study, "judges")[-1]
    admin_client.post(url("codebook"), {"group": "goals", "name": "<i>Greed"})
    new = Code.objects.get(name="<i>Greed", group="Goals")
    refused = send(admin_client, study, study.notes[0], stale, newest=stale.pk)
    assert "codebook has just changed" in refused.text
    assert refused.context["ticked"] == {stale.pk}
    assert refused.context["outdated"] == 4

    send(other_coder(), study, study.notes[0], new)
    [book] = current(study, THEMES)
    [row] = [code for code in book["codes"] if code["name"] == new.name]
    assert [(cell["share"], cell["of"]) for cell in row["cells"]] == [(1, 1), (None, 0)]
    assert row["agreement"] is None
    assert "<i>" not in themes_part(study).html + book["figure"]
    assert "&lt;i&gt;Greed" in json.loads(book["figure"])["data"][0]["y"]


@pytest.mark.parametrize("arrow", ["back", "skip"])
@pytest.mark.sqlite_only
def test_paging_codes_nothing_but_keeps_a_tick(study, admin_client, arrow):
    for note in study.notes:
        send(admin_client, study, note, **{arrow: ""})
    assert not Coding.objects.exists()
    send(admin_client, study, study.notes[0], code := codebook(study, "judges")[0], **{arrow: ""})
    assert Coding.objects.get().codes.get() == code


def test_an_owner_sees_the_coders_and_can_leave_one_out(study, admin_client):
    code, other = codebook(study, "judges")[0], other_coder()
    for note in study.notes:
        send(admin_client, study, note, code)
        send(other, study, note)
    page, reader = "/console/studies/small/coders/", User.objects.get(username="other")
    listed = admin_client.get(page).context["coders"]
    counts = [(row["coder__username"], row["notes"], row["with_a_code"]) for row in listed]
    assert counts == [("admin", 4, 4), ("other", 4, 0)]

    def share():
        return current(study, THEMES)[0]["codes"][0]["cells"][0]["share"]

    assert share() == 0.5
    for _ in range(2):
        admin_client.post(f"{page}{reader.pk}/")
    assert share() == 1
    assert "by 1 coder. The researchers left out 1 other coder." in " ".join(
        themes_part(study).html.split()
    )
    marked = {(row["coder"], row["analysed"]) for row in exported_table(study, "codings")}
    assert marked == {("1", "true"), ("2", "false")}

    admin_client.post(f"{page}{reader.pk}/", {"restore": ""})
    assert share() == 0.5
    logged = study.log.filter(action="coders").values_list("detail", flat=True)
    assert list(logged) == ["other counts again", "other is left out"]


def test_the_package_tells_a_code_not_given_from_one_not_read_for(study, admin_client):
    first, second = codebook(study, "judges")[:2]
    send(admin_client, study, study.notes[0], first)
    admin_client.post(url("codebook"), {"group": "goals", "name": "Greed"})
    rows = {
        int(row["code"]): (row["read"], row["given"]) for row in exported_table(study, "readings")
    }
    later = Code.objects.get(name="Greed")
    assert len(rows) == 15
    assert [rows[code.pk] for code in (first, second, later)] == [
        ("true", "true"),
        ("true", "false"),
        ("false", ""),
    ]


def test_the_codebook_is_edited_without_losing_anything(study, admin_client):
    first, second, *_ = codes = codebook(study, "judges")
    assert (len(codes), len({code.group for code in codes})) == (14, 4)
    typed = {"group": "New", "name": second.name.upper(), "description": "Long thought"}
    form = admin_client.get(url("codebook", first.pk)).context["form"]
    typed["seen"] = form["seen"].value()
    page = admin_client.post(url("codebook", first.pk), typed).text
    assert "already a code called" in page
    assert 'value="Long thought"' in page

    send(admin_client, study, study.notes[0], first, second)
    admin_client.post(url("codebook", first.pk), typed | {"name": "Gates"})
    # A second editor, whose form is from before that, is warned once.
    warned = admin_client.post(url("codebook", first.pk), typed | {"name": "Doors"})
    assert "changed this code to “New / Gates" in warned.text
    assert Code.objects.get(pk=first.pk).name == "Gates"
    typed["seen"] = warned.context["form"]["seen"].value()
    admin_client.post(url("codebook", first.pk), typed | {"name": "Doors"})
    assert Coding.objects.get().codes.filter(name="Doors", group="New").exists()
    assert "taken off 1 note," in admin_client.get(url("codebook-delete", first.pk)).text
    admin_client.post(url("codebook-delete", first.pk))
    assert list(Coding.objects.get().codes.all()) == [second]
    for code in codebook(study, "players"):
        admin_client.post(url("codebook-delete", code.pk, about="players"))
    assert [code.name for code in codebook(study, "players")] == ["Targeter"]


@pytest.mark.sqlite_only
def test_one_coder_and_notes_about_both_clips_are_stated(study, admin_client):
    assert "0 of " in themes_part(study).html and not list(themes_part(study).methods)
    remark(study.judge, study.members["human"], "Both", utterance=spoken(study, about_both=True))
    send(admin_client, study, study.notes[0])
    admin_client.get(themes := reverse("console:themes", args=["small"]))
    work()
    page = " ".join(admin_client.get(themes).text.split())
    assert "1 of 4 notes coded, by 1 coder. No note has been coded by two coders." in page
    assert "Left out: 1 spoken while several" in page


def test_a_coded_note_outlives_transcribing_again(study, admin_user, admin_client, monkeypatch):
    audio = encoded(tones(4, (0.5, 1.2), (2.5, 3.2)))
    take = spoken(study).take
    take.size = len(audio)
    take.file.save("take.webm", ContentFile(audio))
    transcription.transcribe(take, lambda _: None)
    note = Note.objects.filter(origin="untranscribed").earliest("utterance__start")
    code = codebook(study, "judges")[0]
    assert save_coding(note, admin_user, [code.pk], timezone.now())
    assert admin_client.get(url("coding-voice", alias(study, note))).content[:4] == b"RIFF"

    for words in (" Odd", " wall"), (" Old", " hall"):
        heard = [Sound(0.6, 1.1, words[0]), Sound(2.6, 3.1, words[1])]
        monkeypatch.setattr(transcription, "recognise", lambda *_, heard=heard: heard)
        transcription.transcribe(Take.objects.get(), lambda _: None)
    assert Coding.objects.get(codes=code).note == note
    notes = Note.objects.filter(origin="machine-made").order_by("utterance__start")
    assert [each.text for each in notes] == ["Odd", "hall"]
