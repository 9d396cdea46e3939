"""A site's whole life on a real S3 server. `make test-extras` runs it."""

import os
import socket
import uuid
import zipfile
from importlib import import_module

import httpx
import pytest

from tests.conftest import program
from tests.support.servers import SeaweedFS
from tests.support.site import Site
from tests.support.storage import stored
from tests.support.studies import edited

pytestmark = pytest.mark.extra("storages")

VIDEO = """
showing = Showing.objects.filter(member__source="human").first()
from django.urls import reverse
print(reverse("console:video", args=["small", showing.member.clip_id]), showing.member.clip.file)
print(showing.member.clip_set.round.participant.secret)
from django.test import Client
(client := Client()).force_login(User.objects.create_superuser("owner"))
print(client.cookies["sessionid"].value)
"""
CLIPS = """
from django.core.files.storage import default_storage
print(*(f"clips/{name}" for name in default_storage.listdir("clips")[1]))
"""


@pytest.fixture(scope="module")
def bucket():
    """The settings of the bucket that TEST_STORAGE_URL names, or else of a throw-away one."""
    names = "STORAGE_URL", "AWS_ENDPOINT_URL", "AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY"
    if "TEST_STORAGE_URL" in os.environ:
        yield {name: os.environ[f"TEST_{name}"] for name in names}
        return
    program(f"install SeaweedFS ({SeaweedFS.where_from})", "weed")
    with SeaweedFS() as s3:
        keys = {"aws_access_key_id": s3.key, "aws_secret_access_key": s3.secret}
        import_module("boto3").client("s3", endpoint_url=s3.url, **keys).create_bucket(Bucket="own")
        yield dict(zip(names, ("s3://own/tests", s3.url, s3.key, s3.secret), strict=True))


def on_s3(bucket, home):
    site = Site(home)
    site.env |= bucket
    site.env["STORAGE_URL"] += f"/{uuid.uuid4().hex}"
    site.env["AWS_EC2_METADATA_DISABLED"] = "true"
    return site


def withdraw(site, secret):
    with httpx.Client(timeout=60) as browser:
        browser.get(url := f"{site.url}/my/{secret}/withdraw/")
        return browser.post(url, data={"csrfmiddlewaretoken": browser.cookies["csrftoken"]})


def test_rehearsal_ranges_export_outage_withdrawal_and_moving(bucket, tmp_path):
    site, third = on_s3(bucket, tmp_path / "1"), on_s3(bucket, tmp_path / "3").with_tables()
    embedded = Site(tmp_path / "2")
    embedded.env.pop("DATABASE_URL", None)
    site.load(edited(("slug: small", "slug: small\ndemo: true"), ("trials: 1", "trials: 2")))
    with site.running("serve"):
        site.manage("rehearse", "small", "--url", site.url, "--players", 2, "--judges", 3)
        path, name, secret, session = site.python(VIDEO).split()

        def video(**headers):
            headers["Cookie"] = f"sessionid={session}"
            return httpx.get(site.url + path, headers=headers, timeout=60)

        whole = video().content
        assert whole[4:8] == b"ftyp"
        assert video(Range="bytes=100-199").content == whole[100:200]
        assert video(Range="bytes=-20").content == whole[-20:]
        site.manage("exportstudy", "small", "clips.zip", "--clips")
        with zipfile.ZipFile(site.home / "clips.zip") as package:
            assert whole[:-8] in map(package.read, package.namelist())
        site.manage("backup", "../before.zip")
    assert not (site.home / "files").exists()
    key = f"{site.env['STORAGE_URL'].removeprefix('s3://')}/{name}"
    assert httpx.get(f"{site.env['AWS_ENDPOINT_URL']}/{key}").status_code == 403

    working = dict(site.env)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        site.env["AWS_ENDPOINT_URL"] = f"http://127.0.0.1:{deaf.getsockname()[1]}"
        with site.running("serve", "--no-workers"):
            assert video().status_code == withdraw(site, secret).status_code == 503
    site.env = working
    with site.running("serve", "--no-workers"):
        assert name in site.python(CLIPS)
        assert "has been erased" in withdraw(site, secret).text
    assert name not in (clips := site.python(CLIPS))

    site.manage("backup", "--only-ledger", "../ledger.json")
    embedded.manage("restore", "../before.zip", "--ledger", "../ledger.json")
    files = stored(embedded.home / "files")
    assert {each for each in files if each.startswith("clips/")} == set(clips.split())
    embedded.manage("backup", "../after.zip")
    third.manage("restore", "../after.zip", "--ledger", embedded.home / "files/ledger-v1")
    assert third.python(CLIPS) == clips
    assert third.export("small") == embedded.export("small")


LOSING = """
import io
from django.http import Http404
from django.test import RequestFactory
from replays.clips import keep_video
from replays.storage.base import storage
from replays.streaming import video_response
from tests.support.studies import one_video

run = Run.objects.create(level=StoredLevel.objects.create(hash="h"), rules={}, seed=0)
for mark in "abcd":
    ticks = {"start_tick": 0, "end_tick": 30}
    keep_video(Clip.objects.create(fingerprint=mark, run=run, overlays={}, **ticks), one_video())
whole, gone, cut, unseen = Clip.objects.order_by("fingerprint")
for clip in gone, cut, unseen:
    storage.delete(clip.file.name)
for clip in cut, unseen:
    storage.save(clip.file.name, io.BytesIO(bytes(300)))
for clip, first in (whole, 0), (gone, 0), (cut, 0), (cut, 400):
    request = RequestFactory().get("/", headers={"Range": f"bytes={first}-{first + 9}"})
    try:
        print(video_response(request, clip).status_code)
    except Http404:
        print(404)
print(Clip.objects.lost().count())
"""
REFUSED = """
from jobs import queue, registry, runner
from replays.storage.base import storage
registry.job("listing")(lambda key, progress: storage.sizes_in("clips"))
runner.run((job := queue.enqueue("listing", {key}, "")).pk)
job.refresh_from_db()
print(job.state)
"""


def test_lost_files_are_told_from_a_refusal_and_from_an_outage(bucket, tmp_path):
    site = on_s3(bucket, tmp_path / "1").with_tables()
    site.manage("migrate")
    assert site.python(LOSING).split() == ["206", "404", "404", "404", "2"]
    assert len(site.manage("checkfiles", check=False).stdout.split()) == 3
    assert "(3, such as" in site.manage("backup", "site.zip", check=False).stderr

    working = dict(site.env)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        for key, (name, value, state) in enumerate(
            [
                ("AWS_SECRET_ACCESS_KEY", "wrong", "failed"),
                ("AWS_ENDPOINT_URL", f"http://127.0.0.1:{deaf.getsockname()[1]}", "waiting"),
                ("STORAGE_URL", working["STORAGE_URL"] + "-misspelt", "done"),
            ]
        ):
            site.env = working | {name: value}
            assert site.python(REFUSED.format(key=key)) == state
            assert "could not be checked" in site.manage("checkfiles", check=False).stderr
    assert site.python("print(Clip.objects.lost().count())") == "3"


def test_the_private_parts_of_django_storages_that_we_lean_on_are_unchanged():
    storage = import_module("replays.storage.s3").Bucket(
        bucket_name="b", location="under", region_name="us-east-1", access_key="a", secret_key="s"
    )
    assert storage._normalize_name("clips/") == "under/clips/"
    before = storage.connection, storage.bucket
    assert storage.connection is before[0] and storage.bucket is before[1]
    storage._forget_connections()
    assert storage.connection is not before[0] and storage.bucket is not before[1]
