"""The form of one part of a design, made from the schema."""

from typing import Any

from django import forms
from django.conf import settings
from django.utils.text import Truncator, capfirst
from pydantic import ValidationError
from pydantic_core import to_jsonable_python

from console.editor.games import FILLED_IN
from console.editor.inputs import RowsInput, Ticks, bare, field_for, is_part
from console.editor.places import SECTIONS, TYPES, Content, class_of
from console.editor.problems import problems
from console.editor.recruiters import all_in_one, hints_of
from console.editor.words import is_setting, plain, words_for
from replays.builds.naming import NamesABuild
from replays.games.interface import POINTS
from replays.games.registry import DEFAULT, games
from replays.schema import Part
from studies.design.amendments import is_wording
from studies.design.credit import LICENCES
from studies.design.live import Live
from studies.design.parsing import Location
from studies.design.playing import Playing
from studies.design.pool import NO_CONTROL, Pool, Shown
from studies.design.schema import Design
from studies.design.starter import CONTROL
from studies.design.steps import Questionnaire, ready_blocks

# Fixed, or edited on other pages.
ELSEWHERE = {"format", "slug", "translations", *SECTIONS, *TYPES}
# Both phases have these fields, but they bear on no player.
OF_JUDGES_ALONE = ("exclude.flags", "exclude.unfinished")
# Without humans there is no verdict, and every pair is of two agents.
NEED_HUMANS = ("margin", "pair_margin", "margin_reason", "pairs")
# Few studies need these, so they come last.
LAST = ("paper", "id", "only", "demo", "recorded", "uploaded", "uploaded_as")
FROZEN_MEANWHILE = (
    "The study has opened meanwhile, so this is frozen. Put back what it held to save the rest, "
    "or duplicate the study and change the copy."
)


