"""A build's ZIP: what is refused, what just works, and how its files are served."""

import gzip
import zipfile

import pytest
from asgiref.sync import async_to_sync
from django.core.management import CommandError, call_command

from replays.builds import sources
from replays.builds.naming import address_of
from replays.builds.packing import packed
from replays.games.builds.checking import check
from studies.models import Build
from tests.support.builds import FILES, PAGE, built_study, zipped

pytestmark = [pytest.mark.django_db, pytest.mark.usefixtures("own_storage")]

LINK = zipfile.ZipInfo("secret")
LINK.external_attr = 0o120777 << 16
BROTLI = b"k\x8d\0UnityWeb Compressed Content (brotli)"


def test_a_bad_zip_is_refused_by_name_and_leaves_nothing(tmp_path, monkeypatch):
    study, path = built_study(play=None), tmp_path / "bad.zip"
    stored = sorted(tmp_path.rglob("builds/*"))
    monkeypatch.setattr(sources, "MAX_UNPACKED_BYTES", 10**6)
    for content, said in (
        (FILES | {"../up.js": ""}, "'../up.js' lies outside its folder"),
        (FILES | {"a\\..\\..\\up.js": ""}, "lies outside its folder"),
        (FILES | {"/etc/up.js": ""}, "lies outside its folder"),
        (FILES | {LINK: "/etc/passwd"}, "'secret' is a link"),
        (FILES | {"bomb": bytes(10**6)}, "limit of 1 MB. Its largest file is 'bomb'"),
        (FILES | dict.fromkeys(map(str, range(5000)), ""), "more than the limit of 5,000 files"),
        ({"Game.html": PAGE}, "no index.html. If 'Game.html' starts the game"),
        ({"a/index.html": PAGE, "b/index.html": PAGE}, "both 'a/index.html' and 'b/index.html'"),
        (FILES | {"lookalike.json": '{"agents": "one"}'}, "lookalike.json: agents"),
        (zipped().read()[:-30], "it is not a ZIP file, or is damaged"),
        (zipped().read().replace(b"PK\3\4", b"PK\0\0", 1), "'index.html' is damaged"),
    ):
        path.write_bytes(content if isinstance(content, bytes) else zipped(content).read())
        with pytest.raises(CommandError, match=f"bad.zip cannot be used: .*{said}"):
            call_command("importbuild", study.slug, path)
    assert sorted(tmp_path.rglob("builds/*")) == stored and Build.objects.count() == 1


def test_however_it_was_zipped_it_is_the_same_build(tmp_path):
    def fingerprint(given):
        with packed(given, "it") as build:
            return build.fingerprint

    files = FILES | {"art/é.png": "picture"}
    litter = {"__MACOSX/Web/._index.html": "", "Web/.DS_Store": "", "Web/": "", "Web/.git/HEAD": ""}
    on_a_mac = {f"Web/{name}".replace("é", "e\u0301"): each for name, each in files.items()}
    on_windows = {f"Out/Web/{name}".replace("/", "\\"): each for name, each in files.items()}
    zipfile.ZipFile(zipped(files)).extractall(tmp_path)
    others = zipped(on_a_mac | litter), zipped(on_windows), tmp_path
    assert set(map(fingerprint, others)) == {fingerprint(zipped(files))}
    assert fingerprint(zipped(files | {"art/é.png": "another"})) != fingerprint(zipped(files))


def test_compressed_files_are_served_as_engines_ask(client):
    async def content_of(response):
        return b"".join([chunk async for chunk in response.streaming_content])

    wasm, zipped_wasm = b"\0asm" * 500, gzip.compress(b"\0asm" * 500)
    expected = {
        "a.wasm": (wasm, "application/wasm", "gzip"),
        "a.wasm.gz": (zipped_wasm, "application/wasm", "gzip"),
        "a.wasm.unityweb": (zipped_wasm, "application/wasm", "gzip"),
        "a.framework.js.br": (b"anything", "text/javascript", "br"),
        "a.data.unityweb": (BROTLI, "application/octet-stream", "br"),
        "plain.data.unityweb": (b"UnityWebData", "application/octet-stream", None),
        "a.png": (b"", "image/png", None),
    }
    study = built_study(files=FILES | {name: each[0] for name, each in expected.items()})
    page = address_of(fingerprint := study.builds.get().fingerprint)
    for name, (content, *headers) in expected.items():
        response = client.get(page.replace("index.html", name.upper()))
        assert [response["Content-Type"], response.get("Content-Encoding")] == headers
        sent = async_to_sync(content_of)(response)
        assert len(sent) == int(response["Content-Length"])
        assert gzip.decompress(sent) == wasm if "wasm" in name else sent == content
    assert client.get(f"/builds/{fingerprint}/index.html").status_code == 404
    assert client.get(page, headers={"Sec-Fetch-Dest": "document"}).status_code == 403
    assert client.get(page)["Content-Security-Policy"].startswith("sandbox;")


def test_checkgame_says_what_it_could_not_try(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", "")
    monkeypatch.delenv("CHROMIUM", raising=False)
    (tmp_path / "index.html").write_text(PAGE)
    found = check(tmp_path)
    assert (found.problems, found.repeatable) == ([], None)
    assert "the same seed twice" in found.facts["not tried"]
    (tmp_path / "index.html").write_text("const GODOT_THREADS_ENABLED = true;")
    assert len(check(tmp_path).problems) == 2
