import os
import subprocess
import wave
from datetime import timedelta

import numpy as np
import pytest
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from jobs import sweeper
from studies.models import Note, Piece, Showing, Take
from studies.notes.speech import audio, takes, transcription, utterances
from studies.notes.speech.audio import Sound
from tests.conftest import program
from tests.support.speech import ENCODINGS, SPOKEN_JUDGING, encoded, pieces, tones, upload
from tests.support.studies import Visitor, exported_table, with_clips, work

pytestmark = pytest.mark.django_db(transaction=True)

THREE_SECONDS = ("  seconds: 1\n", "  seconds: 3\n")
# Played from 1 s into the take, paused at 2.5 s, and sent back to 0.2 s of the clip at 4 s.
MARKS = [[0, 0, 0, 0], [1, 0, 0, 1], [2.5, 0, 1.5, 0], [4, 0, 0.2, 1]]
VOICE = tones(6, (1.5, 2), (3.4, 4.6))
WORDS = [Sound(0.9, 2, " Odd"), Sound(2, 3.9, " wall"), Sound(4.05, 4.6, " again")]


@pytest.fixture(autouse=True)
def no_model(settings, tmp_path):
    settings.SPEECH_MODEL, settings.MEDIA_ROOT = "", tmp_path


def judging(*changes, ticked=True):
    study = with_clips(SPOKEN_JUDGING, THREE_SECONDS, *changes)
    judge = Visitor(study, "judge").consent(**{"audio": "on"} if ticked else {})
    assert (judge.page == "microphone") == ticked
    if ticked:
        judge.submit()
    judge.study, judge.urls = study, [reverse("speech", args=[s.pk]) for s in Showing.objects.all()]
    return judge


def speak(judge, voice=VOICE, marks=MARKS):
    for piece in pieces(encoded(voice), judge.urls, marks):
        assert upload(judge.client, *piece) == 204
    work()


def starts():
    return list(Note.objects.order_by("utterance__start").values_list("start", flat=True))


def files(folder):
    return list(folder.glob("speech/*"))


@pytest.mark.parametrize("container", ENCODINGS)
def test_pieces_in_any_order_and_twice_become_notes_at_their_clip_times(container, tmp_path):
    judge = judging()
    sent = pieces(encoded(VOICE, container), judge.urls, MARKS, container)
    for piece in [*reversed(sent), *sent]:
        assert upload(judge.client, *piece) == 204
    work()
    assert upload(judge.client, *sent[0]) == 204
    assert starts() == pytest.approx([0.5, 1.5, 0.2], abs=0.08)
    ends = [note.end for note in Note.objects.order_by("utterance__start")]
    assert ends == [pytest.approx(1, abs=0.08), None, pytest.approx(0.8, abs=0.08)]
    assert {(note.origin, note.text) for note in Note.objects.all()} == {("untranscribed", "")}
    assert [file.read_bytes() for file in files(tmp_path)] == [b"".join(a for _, a in sent)]


def test_a_take_that_is_never_closed_is_assembled_and_late_pieces_are_added(monkeypatch):
    judge = judging()
    first, second, _ = pieces(encoded(tones(9, (1.5, 2), (4.2, 4.6), (7, 9))), judge.urls, MARKS)
    sent = []
    monkeypatch.setattr(sweeper, "send", lambda job: sent.append(job.kind))
    upload(judge.client, *first)
    sweeper.sweep(timezone.now())
    assert not sent
    sweeper.sweep(timezone.now() + timedelta(minutes=1))
    assert sent == [takes.GIVE_UP_WAITING]
    work()
    early = Note.objects.earliest("utterance__start")
    assert Take.objects.get().assembled == 1
    upload(judge.client, *second)
    work()
    assert Take.objects.get().assembled == 2
    assert starts()[:2] == pytest.approx([0.5, 0.4], abs=0.08)
    assert Note.objects.filter(pk=early.pk).exists()


