"""What a list would cost, as far as Prolific tells it."""

from dataclasses import dataclass

from studies.models import Listing
from studies.recruiting.prolific.client import BONUSES_A_CALL
from studies.recruiting.prolific.errors import ProlificError
from studies.recruiting.prolific.paying.bonuses import set_up
from studies.recruiting.prolific.paying.review import ToPay
from studies.recruiting.prolific.tokens import client_for

SECONDS_A_CALL = 8


@dataclass
class Costs:
    """In cents. A fee includes its tax, and is None if Prolific did not tell it."""

    approvals: int
    rewards: int
    bonuses: int
    fees_on_rewards: int | None = None
    fees_on_bonuses: int | None = None
    available: int | None = None
    trouble: str = ""

    @property
    def has_all_fees(self) -> bool:
        return None not in (self.fees_on_rewards, self.fees_on_bonuses)

    @property
    def total(self) -> int:
        fees = (self.fees_on_rewards or 0) + (self.fees_on_bonuses or 0)
        return self.rewards + self.bonuses + fees

    @property
    def is_short(self) -> bool:
        """Rewards were set aside at publishing, and bonuses were not."""
        needed = self.bonuses + (self.fees_on_bonuses or 0)
        return bool(needed) and self.available is not None and needed > self.available


def costs_of(listing: Listing, lines: list[ToPay]) -> Costs:
    """Asks Prolific, and pays nothing."""
    approvals = sum(line.needs_approval for line in lines)
    amounts = [(line.name, line.bonus_cents) for line in lines if line.bonus_cents]
    costs = Costs(approvals, approvals * listing.reward, sum(cents for _, cents in amounts))
    costs.fees_on_rewards, costs.fees_on_bonuses = None if approvals else 0, None if amounts else 0
    try:
        prolific = client_for(listing.phase.study, SECONDS_A_CALL)
        if approvals and (whole := prolific.cost(listing.prolific_id, projected=True).rewards).paid:
            costs.fees_on_rewards = round(costs.rewards * (whole.fees + whole.tax) / whole.paid)
        if amounts:
            starts = range(0, len(amounts), BONUSES_A_CALL)
            parts = (dict(amounts[start : start + BONUSES_A_CALL]) for start in starts)
            charged = sum(set_up(listing, part, prolific).total_amount for part in parts)
            costs.fees_on_bonuses = charged - costs.bonuses
            if listing.workspace:
                costs.available = prolific.balance(listing.workspace).available
    except ProlificError as error:
        costs.trouble = str(error)
    return costs
