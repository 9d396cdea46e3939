"""From words and loud stretches to utterances. All times are seconds of the take."""

from bisect import bisect_right
from itertools import pairwise

from studies.notes.speech.audio import Sound

PAUSE_SECONDS = 0.7
LONGEST_SECONDS = 20
# Beside a transcript, a shorter sound without words is taken for a cough or a click.
MISSED_SECONDS = 1
SENTENCE_ENDS = (
    *".?!",
    "\N{IDEOGRAPHIC FULL STOP}",
    "\N{FULLWIDTH QUESTION MARK}",
    "\N{FULLWIDTH EXCLAMATION MARK}",
)


def by_loudness(loud: list[Sound], cuts: list[float]) -> list[Sound]:
    parts = [
        Sound(start, end)
        for sound in loud
        for start, end in pairwise(
            [sound.start, *(cut for cut in cuts if sound.start < cut < sound.end), sound.end]
        )
    ]
    return _joined(parts, cuts)


def by_words(words: list[Sound], loud: list[Sound], cuts: list[float]) -> list[Sound]:
    """A long sound in which the model heard nothing is kept too, for someone to listen to."""
    said = _joined([_tightened(word, loud) for word in words], cuts)
    missed = [
        sound
        for sound in by_loudness(loud, cuts)
        if sound.end - sound.start >= MISSED_SECONDS and not overlapping(sound, said)
    ]
    return sorted(said + missed)


def overlapping(sound: Sound, others: list[Sound]) -> list[Sound]:
    return [other for other in others if other.start < sound.end and sound.start < other.end]


def _tightened(word: Sound, loud: list[Sound]) -> Sound:
    """Whisper stretches a word over the silence beside it, and even into the speech beyond."""
    inside = [
        Sound(max(word.start, each.start), min(word.end, each.end))
        for each in overlapping(word, loud)
    ]
    if not inside and (soon := overlapping(Sound(word.end, word.end + PAUSE_SECONDS), loud)):
        return Sound(soon[0].start, soon[0].start, word.text)
    longest = max(_joined(inside, []), key=lambda part: part.end - part.start, default=word)
    return longest._replace(text=word.text)


def _joined(sounds: list[Sound], cuts: list[float]) -> list[Sound]:
    joined: list[Sound] = []
    for sound in sounds:
        if joined and _runs_on(last := joined[-1], sound, cuts):
            joined[-1] = Sound(last.start, sound.end, last.text + sound.text)
        else:
            joined.append(sound)
    return [sound._replace(text=sound.text.strip()) for sound in joined]


def _runs_on(last: Sound, sound: Sound, cuts: list[float]) -> bool:
    return (
        sound.start - last.end < PAUSE_SECONDS
        and sound.end - last.start <= LONGEST_SECONDS
        and not last.text.endswith(SENTENCE_ENDS)
        and bisect_right(cuts, last.start) == bisect_right(cuts, sound.start)
    )
