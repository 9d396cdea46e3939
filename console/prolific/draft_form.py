"""The form for a draft on Prolific."""

from decimal import Decimal
from typing import Any

from django import forms
from django.utils import timezone

from studies.launching import costs
from studies.launching.choices import (
    DEVICES,
    Choices,
    as_text,
    proposed_description,
    proposed_devices,
)
from studies.launching.codes import needed_endings
from studies.launching.drafts import Project
from studies.launching.keeping_out import blocked_in, kept_out
from studies.launching.places import room_for_draft
from studies.models import Listing, Phase
from studies.recruiting.prolific import replies

PILOT_PLACES = 5


def _money(label: str, help_text: str, required: bool = True) -> forms.DecimalField:
    limits: dict[str, Any] = {"min_value": Decimal("0.01"), "max_value": 1000, "decimal_places": 2}
    return forms.DecimalField(label=label, help_text=help_text, required=required, **limits)


def _units(cents: int | None) -> str | None:
    return f"{cents / 100:.2f}" if cents else None


class DraftForm(forms.Form):
    project = forms.ChoiceField(label="Workspace and project", help_text="The workspace pays.")
    title = forms.CharField(max_length=500)
    description = forms.CharField(
        max_length=20_000,
        widget=forms.Textarea({"rows": 5}),
        help_text="People read this before they consent. Tell no more than your consent text does.",
    )
    places = forms.IntegerField(min_value=1)
    minutes = forms.IntegerField(min_value=1, max_value=600, help_text="Stored in the design too.")
    reward = _money("Reward", "For each person, in the workspace's currency, such as 1.50.")
    devices = forms.MultipleChoiceField(choices=DEVICES, widget=forms.CheckboxSelectMultiple)
    roles_apart = forms.BooleanField(
        label="Keep players and judges apart",
        required=False,
        help_text="Whoever has had one role has read its debrief. This includes pilots, and the "
        "players of reused runs.",
    )
    keep_out = forms.MultipleChoiceField(
        label="Also keep out those who took part in",
        required=False,
        widget=forms.CheckboxSelectMultiple,
    )
    screen_out_reward = _money(
        "Pay for a screen-out",
        "Only some workspaces can. If empty, those screened out are asked to return their "
        "submission, unpaid.",
        required=False,
    )
    screen_out_slots = forms.IntegerField(
        label="Most screen-outs paid",
        min_value=1,
        max_value=1_000_000,
        required=False,
        help_text="Prolific pauses the study when they are used up.",
    )
    for_attention = forms.BooleanField(
        label="Give those who fail attention checks a code of their own",
        required=False,
        help_text="They then stay off the list to approve, and you decide on each. Otherwise they "
        "are paid like anyone else.",
    )

    def __init__(
        self,
        data: Any,
        phase: Phase,
        pilot: bool,
        projects: list[Project],
        studies: list[replies.Study],
    ) -> None:
        super().__init__(data)
        self.phase, self.projects = phase, {each.id: each for each in projects}
        design, room = phase.design, room_for_draft(phase, pilot, timezone.now())
        self.most_places = max(1, room.allowed)
        self.always_out = kept_out(phase, pilot, roles_apart=False)
        self._offer("project", {each.id: _project_in_words(each) for each in projects})
        by_rule = {each.prolific_id for each in kept_out(phase, pilot, roles_apart=True)}
        self._offer("keep_out", _others(studies, by_rule))
        self.initial = _proposed(phase, pilot, projects[0])
        if room.needed:
            self.initial["places"] = min(room.needed, self.most_places)
            self.fields["places"].disabled = True
            self.fields["places"].help_text = "As many as fill the quota, which is in the design."
        if "screened_out" not in needed_endings(design):
            del self.fields["screen_out_reward"], self.fields["screen_out_slots"]
        if not (design.has_attention_checks or self.initial["for_attention"]):
            del self.fields["for_attention"]

    def _offer(self, name: str, options: dict[str, str]) -> None:
        field = self.fields[name]
        assert isinstance(field, forms.ChoiceField)
        field.choices = list(options.items())
        if not options:
            del self.fields[name]

    def start_from(self, listing: Listing, found: replies.Study | None) -> None:
        """What the owner chose before, or has since changed on Prolific."""
        chosen = Choices(**listing.choices)
        initial = chosen.model_dump(exclude={"minutes"}) | {"reward": _units(chosen.reward)}
        initial["screen_out_reward"] = _units(chosen.screen_out_reward)
        if found:
            self.fields["project"].disabled = True
            self.fields["project"].help_text = "To choose another, discard the draft."
            initial |= {
                "title": found.name,
                "description": as_text(found.description),
                "reward": _units(found.reward),
                "places": found.total_available_places,
                "devices": found.device_compatibility or list(DEVICES),
                "keep_out": list(blocked_in(found.filters)),
            }
        if self.fields["places"].disabled:
            del initial["places"]
        self.initial = {**self.initial, **initial}

    def clean(self) -> None:
        given = self.cleaned_data
        for name in "title", "description":
            if self.phase.study.mask(given.get(name, "")) != given.get(name, ""):
                self.add_error(name, "This gives away a completion code.")
        if given.get("places", 0) > self.most_places:
            self.add_error("places", f"There can be at most {self.most_places:,} places.")
        if for_screen_out := given.get("screen_out_reward"):
            if for_screen_out >= given.get("reward", for_screen_out + 1):
                self.add_error("screen_out_reward", "This must be less than the reward.")
            if not given.get("screen_out_slots") and "screen_out_slots" not in self.errors:
                self.add_error("screen_out_slots", "Say how many may be paid.")
        if {"project", "reward", "minutes"} <= given.keys():
            currency = self.projects[given["project"]].balance.currency
            if low := costs.underpays(int(given["reward"] * 100), given["minutes"], currency):
                self.add_error("reward", low)

    def choices(self) -> Choices:
        given = self.cleaned_data
        amounts = ("reward", "screen_out_reward")
        return Choices(
            **given | {name: int(given[name] * 100) for name in amounts if given.get(name)}
        )


def _proposed(phase: Phase, pilot: bool, project: Project) -> dict[str, Any]:
    design, currency = phase.design, project.balance.currency
    pay, rates, reward = design.pay, costs.HOURLY.get(currency), None
    if pay and pay.amount and (pay.currency or "").upper() == currency:
        reward = round(pay.amount * 100)
    elif rates and design.minutes:
        reward = costs.reward_at(rates.advised, design.minutes)
    return {
        "project": project.id,
        "title": phase.study.design.title,
        "description": proposed_description(phase.study),
        "places": PILOT_PLACES if pilot else None,
        "minutes": design.minutes,
        "reward": _units(reward),
        "devices": proposed_devices(design),
        "roles_apart": True,
        "for_attention": bool(design.recruiter.code_for("failed_attention")),
    }


def _project_in_words(project: Project) -> str:
    balance = costs.money(project.balance.available, project.balance.currency)
    return f"{project.workspace.title}: {project.title} ({balance} available)"


def _others(studies: list[replies.Study], by_rule: set[str]) -> dict[str, str]:
    return {
        each.id: f"{each.name} ({each.internal_name})" if each.internal_name else each.name
        for each in studies
        if each.id not in by_rule and each.status.value not in Listing.NOT_YET_PUBLISHED
    }
