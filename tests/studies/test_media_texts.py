"""Pictures and videos in a study's texts, from its file to its deletion."""

import io
import json
import zipfile
from pathlib import Path

import pytest
from asgiref.sync import async_to_sync
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError, call_command
from django.urls import reverse

from replays.storage.models import LooseFile, LostFile
from studies.checklist import checklist
from studies.design.parsing import StudyError
from studies.errors import NotAllowed
from studies.ethics.deletion import delete_study
from studies.export.package import write_package
from studies.export.scope import Scope
from studies.languages.editing import box_name
from studies.media.library import remove
from studies.media.markdown import address_of, as_html, mentions_in, to_paste
from studies.models import MediaFile, Study
from tests.support.media import picture, shown_in_consent
from tests.support.studies import Visitor, edited, make_study, set_state, work
from tests.support.videos import write_video

pytestmark = [pytest.mark.django_db, pytest.mark.usefixtures("own_storage"), pytest.mark.on_servers]

ILLUSTRATED = edited(
    ("text: We store your keys and answers.", "text: '![Keys](Pictures/my keys (1).PNG)'"),
    ("text: Fetch things.", "text: '![A round](agent-wins.webm)'"),
    (
        "pool:",
        """\
languages: [en, de]
translations:
  - {text: '![Keys](Pictures/my keys (1).PNG)', de: '![Tasten](./de.png)'}
pool:""",
    ),
)


@pytest.fixture
def folder(tmp_path):
    (folder := tmp_path / "study" / "pictures").mkdir(parents=True)
    (folder / "my keys (1).png").write_bytes(picture("red"))
    (folder.parent / "de.png").write_bytes(picture("blue"))
    write_video(folder.parent / "agent-wins.webm", seconds=0.3, codec="libvpx")
    (folder.parent / "a.yaml").write_text(ILLUSTRATED)
    return folder.parent


def load(path):
    call_command("loadstudy", path, stdout=io.StringIO(), stderr=(warnings := io.StringIO()))
    return Study.objects.get(slug="small"), warnings.getvalue()


def body(response):
    async def read():
        return b"".join([chunk async for chunk in response.streaming_content])

    return async_to_sync(read)()


def found(study, kind="play"):
    items = checklist(Study.objects.get(pk=study.pk).phases.get(kind=kind))
    return next(each for each in items if each.name == "Pictures and videos")


def test_loadstudy_brings_the_files_and_participants_get_them(folder, client):
    study, warnings = load(folder / "a.yaml")
    assert (warnings, load(folder / "a.yaml")[0].version.number) == ("", 1)
    keys, german, video = (study.media.get(description=d) for d in ("Keys", "Tasten", "A round"))
    assert client.get(address_of(keys)).status_code == 404

    set_state(study, "play", "open")
    assert Visitor(study, "play", query="?lang=de").soup.main.img["src"] == address_of(german)
    visitor = Visitor(study, "play")
    assert visitor.soup.main.img.attrs == {
        **{"src": address_of(keys), "alt": "Keys", "width": "40", "height": "20"}
    }
    visitor.consent().submit(**{"q-gaming": "Yes"})
    assert visitor.soup.video["src"].startswith(address_of(video))
    part = client.get(address_of(video), headers={"Range": "bytes=4-7"})
    assert (part.status_code, part["Content-Type"], body(part)) == (206, "video/mp4", b"ftyp")
    assert "agent-wins" not in visitor.response.text + str(part.headers)
    assert keys.name in study.phases.get(kind="play").registration["text"]
    (folder / "de.png").write_bytes(picture()[:-30])
    with pytest.raises(CommandError, match=r"de\.png is damaged\. It would replace"):
        load(folder / "a.yaml")


def test_a_picture_stays_with_those_who_agreed_to_it(client):
    study = make_study(play=None)
    mistake, first = shown_in_consent(study, "black"), shown_in_consent(study, "red")
    set_state(study, "play", "pilot")
    secret = Visitor(study, "play").consent().participant.secret
    second = shown_in_consent(study, "blue")
    set_state(study, "play", "draft")
    assert address_of(first) in client.get(reverse("own-page", args=[secret])).text
    served = [client.get(address_of(each)).status_code for each in (mistake, first, second)]
    assert served == [404, 200, 200]
    with zipfile.ZipFile(io.BytesIO(client.get(reverse("own-data", args=[secret])).content)) as own:
        assert f"media/{first.name}" in json.loads(own.read("my-data.json"))["consent"]
        assert own.read(f"media/{first.name}") == first.file.read()
    with pytest.raises(NotAllowed, match="a stored version"):
        remove(first)

    write_package(Scope(study, for_sharing=True), package := io.BytesIO())
    packed = {name for name in zipfile.ZipFile(package).namelist() if name.startswith("media/")}
    assert packed == {f"media/{first.name}", f"media/{second.name}"}


def test_a_judges_picture_is_private_while_only_playing_is_open(folder, client, admin_client):
    (folder / "b.yaml").write_text(edited(("Well judged.", "'![End](de.png)'")))
    study, _ = load(folder / "b.yaml")
    set_state(study, "play", "open")
    address = address_of(study.media.get())
    assert [each.get(address).status_code for each in (client, admin_client)] == [404, 200]
    preview = reverse("console:preview", args=[study.slug, "judge", 2])
    assert address in admin_client.get(preview).text


