"""A phase's links, its places and conditions, and its lists for payment."""

import re
from collections import Counter
from decimal import Decimal
from typing import Any
from urllib.parse import urlsplit

from django import forms
from django.contrib import messages
from django.db.models import Count, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.template.defaultfilters import pluralize
from django.urls import reverse
from django.utils import timezone
from django.views.decorators.http import require_POST

from analysis.tables import TableError
from console.access import log_look, researcher, study_view
from studies.errors import NotAllowed
from studies.models import Bonus, LogEntry, Phase, Study, Ticket
from studies.naming import some_of
from studies.recruiting import conditions, demographics, payments
from studies.recruiting.bonuses import bonuses_of, why_not_by_score
from studies.recruiting.comparing import compare
from studies.recruiting.credit import ask_for_credit
from studies.recruiting.earlier_studies import unknown_studies
from studies.recruiting.forgetting import restores_affecting, restores_of
from studies.recruiting.places import places_of

MAX_TICKETS = 5_000
MAX_NAMES = 5_000
LOOPBACK = ("localhost", "127.0.0.1", "::1")
PAID_TWICE = "If you have just paid their bonuses, they may have had them twice."
GONE = (
    "They may have withdrawn and already been paid, in which case a bonus may have gone twice, "
    "or they may have been lost in a restore."
)
BEING_PAID = "See the page for paying on Prolific."


def _money(label: str, help_text: str) -> forms.DecimalField:
    return forms.DecimalField(
        label=label, help_text=help_text, min_value=0, max_value=1000, decimal_places=2, initial=0
    )


class BonusForm(forms.Form):
    fixed = _money("For everyone", "In currency units: 0.50 is fifty pence or cents.")
    for_score = _money("For a perfect score", "Added in proportion to the mean score.")
    currency = forms.CharField(
        max_length=10, required=False, help_text="Your account's, such as GBP. It labels the total."
    )

    def __init__(self, phase: Phase, data: Any) -> None:
        super().__init__(data if "fixed" in data else None)
        self.not_by_score = why_not_by_score(phase.study) if phase.design.scored else ""
        if self.not_by_score or not phase.design.scored:
            del self.fields["for_score"]

    def clean(self) -> None:
        """A link or a page from before the game was changed may still ask for it."""
        if self.not_by_score and self.data.get("for_score", "").strip("0., "):
            raise forms.ValidationError("Nothing is listed, since an amount for a score was given.")


@study_view
def recruiting(request: HttpRequest, study: Study, kind: str) -> HttpResponse:
    phase = get_object_or_404(study.phases, kind=kind)
    link = request.build_absolute_uri(phase.get_absolute_url())
    pilot = "pilot" in request.GET or not phase.opened_at
    if phase.recruits.exists():
        log_look(request, study, "recruiter ids")
    context = {
        "study": study,
        "phase": phase,
        "recruiter": phase.design.recruiter,
        "link": link,
        "is_local": urlsplit(link).hostname in LOOPBACK,
        "tickets": phase.tickets.all(),
        "restores": restores_of(study),
        "unknown_studies": unknown_studies(phase.design.not_after),
        "places": places_of(phase, timezone.now()),
        "conditions": _conditions(phase),
        **_lists(request, phase, pilot),
    }
    if upload := request.FILES.get("export"):
        try:
            found = compare(phase, content := upload.read(), str(upload.name), pilot)
            context |= {"checked": upload.name, **found._asdict()}
            if "keep_demographics" in request.POST:
                context["kept"] = demographics.keep_demographics(phase, content, str(upload.name))
        except TableError as error:
            context["unreadable"] = str(error)
    context["has_demographics"] = demographics.has_demographics(phase)
    own_page = f"console/recruiters/{phase.design.recruiter.type}.html"
    return render(request, [own_page, "console/recruiting.html"], context)


