"""Words from samples, by faster-whisper on this machine. No audio leaves it."""

from functools import cache
from typing import Any

import numpy as np
from django.conf import settings

from jobs.registry import Progress
from studies.design.translations import code_of
from studies.languages.choice import language_of
from studies.models import Participant
from studies.notes.speech.audio import RATE, Samples, Sound


class NoModel(Exception):
    pass


def language_spoken_by(speaker: Participant) -> str | None:
    """As Whisper names it, which is without a region or script. None lets it guess."""
    language = language_of(speaker)
    if len(speaker.version.design.languages) == 1:
        # English is also the language of a study that has not thought about it.
        language = settings.SPEECH_LANGUAGE or ("" if language == "en" else language)
    return code_of(language).partition("-")[0] or None


def recognise(samples: Samples, language: str | None, progress: Progress) -> list[Sound]:
    segments, _ = _model(settings.SPEECH_MODEL).transcribe(
        samples.astype(np.float32) / 2**15,
        language=language,
        word_timestamps=True,
        # Think-aloud is mostly silence, in which Whisper invents text and then repeats it.
        vad_filter=True,
        condition_on_previous_text=False,
    )
    words: list[Sound] = []
    for segment in segments:
        words += (Sound(float(word.start), float(word.end), word.word) for word in segment.words)
        progress(min(segment.end * RATE / len(samples), 1))
    return words


@cache
def _model(name: str) -> Any:
    if not name:
        raise NoModel("Transcription is turned off: LOOKALIKE_SPEECH_MODEL is empty.")
    try:
        from faster_whisper import WhisperModel  # noqa: PLC0415
    except ImportError as error:
        raise NoModel("The worker lacks the speech extra: see docs/extras.md.") from error
    try:
        return WhisperModel(name, device="cpu", compute_type="int8")
    # The hub's client and CTranslate2 have no kind of error in common.
    except Exception as error:
        reason = str(error).strip().partition("\n")[0][:200]
        raise NoModel(f"The speech model '{name}' could not be loaded: {reason}") from error