@pytest.mark.sqlite_only
def test_in_a_pair_a_note_goes_to_the_clips_that_were_being_watched():
    judge = judging(("      trials: 1\n", "      trials: 1\n      trial: pair\n"))
    in_turn = [[0, 0, 0, 1], [0, 1, 0, 0], [2, 0, 2, 0], [2.1, 1, 0, 1], [4, 1, 1.9, 0]]
    speak(judge, tones(8, (1, 1.4), (4.5, 5), (6.5, 7)), [*in_turn, [6, 0, 1, 1], [6.02, 1, 1, 1]])
    notes = Note.objects.order_by("utterance__start", "showing__side")
    assert [(n.showing.side, round(n.start, 1), n.utterance.about_both) for n in notes] == [
        (0, 1, False),
        (1, 1.9, False),
        (0, 1.5, True),
        (1, 1.5, True),
    ]


def test_a_later_transcript_keeps_corrections_and_the_export_tells_them_apart(
    admin_client, monkeypatch, settings
):
    judge = judging()
    speak(judge)
    url = reverse("console:transcripts", args=["small"])
    page = admin_client.get(url).text
    assert "1 of 1 recording not transcribed" in page
    assert "LOOKALIKE_SPEECH_MODEL" in page
    assert Showing.objects.get().member.source not in page
    first, second, _ = Take.objects.get().utterances.all()
    heard = admin_client.get(f"{url}{first.pk}.wav").content
    assert len(heard) / 2 / audio.RATE == pytest.approx(0.5 + 2 * 0.3, abs=0.08)
    assert Client().get(f"{url}{first.pk}.wav").status_code == 302
    admin_client.post(f"{url}{second.pk}/", {"text": "<b>by ear"})

    settings.SPEECH_MODEL = "a-stand-in"
    monkeypatch.setattr(transcription, "recognise", lambda *_: WORDS)
    admin_client.post(f"{url}transcribe/")
    work()
    admin_client.post(f"{url}{Take.objects.get().utterances.first().pk}/", {"text": "A bot"})
    page = admin_client.get(url).text
    assert "not transcribed" not in page
    assert "&lt;b&gt;by ear" in page

    rows = sorted(exported_table(judge.study, "notes"), key=lambda row: float(row["audio_start"]))
    assert [(row["note"], row["origin"], row["heard"]) for row in rows] == [
        ("A bot", "corrected", "Odd"),
        ("<b>by ear", "corrected", ""),
        ("again", "machine-made", "again"),
    ]
    assert [float(row["start"]) for row in rows] == pytest.approx([0.5, 1.5, 0.25], abs=0.08)


