"""The page of one part: changing it, or adding it."""

from copy import deepcopy
from typing import Any

from django.contrib import messages
from django.contrib.auth.models import User
from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from pydantic import ValidationError

from console.access import researcher, study_view
from console.editor import games, places, recruiters
from console.editor.forms import PartForm, is_frozen
from console.editor.outline import outline_of, version_in
from console.editor.places import TYPES, Content, content_of, find, follow, put
from console.editor.saving import is_saved, save, warn_of_lost_translations
from replays.games.registry import DEFAULT
from studies.design.judging import Judging
from studies.design.live import DEFAULT_CHALLENGE
from studies.design.parsing import Location, StudyError
from studies.design.schema import Design
from studies.design.starter import first_agents, first_window, play_step, shortest_round
from studies.media.checks import new_problems
from studies.models import Study
from studies.pool.reuse.naming import lock_named

DEBRIEF = {"type": "debrief", "text": "Thank you for taking part."}
NEW_SECTIONS: dict[str | int, Content] = {
    "play": {"steps": [{"type": "play"}, DEBRIEF]},
    "pool": {"control": "random"},
    "judge": {},
}
FIRST_MATCH = {"challenge": DEFAULT_CHALLENGE, "agents": ["teammate+hands"], "rounds": 3}
COPY = "Copy what you want to keep, and go back to the outline."
FIRST_QUESTION = {"id": "comments", "type": "text", "text": "Is there anything you want to add?"}


class Edit:
    """A part as it was in the version that the researcher began from."""

    def __init__(self, design: Design, address: str, added_type: str, game: str) -> None:
        """`game` is one that a play step is to have instead of its own."""
        base = content_of(design)
        self.base, self.location = base, places.location_of(address)
        self.part: Content = find(base, self.location)
        last = self.location[-1] if self.location else ""
        self.is_new = last in TYPES or self.part is None
        if self.part is None and last in NEW_SECTIONS:
            self.part = NEW_SECTIONS[last] | (_first_pool(design) if last == "pool" else {})
            self.part |= _first_judging(design) if last == "judge" else {}
        elif last in TYPES and self.part is not None and added_type in TYPES[str(last)]:
            names = {places.name_of(each) for each in self.part}
            free = (f"{added_type}-{n}" if n > 1 else added_type for n in range(1, len(names) + 2))
            self.location += (len(self.part),)
            self.part = {"type": added_type, "id": next(n for n in free if n not in names)}
            if added_type == "play":
                own = design.play and design.play.scored[0].game
                if chosen := games.playable().get(game or own or DEFAULT):
                    self.part = play_step(chosen, **self.part)
            elif added_type == "live":
                self.part |= FIRST_MATCH
        elif self.is_new:
            raise Http404
        self.plays = self.part.get("type") == "play"
        changes_game = self.plays and not self.is_new and game != games.game_of(self.part)
        self.game = games.playable().get(game) if changes_game else None
        # What else another game changes in the design.
        self.consequences: list[str] = []
        if self.game:
            content = deepcopy(base)
            self.part = find(content, self.location)
            self.consequences = games.switch(content, self.location, self.game)

    def place_in(self, content: Content) -> Location:
        """Finds the part in the latest content, or adds it there."""
        if self.is_new and len(self.location) == 1:
            if self.location[0] in content:
                raise StudyError(f"Someone else has added this part meanwhile. {COPY}")
            put(content, self.location, deepcopy(self.part))
            return self.location
        found = follow(self.location[:-1] if self.is_new else self.location, self.base, content)
        if found is None:
            raise StudyError(f"Someone else has removed or renamed this part meanwhile. {COPY}")
        if self.is_new:
            siblings = find(content, found)
            at = len(siblings) - (found[-1] == "steps")
            siblings.insert(at, dict(self.part))
            found += (at,)
        elif self.game and games.game_of(step := find(content, found)) != self.game.name:
            games.switch(content, found, self.game)
            # Steps before it may have been removed.
            at = next(at for at, each in enumerate(find(content, found[:-1])) if each is step)
            found = (*found[:-1], at)
        return found

    def change(self, part: Content, changes: dict[Location, Any]) -> None:
        before = places.class_of(self.location, part).model_fields
        for at, value in changes.items():
            put(part, at, value)
        recruiters.drop_fields_of_others(part.get("recruiter", {}))
        # Another game or type of trial takes over none of this one's own fields.
        for name in before.keys() - places.class_of(self.location, part).model_fields.keys():
            part.pop(name, None)
        if self.is_new and part.get("type") == "questionnaire" and not part.get("blocks"):
            part["questions"] = [FIRST_QUESTION]


