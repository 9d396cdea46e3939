"""Reviewing whom to pay on Prolific, confirming it, and deciding what is in doubt."""

from datetime import timedelta
from decimal import Decimal
from typing import Any
from urllib.parse import urlencode

from django import forms
from django.contrib import messages
from django.core import signing
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.views.decorators.http import require_POST

from console.access import log_look, researcher
from console.prolific.access import address, listing_of, phase_view
from console.prolific.ticks import as_ticked, ticks_in
from console.running.recruiting import BonusForm
from studies.errors import NotAllowed
from studies.launching.costs import money
from studies.models import Listing, LogEntry, Payroll, Phase
from studies.naming import some_of
from studies.recruiting.bonuses import why_not_by_score
from studies.recruiting.forgetting import restores_affecting
from studies.recruiting.prolific.paying import decisions, orders
from studies.recruiting.prolific.paying.costs import costs_of
from studies.recruiting.prolific.paying.review import Formula, Review, ToPay, ToReturn, review_of
from studies.recruiting.prolific.polling import poll

# Of each list. Django takes a form of at most 1,000 fields.
LINES_A_PAGE = 450
CONFIRM_WITHIN = timedelta(hours=1)
OUTDATED = "That page was out of date, so nothing has been done."
# By the field that the form sends.
DECISIONS = {
    "was_paid": (decisions.count_as_paid, "1 bonus counted as paid"),
    "was_not_paid": (decisions.count_as_unpaid, "1 bonus counted as not paid"),
    "pay_as_well": (decisions.pay_as_well, "1 bonus to be paid beside an earlier one"),
}


class FormulaForm(BonusForm):
    currency = None  # type: ignore[assignment]
    later = forms.BooleanField(label="Only approve now, and decide bonuses later", required=False)

    @property
    def formula(self) -> Formula | None:
        given = self.cleaned_data
        return (
            None if given["later"] else Formula(given["fixed"], given.get("for_score", Decimal(0)))
        )


@phase_view
def review(request: HttpRequest, phase: Phase, pilot: bool) -> HttpResponse:
    study, listing = phase.study, listing_of(phase, pilot)
    log_look(request, study, "recruiter ids")
    payroll = Payroll.objects.filter(listing=listing).first() or Payroll(listing=listing)
    form = _formula_form(request, payroll)
    found = review_of(listing, form.formula if form.is_valid() else None)
    if request.method == "POST" and form.is_valid():
        return _answer(request, listing, form, found)
    ticks = request.GET.copy()
    ticks.update(ticks_in(request.POST, found))
    to_pay = as_ticked(ticks, found.to_pay[:LINES_A_PAGE])
    to_return = as_ticked(ticks, found.to_return[:LINES_A_PAGE])
    owed = list(listing.phase.recruits.to_pay().filter(pilot=listing.pilot))
    context = _context(listing) | {
        "form": form,
        "review": found,
        "payroll": payroll,
        "bonuses_wait": (payroll.bonuses_wait_until or timezone.now()) > timezone.now(),
        "restore": restores_affecting(study, owed).first(),
        "to_pay": to_pay,
        "to_return": to_return,
        "to_decide": [(bonus, decisions.as_shown(bonus)) for bonus in found.to_decide],
        "rewards": listing.reward * sum(line.needs_approval for line in to_pay if line.ticked),
        "bonuses": sum(line.bonus_cents for line in to_pay if line.ticked),
    }
    return render(request, "console/prolific/paying/review.html", context)


def _answer(
    request: HttpRequest, listing: Listing, form: FormulaForm, found: Review
) -> HttpResponse:
    same_list = _list_with(request, listing, form, found)
    if "refresh" in request.POST:
        _refresh(listing)
        return redirect(same_list)
    if "list" in request.POST:
        return redirect(f"{same_list}#review")
    payments = _ticked(request, "pay", {line.key: line for line in found.to_pay})
    returns = _ticked(request, "return", {line.key: line for line in found.to_return})
    if not (payments or returns):
        messages.error(request, "Nobody on the list was ticked.")
        return redirect(same_list)
    return _ask_to_confirm(request, listing, payments, returns, form.formula, same_list)


def _formula_form(request: HttpRequest, payroll: Payroll) -> FormulaForm:
    phase = payroll.listing.phase
    last_used = {"fixed": payroll.fixed, "for_score": str(payroll.for_score)}
    if why_not_by_score(phase.study):
        del last_used["for_score"]
    given = (data for data in (request.POST, request.GET) if "fixed" in data)
    return FormulaForm(phase, next(given, last_used))