class PartForm(forms.Form):
    """A field of a nested part has a dotted name, such as `recruiter.codes.completed`."""

    clashed = False

    def __init__(
        self, design: Design, location: Location, part: Content, opened: set[str], data: Any
    ) -> None:
        super().__init__(data, use_required_attribute=False)
        self.location, self.headings = location, {"": ""}
        kind = class_of(location, part)
        self._add(kind, part, "")
        if location == ("play",):
            for name in OF_JUDGES_ALONE:
                del self.fields[name]
        if "recruiter.type" in self.fields:
            for name, hint in hints_of(self["recruiter.type"].value()).items():
                self.fields[f"recruiter.{name}"].help_text = hint
        if issubclass(kind, NamesABuild):
            del self.fields[FILLED_IN]
        if issubclass(kind, Playing) and part.get("game", DEFAULT) == DEFAULT:
            self._fit_challenges(in_teams=issubclass(kind, Live))
        if kind is Pool:
            self._fit_pool(design, part)
        if location == ("judge",) and design.judge:
            self.fields["interval"].initial = design.judge.interval_method
        if (
            location[:1] == ("judge",)
            and design.pool
            and not design.pool.has_humans
            and not issubclass(kind, Playing)
        ):
            for name in set(NEED_HUMANS) & set(self.fields):
                del self.fields[name]
        if kind is Design and not (design.play or design.consent.ask_to_reuse):
            del self.fields["consent.ask_to_reuse"]
        if kind is Questionnaire:
            choices = [(name, plain(name)) for name in ready_blocks()]
            self.fields["blocks"] = Ticks(
                label="Add ready questions", choices=choices, initial=[], required=False
            )
        if kind is Design and isinstance(languages := self.fields["languages"], Ticks):
            known = dict(settings.LANGUAGES)
            languages.choices = [
                (code, known.get(code, code)) for code, _ in languages.widget.choices
            ]
        self.offers = _offers(design, location, part)
        self.plays = issubclass(kind, Playing)
        for name, field in self.fields.items():
            field.disabled = self._is_frozen(name, opened)
            # It may be another recruiter's. The schema asks for those of the chosen one.
            field.required &= not name.startswith("recruiter.")

    def _add(self, part: type[Part], values: Content, prefix: str) -> None:
        for name in sorted(part.model_fields, key=LAST.__contains__):
            info = part.model_fields[name]
            own = is_setting(part, name)
            kind = all_in_one() if name == "recruiter" and not own else bare(info.annotation)
            if not (prefix or own) and name in {*ELSEWHERE, "type", "game"}:
                continue
            if is_part(kind):
                self.headings[prefix + name] = words_for(part, name).label
                self._add(kind, values.get(name, {}), f"{prefix}{name}.")
            else:
                default = (
                    None if info.is_required() else info.get_default(call_default_factory=True)
                )
                value = values.get(name, to_jsonable_python(default))
                self.fields[prefix + name] = field_for(part, name, value)

    def _fit_challenges(self, *, in_teams: bool) -> None:
        """A live step takes only those with a partner, and a play step only the rest."""
        game, field = games()[DEFAULT], self.fields["challenge"]
        assert game.Settings and isinstance(field, forms.ChoiceField)
        field.choices = [
            (name, label)
            for name, label in field.widget.choices
            if (game.seats(game.Settings.model_construct(challenge=name)) > 1) == in_teams
        ]

    def _fit_pool(self, design: Design, pool: Content) -> None:
        """Leaves out the boxes that mean nothing to the study's game."""
        if not (game := design.installed_game):
            return
        has_humans = pool.get("humans", True)
        applies = {f"show.{name}": name in game.overlays for name in Shown.model_fields} | {
            "agents": bool(design.played),
            "held_out": bool(pool.get("reuse")),
            "reuse": bool(pool.get("reuse")),
            "humans": not design.has_players,
            "challenges": not design.play and bool(design.played),
            "recorded": game.takes_recordings,
            "match_score": bool(game.scores) and has_humans,
        }
        for name in (name for name, does in applies.items() if not (does or pool.get(name))):
            del self.fields[name]
        if not has_humans:
            del self.fields["sets_per_player"]
            self.fields["sets"].help_text = "How many to make."
        if game.scores == POINTS and has_humans:
            self.fields["match_score"].help_text = "In points. Empty keeps every set."
        if not game.overlays:
            del self.headings["show"]
        if design.played:
            del self.fields["uploaded_as"]
        if design.played and not (design.play and game.name == DEFAULT):
            del self.fields["uploaded"]
        if design.played and game.name != DEFAULT:
            self.fields["agents"].help_text = "One a line."

    def _is_frozen(self, name: str, opened: set[str]) -> bool:
        """No setting of a game is mere wording, whatever it is called."""
        inside = ["game"] if self.plays else name.split(".")
        return is_frozen((*self.location, *inside), opened)

    def groups(self) -> list[dict[str, Any]]:
        return [
            {
                "name": prefix,
                "heading": heading,
                "fields": [
                    (field, self.offers.get(field.name, []))
                    for field in self
                    if field.name.rpartition(".")[0] == prefix
                ],
            }
            for prefix, heading in self.headings.items()
        ]

    @property
    def has_frozen(self) -> bool:
        return any(field.disabled for field in self.fields.values())

    def changes(self) -> dict[Location, Any]:
        """Only what was typed, so that it can be laid over someone else's save."""
        typed = {name: self.cleaned_data[name] for name in self.changed_data}
        return {tuple(name.split(".")): None if v == "" else v for name, v in typed.items()}

    def report_clash(self, at: Location, theirs: Any) -> None:
        shown = ", ".join(map(str, theirs)) if isinstance(theirs, list) else theirs
        change = "emptied this" if shown in (None, "") else f"changed this to “{shown}”"
        advice = f"Someone else has {change} meanwhile. Save again to replace theirs with yours."
        self.add_error(".".join(map(str, at)), advice)
        self.clashed = True

    def report_frozen(self, opened: set[str]) -> None:
        """For a phase that opened while this was being typed."""
        for name in self.changed_data:
            if self._is_frozen(name, opened):
                self.add_error(name, FROZEN_MEANWHILE)

    def report_refusal(self, message: str) -> None:
        """Beside its box, if it begins by naming one as a study file does."""
        path, _, said = message.partition(": ")
        *part, name = path.split(".")
        if tuple(part) == self.location and name in self.fields:
            self.add_error(name, capfirst(said))
        else:
            self.add_error(None, message)

    def point_at(self, error: ValidationError, content: Content, location: Location) -> None:
        for problem in problems(error, content):
            here = problem.location[: len(location)] == location
            inside = problem.location[len(location) :] if here else ()
            if name := self._box_among(problem.boxes):
                message = problem.message
            elif name := self._box_at(inside):
                message = self._entry_at(name, inside) + problem.message
            else:
                message = problem.with_its_place(content)
            self.add_error(name, capfirst(message))

    def _box_among(self, boxes: tuple[str, ...]) -> str | None:
        """The design was sound before, so a box that was changed is the likeliest cause."""
        present = [
            name for box in boxes for name in self.fields if f"{name}.".startswith(f"{box}.")
        ]
        return min(present, key=lambda name: name not in self.changed_data, default=None)

    def _box_at(self, inside: Location) -> str | None:
        names = (".".join(map(str, inside[:end])) for end in range(len(inside), 0, -1))
        return next((name for name in names if name in self.fields), None)

    def _entry_at(self, name: str, inside: Location) -> str:
        """Which of a box's lines or rows is meant."""
        widget = self.fields[name].widget
        match inside[name.count(".") + 1 :]:
            case (int(row), str(column)) if isinstance(widget, RowsInput):
                return f"row {row + 1}, “{widget.label_of(column)}”: "
            case (int(line),):
                lines = self.fields[name].clean(self[name].data)
                return f"“{Truncator(lines[line]).chars(30)}”: "
        return ""


def is_frozen(location: Location, opened: set[str]) -> bool:
    if not opened or location[0] in {"play", "judge"} - opened:
        return False
    return not is_wording(tuple(map(str, location)))


def _offers(design: Design, location: Location, part: Content) -> dict[str, list[str]]:
    """Values that a click fills in."""
    phase = design.phases.get(str(location[0])) if location else None
    conditions = {"only": phase.conditions if phase else []}
    agents = design.installed_game.agents() if design.installed_game else []
    if part.get("type") in ("play", "live"):
        game = games().get(part.get("game", DEFAULT))
        partners = {"agents": agents, "control": [CONTROL]} if part["type"] == "live" else {}
        return (game.offers(part) if game else {}) | partners | conditions
    return conditions | {
        "agents": agents,
        "licence": list(LICENCES),
        "control": [NO_CONTROL, *(part.get("uploaded") or [CONTROL] * (CONTROL in agents))],
        "sources": design.pool.sources if design.pool else [],
        "primary_comparison": design.pool.sources if design.pool else [],
        "accept": part.get("options", []),
        "correct": part.get("options", []),
    }