def test_a_study_keeps_its_files_through_export_import_and_copy(
    folder, admin_client, django_capture_on_commit_callbacks
):
    study, _ = load(folder / "a.yaml")
    archive = body(admin_client.get(reverse("console:media-export", args=["small"])))
    upload = SimpleUploadedFile("small.zip", archive)
    admin_client.post(reverse("console:new-study"), {"title": "Imported", "file": upload})
    admin_client.post(reverse("console:duplicate", args=["small"]), {"title": "Copied"})
    play, names = study.design.play, {each.name for each in study.media.all()}
    paths = [Path(each.file.path) for each in study.media.all()]
    with django_capture_on_commit_callbacks(execute=True):
        delete_study(study)
        work()
    assert not any(map(Path.exists, paths)) and not LooseFile.objects.exists()
    for other in (Study.objects.get(slug=slug) for slug in ("imported", "copied")):
        assert (other.design.play, found(other).problems) == (play, [])
        assert {each.name for each in other.media.all() if each.file.read()} == names


def test_a_zipped_folder_is_imported_and_its_video_follows(folder, admin_client):
    with zipfile.ZipFile(archive := io.BytesIO(), "w") as zipped:
        zipped.writestr("__MACOSX/._a.yaml", "")
        for path in folder.rglob("*"):
            zipped.write(path, path.relative_to(folder.parent))
    upload = SimpleUploadedFile("a.zip", archive.getvalue())
    form = {"title": "Small", "file": upload}
    page = admin_client.post(reverse("console:new-study"), form, follow=True).text
    assert "names agent-wins.webm" in page and "Converting" in page
    work()
    admin_client.post(reverse("console:use-media", args=["small"]), {"version": 1})
    study = Study.objects.get()
    assert (study.version.number, found(study).problems) == (2, [])


def test_a_study_file_that_names_what_cannot_be_shown_loads_as_it_is(folder):
    (folder.parent / "private.png").write_bytes(picture())
    (folder / "logo.svg").write_text("<svg/>")
    text = "![a](https://example.org/a.png) ![b](gone.png) ![c](../private.png) ![d](logo.svg)"
    (folder / "b.yaml").write_text(edited(("Fetch things.", f"'{text}'")))
    study, warnings = load(folder / "b.yaml")
    assert study.design.play.steps[1].text == text and not study.media.exists()
    for cause in "on another site", "gone.png, which is missing", "outside the study", "an SVG":
        assert cause in warnings
    assert len(found(study).problems) == 4 and not found(study).blocks
    # With and without a picture of its own beside them.
    own = shown_in_consent(study)
    assert as_html(f"{text}\n\n{to_paste(own)}", study).startswith(as_html(text, study))
    assert "<img" not in as_html(text, study)


def test_a_missing_or_lost_file_keeps_a_phase_shut_until_it_is_uploaded(admin_client):
    file = shown_in_consent(study := make_study(play=None))
    other = make_study(
        ("slug: small", "slug: other"), ("Fetch things.", f"'{to_paste(file)}'"), play=None
    )
    with pytest.raises(NotAllowed, match=f"Step 2 of playing names media/{file.name}"):
        set_state(other, "play", "open")
    shown_in_consent(other, "blue")
    set_state(study, "play", "open")
    with pytest.raises(StudyError, match="which this study does not have"):
        make_study(("Fetch things.", f"'{to_paste(other.media.get())}'"))

    Path(file.file.path).unlink()
    assert admin_client.get(address_of(file)).status_code == 404
    assert "This picture or video is not available. red" in Visitor(study, "play").text
    assert found(study, "judge").blocks
    form = {"file": SimpleUploadedFile("again.png", picture("red")), "description": "red"}
    admin_client.post(reverse("console:media", args=[study.slug]), form)
    assert Visitor(study, "play").soup.main.img["src"] == address_of(file)
    assert admin_client.get(address_of(file)).status_code == 200


def test_a_translation_is_checked_as_it_is_saved(folder, admin_client):
    study, _ = load(folder / "a.yaml")
    set_state(study, "play", "open")

    def save(wording):
        form = {"version": 1, box_name(study.design.consent.text, "de"): wording}
        return admin_client.post(reverse("console:translations", args=["small"]), form, follow=True)

    assert "Nothing was saved. A text names media/" in save(f"![a](media/{'0' * 32}.png)").text
    assert "The consent text in German shows fewer pictures" in save("Tasten").text


def test_paths_are_found_as_people_write_them():
    text = (
        '![a](<a b.png> "Title") [![b](pics\\b.png)](link.png) ![c][ref] `![no](no.png)`\n'
        "![d]( d%20e.png )\n\n    ![no](code.png)\n\n[ref]: c.png\n"
    )
    assert [each.path for each in mentions_in(text)] == [
        "a b.png",
        "pics/b.png",
        "c.png",
        "d e.png",
    ]
    file = MediaFile(name="0" * 32 + ".png", description='A [big] *map*\n<b> & "`more`" \\')
    assert mentions_in(to_paste(file))[0].description == 'A [big] *map* <b> & "`more`" \\'


def test_an_amendment_cannot_add_a_lost_file():
    file = shown_in_consent(make_study(play=None))
    make_study()
    Path(file.file.path).unlink()
    LostFile.objects.create(name=file.file.name)
    with pytest.raises(StudyError, match="lost from the storage"):
        make_study(("Fetch things.", f"'{to_paste(file)}'"))