@pytest.mark.extra("faster_whisper")
@pytest.mark.sqlite_only
def test_the_real_model_turns_a_sentence_into_a_note_at_its_time(settings, tmp_path):
    espeak = program("install eSpeak NG (Debian: apt install espeak-ng)", "espeak-ng")
    sentence, path = "The player walks into the kitchen.", tmp_path / "sentence.wav"
    subprocess.run([espeak, "-v", "en-us", "-s", "140", "-w", path, sentence], check=True)
    with wave.open(str(path)) as file:
        rate, voice = file.getframerate(), np.frombuffer(file.readframes(-1), np.int16)
    settings.SPEECH_MODEL = os.environ.get("TEST_SPEECH_MODEL", "tiny")
    settings.SPEECH_LANGUAGE = "en"
    judge = judging()
    # The clip starts after a second, and the voice half a second later.
    sound = encoded(np.pad(voice, rate * 3 // 2), rate=rate)
    for piece in pieces(sound, judge.urls, MARKS[:2]):
        assert upload(judge.client, *piece) == 204
    work()
    assert Take.objects.get().problem == ""
    note = Note.objects.get()
    assert note.origin == "machine-made"
    assert "player" in note.text and "kitchen" in note.text
    assert note.start == pytest.approx(0.5, abs=0.3)


@pytest.mark.sqlite_only
def test_without_the_tick_audio_is_refused(tmp_path):
    judge = judging(ticked=False)
    assert upload(judge.client, *pieces(encoded(VOICE), judge.urls, MARKS)[0]) == 410
    assert not Take.objects.exists()
    assert not files(tmp_path)


def test_bad_pieces_are_refused_and_leave_nothing(monkeypatch, tmp_path):
    judge = judging()
    label, sound = pieces(encoded(VOICE), judge.urls, MARKS)[0]
    assert upload(Client(), label, sound) == 404
    for change in (
        {"container": "hls"},
        {"take": "../up"},
        {"number": takes.MAX_PIECES},
        {"marks": [[0, 1, 0, 0]]},
        {"marks": [[0, 0, float("nan"), 0]]},
    ):
        assert upload(judge.client, label | change, sound) == 422
    assert upload(judge.client, label, bytes(takes.MAX_PIECE_BYTES + 1)) == 413
    monkeypatch.setattr(takes, "MAX_TAKE_BYTES", len(sound) - 1)
    assert upload(judge.client, label, sound) == 413
    assert not Take.objects.exists()
    assert not files(tmp_path)


def test_audio_that_cannot_be_read_is_kept_and_reported():
    judge = judging()
    for piece in pieces(b"This is no audio.", judge.urls, MARKS):
        upload(judge.client, *piece)
    work()
    take = Take.objects.get()
    assert take.problem == "It could not be read as webm audio."
    assert takes.read(take.file) == b"This is no audio."


def test_deleting_a_participant_deletes_their_audio(tmp_path):
    judge = judging()
    speak(judge)
    upload(judge.client, *pieces(encoded(VOICE), judge.urls, MARKS, take="another")[0])
    assert len(files(tmp_path)) == 2
    judge.participant.delete()
    assert not (files(tmp_path) or Piece.objects.exists())


@pytest.mark.parametrize("container", ENCODINGS)
@pytest.mark.sqlite_only
def test_a_playlist_is_not_followed(container, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "other.ogg").write_bytes(encoded(VOICE, "ogg"))
    with pytest.raises(audio.Unreadable):
        audio.decode(b"ffconcat version 1.0\nfile other.ogg\n", container)


@pytest.mark.sqlite_only
def test_a_take_whose_tags_are_not_utf8_is_decoded():
    take = encoded(tones(1, (0, 1)))
    assert b"Lavf" in take
    samples = audio.decode(take.replace(b"Lavf", "Lävf".encode("latin-1")), "webm")
    assert len(samples) / audio.RATE == pytest.approx(1, abs=0.03)


@pytest.mark.sqlite_only
def test_decoding_stops_at_the_limit(monkeypatch):
    monkeypatch.setattr(audio, "MAX_SECONDS", 2)
    assert len(audio.decode(encoded(VOICE), "webm")) == 2 * audio.RATE


@pytest.mark.sqlite_only
def test_room_noise_is_not_loud_but_unbroken_speech_is():
    noise = np.random.default_rng(1).normal(0, 400, len(VOICE)).astype(np.int16)
    found = audio.loud_stretches((VOICE + noise)[::3])
    assert [sound.start for sound in found] == pytest.approx([1.5, 3.4], abs=0.03)
    assert audio.loud_stretches(tones(2, (0, 2))[::3]) == [Sound(0, 2)]
    assert audio.loud_stretches(noise[::3]) == []


@pytest.mark.sqlite_only
def test_words_are_moved_onto_the_sound_and_a_long_sound_without_words_is_kept():
    words = [Sound(1.5, 1.9, " It"), Sound(1.9, 3, " stops."), Sound(3, 6.4, " Why?")]
    loud = [Sound(2, 3.1), Sound(6, 6.5), Sound(8, 8.3), Sound(10, 12)]
    assert utterances.by_words(words, loud, []) == [
        Sound(2, 3, "It stops."),
        Sound(6, 6.4, "Why?"),
        Sound(10, 12),
    ]