def _conditions(phase: Phase) -> list[dict[str, Any]]:
    if len(phase.design.conditions) < 2:
        return []
    people = phase.participants.counted().holding_a_place(timezone.now())
    sizes = Counter(dict(people.values_list("condition").annotate(Count("pk"))))
    closed = dict(phase.closures.filter(reopened_at=None).values_list("condition", "closed_at"))
    return [
        {"name": name, "size": sizes[name], "closed_at": closed.get(name)}
        for name in phase.design.conditions
    ]


def _lists(request: HttpRequest, phase: Phase, pilot: bool) -> dict[str, Any]:
    """A pilot is another study to the recruiter, which refuses ids that it does not know there."""
    recruits, bonus = phase.recruits.filter(pilot=pilot), BonusForm(phase, request.GET)
    listing = phase.listings.exclude(published_at=None).filter(pilot=pilot).first()
    on_prolific = Q(payment__refusal="") | Q(bonus__state__in=(*Bonus.UNSENT, *Bonus.MAY_BE_PAID))
    owed = list(recruits.to_pay().exclude(on_prolific))
    lists: dict[str, Any] = {
        "pilot": pilot,
        "has_both": phase.opened_at and phase.recruits.filter(pilot=True).exists(),
        "owed_elsewhere": phase.recruits.to_pay().exclude(pilot=pilot).count(),
        "owed": owed,
        "listing": listing,
        "being_paid": recruits.to_pay().filter(on_prolific).count(),
        "restores_since_owed": restores_affecting(phase.study, owed),
        "automated": recruits.to_pay().filter(participant__simulated=True),
        "to_settle": owed,
        "paid": recruits.paid(),
        "left_out": recruits.filter(left_out=True),
        "outcomes": recruits.filter(left_out=False).exclude(outcome__in=["", "completed"]),
        "bonus": bonus,
    }
    if owed and bonus.is_valid():
        fixed, for_score = bonus.cleaned_data["fixed"], bonus.cleaned_data.get("for_score")
        had_bonus = recruits.to_pay().filter(bonus__state=Bonus.State.PAID).names()
        earning = [each for each in owed if each.name not in had_bonus]
        bonuses = bonuses_of(earning, fixed, for_score or Decimal(0))
        lists["had_bonus"] = sorted(had_bonus)
        waiting = set(bonuses.waiting)
        lists |= {"bonuses": bonuses, "to_settle": [each for each in owed if each not in waiting]}
    return lists


@require_POST
@study_view
def change_recruiting(request: HttpRequest, study: Study, kind: str) -> HttpResponse:
    phase = get_object_or_404(study.phases, kind=kind)
    if field := next((name for name in CHANGES if name in request.POST), None):
        CHANGES[field](request, phase, request.POST.get(field, "").replace("\0", "").strip())
    else:
        messages.error(request, "That page was out of date, so nothing has been changed.")
    return redirect(reverse("console:recruiting", args=[study.slug, kind], query=request.GET))


def _set_credit_token(request: HttpRequest, phase: Phase, token: str) -> None:
    Phase.objects.filter(pk=phase.pk).update(credit_token=token[:200])


def _make_tickets(request: HttpRequest, phase: Phase, number: str) -> None:
    if re.fullmatch("[0-9]{1,9}", number) and 0 < int(number) <= MAX_TICKETS:
        Ticket.objects.bulk_create(Ticket(phase=phase) for _ in range(int(number)))
    else:
        messages.error(request, f"Please ask for 1 to {MAX_TICKETS:,} links.")


def _settle(request: HttpRequest, phase: Phase, listed: str) -> None:
    people, already_paid, left_out, gone, being_paid = payments.settle(phase, listed.split())
    if people:
        _note(request, phase, LogEntry.Action.PAYMENTS, f"{people} marked as paid")
    if already_paid:
        what = f"{len(already_paid)} marked as paid a second time"
        _log(request, phase, LogEntry.Action.PAYMENTS, what)
    _name(request, "Already marked as paid", already_paid, PAID_TWICE)
    _name(request, "Not marked, since they have been left out", left_out)
    _name(request, "Not marked, since they are no longer in our records as owed", gone, GONE)
    problem = "Not marked, since a bonus has been sent to them from here"
    _name(request, problem, being_paid, f"{PAID_TWICE} {BEING_PAID}")