def _list_with(request: HttpRequest, listing: Listing, form: FormulaForm, found: Review) -> str:
    page = address("prolific-pay", listing.phase, listing.pilot)
    return f"{page}&{urlencode(form.cleaned_data | ticks_in(request.POST, found))}"


def _refresh(listing: Listing) -> None:
    poll(listing)
    decisions.look_again(listing)


def _ticked(request: HttpRequest, field: str, lines: dict[str, Any]) -> list[Any]:
    ticked = set(request.POST.getlist(field))
    _name(request, "No longer on that list", ticked - lines.keys())
    return [line for key, line in lines.items() if key in ticked]


def _ask_to_confirm(
    request: HttpRequest,
    listing: Listing,
    payments: list[ToPay],
    returns: list[ToReturn],
    formula: Formula | None,
    back: str,
) -> HttpResponse:
    """The page carries the very lines that it shows, signed."""
    shown = [payments, returns, formula and [str(amount) for amount in formula]]
    context = _context(listing) | {
        "back": f"{back}#review",
        "payments": payments,
        "returns": returns,
        "costs": costs_of(listing, payments),
        "without_bonus": sum(line.settles and not line.bonus_cents for line in payments),
        "order": signing.dumps(shown, salt=_salt(listing), compress=True),
    }
    return render(request, "console/prolific/paying/confirm.html", context)


@require_POST
@phase_view
def change(request: HttpRequest, phase: Phase, pilot: bool) -> HttpResponse:
    study, listing = phase.study, listing_of(phase, pilot)
    try:
        if done := _change(request, listing):
            # Never with an id: the log outlives a withdrawal, and retention.
            detail = f"{listing}: {done}"
            study.log.create(
                user=researcher(request), action=LogEntry.Action.PAYMENTS, detail=detail
            )
            messages.success(request, f"{detail}.")
    except NotAllowed as error:
        messages.error(request, str(error))
    return redirect(address("prolific-pay", listing.phase, listing.pilot))


def _change(request: HttpRequest, listing: Listing) -> str:
    """Says what was done, for the log."""
    if "order" in request.POST:
        return _order(request, listing)
    if "stop" in request.POST:
        return f"{orders.stop(listing)} stopped, and on the list again"
    if "refresh" in request.POST:
        _refresh(listing)
        return ""
    for field, (decide, what) in DECISIONS.items():
        if field in request.POST:
            decide(listing, request.POST.get(field, "").replace("\0", ""))
            return what
    raise NotAllowed(OUTDATED)


def _order(request: HttpRequest, listing: Listing) -> str:
    try:
        payments, returns, amounts = signing.loads(
            request.POST.get("order", ""), salt=_salt(listing), max_age=CONFIRM_WITHIN
        )
    except signing.BadSignature:
        raise NotAllowed(OUTDATED) from None
    ordered = orders.order(
        listing,
        [ToPay(*line) for line in payments],
        [ToReturn(*line) for line in returns],
        Formula(*map(Decimal, amounts)) if amounts else None,
    )
    _name(request, "Skipped, since they have been dealt with meanwhile", ordered.skipped)
    bonuses = [line.bonus_cents for line in ordered.payments if line.bonus_cents]
    counts = {
        "to be approved": sum(line.needs_approval for line in ordered.payments),
        f"to get bonuses of {money(sum(bonuses), listing.currency)} in all": len(bonuses),
        "to be marked as paid": sum(line.settles for line in ordered.payments),
        "to be asked to return": len(ordered.returns),
    }
    return ", ".join(f"{people} {what}" for what, people in counts.items() if people)


def _context(listing: Listing) -> dict[str, Any]:
    phase, pilot = listing.phase, listing.pilot
    return {
        "study": phase.study,
        "phase": phase,
        "listing": listing,
        "here": address("prolific-pay", phase, pilot),
        "change": address("prolific-change-payments", phase, pilot),
    }


def _salt(listing: Listing) -> str:
    return f"prolific-order-{listing.prolific_id}"


def _name(request: HttpRequest, problem: str, names: set[str]) -> None:
    if shortened := [name[:100] for name in sorted(names)]:
        messages.error(request, f"{problem}: {some_of(shortened, 5)}.")
