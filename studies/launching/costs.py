"""What a listing pays an hour, and what it costs. Money is in cents."""

import math
from typing import NamedTuple

from studies.models import Listing
from studies.recruiting.prolific import replies
from studies.recruiting.prolific.client import Prolific


class Rates(NamedTuple):
    least: int
    advised: int


# An hour, from "Prolific's payment principles" in its help centre.
HOURLY = {"GBP": Rates(600, 900), "USD": Rates(800, 1200)}


class Bill(NamedTuple):
    """For when every place is filled, as Prolific reckons it now."""

    charges: replies.Charges
    balance: replies.Balance

    @property
    def shortfall(self) -> int:
        return max(0, self.charges.total - self.balance.available)

    def of_more(self, places: int, reward: int) -> int:
        """At this study's fees and tax. Prolific's calculator knows only the account's."""
        rewards, charges = places * reward, self.charges
        return math.ceil(rewards * charges.total / charges.paid) if charges.paid else rewards


def bill_of(client: Prolific, listing: Listing) -> Bill:
    charges = client.cost(listing.prolific_id, projected=True).rewards
    return Bill(charges, client.balance(listing.workspace))


def money(cents: int, currency: str) -> str:
    return f"{cents / 100:,.2f} {currency}"


def hourly(reward: int, minutes: int) -> int:
    return reward * 60 // max(1, minutes)


def reward_at(rate: int, minutes: int) -> int:
    return math.ceil(rate * minutes / 60)


def underpays(reward: int, minutes: int, currency: str) -> str:
    rates = HOURLY.get(currency)
    if not rates or hourly(reward, minutes) >= rates.least:
        return ""
    return (
        f"{money(reward, currency)} for {minutes} minutes is "
        f"{money(hourly(reward, minutes), currency)} an hour, and Prolific's minimum is "
        f"{money(rates.least, currency)}. Pay at least "
        f"{money(reward_at(rates.least, minutes), currency)}."
    )