def _owe_again(request: HttpRequest, phase: Phase, typed: str) -> None:
    known = _known(request, phase, typed)
    if owed := payments.owe_again(phase, known):
        _note(request, phase, LogEntry.Action.PAYMENTS, f"{len(owed)} marked as owed again")
        ask_for_credit(phase, *owed)
    _name(request, "Not among those already paid", known - owed)


def _leave_out(request: HttpRequest, phase: Phase, typed: str) -> None:
    people, forgotten, being_paid = payments.leave_out(phase, _known(request, phase, typed))
    if people:
        _note(request, phase, LogEntry.Action.PAYMENTS, f"{people} left out")
    if forgotten:
        ids = pluralize(forgotten, "id is,ids are")
        messages.info(request, f"{forgotten} had withdrawn, so their {ids} now erased.")
    _name(request, "Not left out, since a bonus has been sent to them", being_paid, BEING_PAID)


def _known(request: HttpRequest, phase: Phase, typed: str) -> set[str]:
    """The typed ids that are in our records. The researcher is told of the others."""
    names = set(re.findall(r"[^\s,;]+", typed))
    if not 0 < len(names) <= MAX_NAMES:
        messages.error(request, f"Please give 1 to {MAX_NAMES:,} ids.")
        return set()
    # An exact match comes first: earlier releases could store one person in two spellings.
    exact = phase.recruits.filter(name__in=names).names()
    names = exact | set(map(phase.design.recruiter.normalised, names - exact))
    known = phase.recruits.filter(name__in=names).names()
    _name(request, "Not in our records", names - known)
    return known


def _name(request: HttpRequest, problem: str, names: set[str], advice: str = "") -> None:
    """Messages are kept in a cookie, so this one cannot be long."""
    if shortened := [name[:100] for name in sorted(names)]:
        messages.error(request, f"{problem}: {some_of(shortened, 5)}. {advice}".strip())


def _put_back(request: HttpRequest, phase: Phase, name: str) -> None:
    if payments.put_back(phase, name):
        _note(request, phase, LogEntry.Action.PAYMENTS, "1 put back")
        ask_for_credit(phase, name)


def _close(request: HttpRequest, phase: Phase, condition: str) -> None:
    try:
        if conditions.close_condition(phase, condition, timezone.now()):
            _note(request, phase, LogEntry.Action.CONDITIONS, f"“{condition}” closed")
    except NotAllowed as error:
        messages.error(request, str(error))


def _reopen(request: HttpRequest, phase: Phase, condition: str) -> None:
    if conditions.reopen_condition(phase, condition, timezone.now()):
        _note(request, phase, LogEntry.Action.CONDITIONS, f"“{condition}” reopened")


def _forget_demographics(request: HttpRequest, phase: Phase, _: str) -> None:
    people = demographics.forget_demographics(phase)
    messages.success(request, f"The age and sex of {people} have been removed.")


def _note(request: HttpRequest, phase: Phase, action: LogEntry.Action, what: str) -> None:
    _log(request, phase, action, what)
    messages.success(request, f"{phase}: {what}.")


def _log(request: HttpRequest, phase: Phase, action: LogEntry.Action, what: str) -> None:
    """Never with an id: the log outlives a withdrawal, and retention."""
    phase.study.log.create(user=researcher(request), action=action, detail=f"{phase}: {what}")


# By the field that the form sends.
CHANGES = {
    "credit_token": _set_credit_token,
    "tickets": _make_tickets,
    "mark_paid": _settle,
    "owe_again": _owe_again,
    "leave_out": _leave_out,
    "put_back": _put_back,
    "close": _close,
    "reopen": _reopen,
    "forget_demographics": _forget_demographics,
}
