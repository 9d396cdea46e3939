"""Making notes of a take, and correcting them."""

from django.conf import settings
from django.db import transaction
from django.db.models import Q

from jobs.registry import Progress
from studies.models import Note, Round, Showing, Take, Utterance
from studies.notes.speech.audio import Sound, Unreadable, decode, loud_stretches
from studies.notes.speech.recogniser import NoModel, language_spoken_by, recognise
from studies.notes.speech.takes import assemble, read
from studies.notes.speech.timeline import Mark, Timeline
from studies.notes.speech.utterances import by_loudness, by_words, overlapping
from studies.notes.typed import seconds_of


def transcribe(take: Take, progress: Progress) -> None:
    """May run again, when late pieces or a model have arrived. Corrected and coded notes stay."""
    if not (assemble(take) and take.file and take.size):
        return
    row = Take.objects.filter(pk=take.pk)
    try:
        samples = decode(read(take.file), take.container)
    except Unreadable as error:
        row.update(problem=str(error))
        return
    timeline = Timeline(Mark(*mark) for mark in take.timeline)
    loud, cuts = loud_stretches(samples), timeline.cuts()
    # These come first, so that a model that fails or runs out of memory costs only the words.
    if not take.model:
        _keep(take, by_loudness(loud, cuts), timeline)
    try:
        words = recognise(samples, language_spoken_by(take.speaker), progress)
    except NoModel as error:
        row.update(model="", problem=str(error))
        return
    _keep(take, by_words(words, loud, cuts), timeline)
    row.update(model=settings.SPEECH_MODEL[-200:], problem="")


@transaction.atomic
def correct(utterance: Utterance, text: str) -> None:
    """No text says that nothing was said, which is a correction too."""
    _lock(utterance.take)
    utterance.notes.exclude(text=text, origin=Note.Origin.MACHINE).update(
        text=text, origin=Note.Origin.CORRECTED
    )


@transaction.atomic
def _keep(take: Take, sounds: list[Sound], timeline: Timeline) -> None:
    """Utterances that come out the same keep their rows, and so whatever refers to them."""
    if not _lock(take):
        return
    worked_on = Q(notes__origin=Note.Origin.CORRECTED) | Q(notes__codings__isnull=False)
    kept = take.utterances.filter(worked_on).distinct()
    settled = [Sound(each.start, each.end) for each in kept]
    for utterance in kept.filter(notes__origin=Note.Origin.UNTRANSCRIBED):
        _give_words(utterance, sounds)
    stored = {
        Sound(each.start, each.end, each.heard): each.pk
        for each in take.utterances.exclude(pk__in=kept.values("pk"))
    }
    wanted = {sound for sound in sounds if not _mostly_within(sound, settled)}
    take.utterances.filter(pk__in=[stored[gone] for gone in stored.keys() - wanted]).delete()
    subjects = _subjects(take)
    for sound in sorted(wanted - stored.keys()):
        # Its first instant may still belong to the clip before a change.
        sides = timeline.watched(min(sound.start + 0.5, sound.end))
        utterance = take.utterances.create(
            start=sound.start, end=sound.end, heard=sound.text, about_both=len(sides) > 1
        )
        for side in sides:
            _note(utterance, subjects[side], timeline, side).save()


def _give_words(utterance: Utterance, sounds: list[Sound]) -> None:
    """A note that was coded by ear gains the words that lie within it."""
    span = [Sound(utterance.start, utterance.end)]
    if heard := " ".join(s.text for s in sounds if s.text and _mostly_within(s, span)):
        utterance.heard = heard
        utterance.save(update_fields=["heard"])
        utterance.notes.update(text=heard, origin=Note.Origin.MACHINE)


def _mostly_within(sound: Sound, others: list[Sound]) -> bool:
    shared = sum(
        min(sound.end, other.end) - max(sound.start, other.start)
        for other in overlapping(sound, others)
    )
    return shared > (sound.end - sound.start) / 2


def _note(utterance: Utterance, subject: Showing | Round, timeline: Timeline, side: int) -> Note:
    # An end that lies on a seek belongs to the time before it.
    times = [timeline.position(side, at) for at in (utterance.start, utterance.end - 0.001)]
    # The last inputs of a run may arrive after the voice does.
    if not utterance.take.live:
        times = [min(time, seconds_of(subject)) for time in times]
    start, end = (round(time, 2) for time in times)
    return Note(
        showing=subject if isinstance(subject, Showing) else None,
        round=subject if isinstance(subject, Round) else None,
        # No typed note's key has a colon.
        key=f"spoken:{utterance.pk}",
        start=start,
        end=end if end > start else None,
        text=utterance.heard,
        origin=Note.Origin.MACHINE if utterance.heard else Note.Origin.UNTRANSCRIBED,
        utterance=utterance,
    )


def _subjects(take: Take) -> dict[int, Showing | Round]:
    if take.round:
        return {0: take.round}
    return {showing.side: showing for showing in Showing.objects.filter(trial=take.trial_id)}


def _lock(take: Take) -> bool:
    """False if the take has been erased."""
    return Take.objects.select_for_update().filter(pk=take.pk).only("pk").first() is not None