def _first_pool(design: Design) -> Content:
    """Ours has too many agents to choose for the researcher."""
    if not (design.play and design.play.scored[0].game) or design.play.missing_game:
        return {}
    return first_agents(design.game) | first_window(shortest_round(design.play.scored))


def _first_judging(design: Design) -> Content:
    """Its form has no box for the trials, so they must fit the pool from the start."""
    usual = Judging.model_fields["trials"].default
    trials = min(usual, design.most_sets(design.pool)) if design.pool else usual
    return {"steps": [{"type": "judge", "trials": trials}, DEBRIEF]}


@study_view
def edit(request: HttpRequest, study: Study, address: str) -> HttpResponse:
    data = request.POST if request.method == "POST" else None
    number = version_in(request) if data else study.version.number
    design = get_object_or_404(study.versions, number=number).design
    work = Edit(design, address, request.GET.get("type", ""), request.GET.get("game", ""))
    # As when the form was shown: what was typed before a phase opened is refused, not ignored.
    opened = set(data.getlist("opened")) if data else study.opened_phases
    form = PartForm(design, work.location, work.part, opened, data)
    form.offers |= games.uploaded_offers(study, work.part)
    seen = data.get("seen", "") if data else ""
    if data and form.is_valid():
        if (saved := _save(study, design, work, form, seen, researcher(request))) is not None:
            latest = study.versions.latest("number").number
            if latest == number or not (work.is_new or work.game or form.has_changed()):
                messages.success(request, "There was nothing to change.")
            else:
                messages.success(request, f"Saved as version {latest}.")
                warn_of_lost_translations(request, study)
                for problem in new_problems(study):
                    messages.warning(request, problem)
            return redirect("console:design-part", study.slug, places.address_of(saved))
        seen = str(study.version.number) if form.clashed else seen
    here = places.address_of(work.location)
    context: dict[str, Any] = {
        "study": study,
        "form": form,
        "title": places.title_of(work.location, work.part),
        "outline": outline_of(study),
        "here": "" if work.is_new else here,
        "step": "/".join(here.split("/")[:3]),
        "games": _other_games(work, opened),
        "game": work.plays and games.game_of(work.part),
        "changes_game": bool(work.game),
        "consequences": work.consequences,
        "preview": None if work.is_new or work.game else _preview_url(study, work.location),
        "surveys_page": _surveys_url(study, work),
        "is_new": work.is_new,
        "version": number,
        "seen": seen,
        "opened": sorted(opened),
        "recruiter_boxes": recruiters.boxes(),
    }
    return render(request, "console/editor/part.html", context)


@transaction.atomic
def _save(
    study: Study, base: Design, work: Edit, form: PartForm, seen: str, by: User
) -> Location | None:
    """Where the part now is. None if the form has errors instead."""
    lock_named(study.design)
    study.lock()
    content = content_of(base)
    location = work.place_in(content)
    work.change(find(content, location), form.changes())
    if is_saved(study, base, content):
        return follow(location, content, content_of(study.design)) or location[:1]
    content = content_of(study.design)
    try:
        location = work.place_in(content)
        part = find(content, location)
        for at, value in form.changes().items():
            theirs = find(part, at)
            if theirs not in (find(work.part, at), value) and seen != str(study.version.number):
                form.report_clash(at, theirs)
        form.report_frozen(study.opened_phases)
        if form.errors:
            return None
        work.change(part, form.changes())
        save(study, content, by)
    except ValidationError as error:
        form.point_at(error, content, location)
    except StudyError as error:
        form.report_refusal(str(error))
    else:
        # Completing a design may add steps.
        stored = content_of(study.versions.latest("number").design)
        return follow(location, content, stored) or location[:1]
    return None


def _other_games(work: Edit, opened: set[str]) -> list[str]:
    if not work.plays or is_frozen((*work.location, "game"), opened):
        return []
    return [name for name in games.playable() if name != games.game_of(work.part)]


def _surveys_url(study: Study, work: Edit) -> str | None:
    if work.is_new or work.part.get("type") != "survey":
        return None
    return reverse("console:surveys", args=[study.slug, work.location[0]])


def _preview_url(study: Study, location: Location) -> str | None:
    if location == ("pool",):
        return None
    kind = location[0] if location else next(iter(study.design.phases))
    number = int(location[2]) + 1 if len(location) > 1 else 0
    return reverse("console:preview", args=[study.slug, kind, number])
