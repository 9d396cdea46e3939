"""Every model, for importing from here."""

# mypy: implicit-reexport
# ruff: noqa: F401

from studies.models.builds import Build, FilmPiece
from studies.models.coding import Code, Coding, LeftOutCoder
from studies.models.findings import Derived, LogEntry
from studies.models.judging import Annotation, Choice, Judgment, Showing, Trial
from studies.models.lab import AgentVersion, Experiment
from studies.models.live import Match, PartnerRating, Seat, Wait
from studies.models.media import MediaFile
from studies.models.notes import Note
from studies.models.participants import (
    Allocation,
    Answer,
    CheckResult,
    Participant,
    Round,
    Withdrawal,
)
from studies.models.pool import ClipSet, Member, Reuse
from studies.models.prolific.accounts import ProlificAccount
from studies.models.prolific.listings import Listing
from studies.models.prolific.payments import Bonus, Payment, Payroll, ReturnRequest
from studies.models.prolific.submissions import PollTimer, Submission
from studies.models.recruiting import Closure, Recruit, Ticket
from studies.models.speech import Piece, Take, Utterance
from studies.models.studies import Phase, Study, Version
from studies.models.surveys import Handover
from studies.models.teams import Invitation, Membership, Role
from studies.models.tokens import Token
