from typing import Any

from django import forms

from studies.design.live import Live
from studies.flow.page import Page
from studies.live.pages import is_no_test, match_data, sample_game, socket_path
from studies.live.rating import PartnerForm
from studies.live.storing import void
from studies.live.turns import current_turn
from studies.models import Match, Seat


class LivePage(Page[Live]):
    """One page for the wait and the match, which sockets carry. A test then has the rating."""

    def prepare(self) -> bool:
        participant = self.participant
        void(Match.objects.orphaned(self.now).filter(seats__participant=participant), self.now)
        if turn := current_turn(participant, self.step):
            self.turn, seat = turn, turn.seat
            self.to_rate = seat if seat and seat.match.state == Match.State.OVER else None
        return bool(turn)

    @property
    def template(self) -> str:
        return f"participant/steps/{'partner' if self.to_rate else 'live'}.html"

    @property
    def part(self) -> str:
        return f"{'rating' if self.to_rate else 'match'}-{self.turn.ordinal}"

    @property
    def share_done(self) -> float:
        return (self.turn.round_number - 1 + 0.8 * bool(self.to_rate)) / self.step.rounds

    def context(self) -> dict[str, Any]:
        """Plain values only, so that no template can reach the partner."""
        participant, turn = self.participant, self.turn
        if seat := self.to_rate:
            return {
                "number": turn.round_number,
                "was_away": Seat.Flag.LEFT in seat.flags,
                "is_no_test": is_no_test(participant, seat),
            }
        minutes, odd_seconds = divmod(self.step.wait_seconds, 60)
        return {
            "number": turn.round_number,
            "replacement": turn.replacement,
            "follows_a_void": turn.follows_a_void,
            "minutes": 0 if odd_seconds else minutes,
            "game": {
                "script": self.step.adapter.script_url(),
                "is_a_test": self.step.is_a_test,
                "room": socket_path(participant, "room", turn.ordinal),
                "sample": None if turn.seat else sample_game(self.step),
                "match": turn.seat and match_data(participant, turn.seat, turn.ordinal),
            },
        }

    def form(self, data: Any = None) -> forms.Form:
        return PartnerForm(self.step, data) if self.to_rate else forms.Form(data)

    def save(self, form: forms.Form) -> bool:
        if self.to_rate and isinstance(form, PartnerForm):
            form.save(self.to_rate, self.now)
        return False
