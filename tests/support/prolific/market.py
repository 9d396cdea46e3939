"""Prolific's side of things: accounts, studies, participants and money, which is in cents."""

import random
from collections import Counter
from dataclasses import dataclass, field
from datetime import UTC, datetime

FEE, VAT = 1 / 3, 0.2
HOLDS_A_PLACE = ("RESERVED", "ACTIVE", "AWAITING REVIEW", "APPROVED", "PARTIALLY APPROVED")


class Refusal(Exception):
    def __init__(self, detail, status=400):
        super().__init__(detail)
        self.detail, self.status = detail, status


@dataclass
class Workspace:
    id: str
    title: str
    # Their titles, by id.
    projects: dict
    currency: str = "GBP"
    funds: int = 1_000_000
    # Only some workspaces may pay those who are screened out.
    screens_out: bool = False


@dataclass
class Account:
    id: str
    email: str
    token: str
    workspaces: list


@dataclass
class Submission:
    id: str
    participant: str
    study: str
    link: str
    started_at: str
    status: str = "ACTIVE"
    code: str | None = None
    completed_at: str | None = None
    return_requested: str | None = None
    # The reasons of each request to return it.
    messages: list = field(default_factory=list)
    bonuses: list = field(default_factory=list)


@dataclass(frozen=True)
class Payment:
    participant: str
    # "reward", "bonus" or "screen-out".
    kind: str
    cents: int
    study: str


def charges(cents):
    """What is paid, Prolific's fee, and the tax on the fee."""
    fees = round(cents * FEE)
    return cents, fees, round(fees * VAT)


def now():
    return datetime.now(UTC).isoformat().replace("+00:00", "Z")


class Market:
    def __init__(self):
        self._random = random.Random(0)
        self.accounts = []
        self.workspace = self.add_workspace("Game lab")
        self.project = next(iter(self.workspace.projects))
        self.account = self.add_account(self.workspace)
        self.token = self.account.token
        # By id. A study is the fields that were sent, with its id and status.
        self.studies, self.submissions, self.batches = {}, {}, {}
        self.ledger = []
        # What was accepted and takes effect at `settle`.
        self.pending = []

    def new_id(self):
        return self._random.randbytes(12).hex()

    def add_workspace(self, title, **fields):
        return Workspace(self.new_id(), title, {self.new_id(): "Believability"}, **fields)

    def add_account(self, *workspaces):
        """With a workspace of its own, unless it is given some."""
        email = f"account{len(self.accounts) + 1}@example.org"
        token = f"stand-in_{self._random.randbytes(30).hex()}"
        own = list(workspaces) or [self.add_workspace("Another lab")]
        self.accounts.append(Account(self.new_id(), email, token, own))
        return self.accounts[-1]

    def renew_token(self):
        """Revokes the first account's token, and returns its next."""
        self.token = self.account.token = f"stand-in_{self._random.randbytes(30).hex()}"
        return self.token

    def add_study(self, **fields):
        """One that is already published, unless a `status` is given."""
        review = [{"action": "MANUALLY_REVIEW"}]
        study = {
            "id": self.new_id(),
            "status": "ACTIVE",
            "project": self.project,
            "name": "A study",
            "description": "Play a game.",
            "external_study_url": "https://example.org/?PROLIFIC_PID={{%PROLIFIC_PID%}}"
            "&STUDY_ID={{%STUDY_ID%}}&SESSION_ID={{%SESSION_ID%}}",
            "prolific_id_option": "url_parameters",
            "completion_codes": [{"code": "DONE", "code_type": "COMPLETED", "actions": review}],
            "total_available_places": 100,
            "estimated_completion_time": 10,
            "reward": 150,
        } | fields
        self.studies[study["id"]] = study
        return study

    @property
    def study(self):
        """The newest."""
        return list(self.studies.values())[-1]

    # What participants do.

    def arrive(self, study=None, participant=None):
        """Someone takes a place in the study of this id, or the newest. None if there is none."""
        study = self.studies[study] if study else self.study
        participant = participant or self.new_id()
        barred = {study["id"]}.union(
            *(
                each["selected_values"]
                for each in study.get("filters") or []
                if each["filter_id"] == "previous_studies_blocklist"
            )
        )
        if (
            study["status"] != "ACTIVE"
            or self.places_taken(study) >= study["total_available_places"]
            or any(s.participant == participant and s.study in barred for s in self._all())
        ):
            return None
        ids = {"PROLIFIC_PID": participant, "STUDY_ID": study["id"], "SESSION_ID": self.new_id()}
        link = study["external_study_url"]
        for name, value in ids.items():
            link = link.replace(f"{{{{%{name}%}}}}", value)
        submission = Submission(ids["SESSION_ID"], participant, study["id"], link, now())
        self.submissions[submission.id] = submission
        return submission

    def submit(self, submission, code):
        """Any code is taken. One that the study does not know waits for review."""
        assert submission.status == "ACTIVE", submission.status
        study = self.studies[submission.study]
        submission.status, submission.code = "AWAITING REVIEW", code
        submission.completed_at = now()
        known = [each for each in study.get("completion_codes", []) if each["code"] == code]
        for action in known[0]["actions"] if known else []:
            match action["action"]:
                case "AUTOMATICALLY_APPROVE":
                    self.approve(submission)
                case "REQUEST_RETURN":
                    self.ask_to_return(submission, [action["return_reason"]])
                case "FIXED_SCREEN_OUT_PAYMENT":
                    submission.status = "SCREENED OUT"
                    self._pay(submission, "screen-out", action["fixed_screen_out_reward"])
                    if self.counts(study)["SCREENED OUT"] >= action["slots"]:
                        study["status"] = "PAUSED"
        self.update_status(study)

    def give_back(self, submission):
        """The participant returns it, and the place is offered again."""
        assert submission.status in ("ACTIVE", "AWAITING REVIEW", "TIMED-OUT"), submission.status
        submission.status = "RETURNED"
        self.update_status(self.studies[submission.study])

    def time_out(self, submission):
        assert submission.status == "ACTIVE", submission.status
        submission.status = "TIMED-OUT"

    # What a researcher does, through the API or on Prolific's own pages.

    def approve(self, submission):
        """Pays once. Someone who timed out or returned it can be approved too."""
        if submission.status != "APPROVED":
            study = self.studies[submission.study]
            submission.status = "APPROVED"
            self._pay(submission, "reward", study["reward"])
            self.update_status(study)

    def ask_to_return(self, submission, reasons):
        submission.return_requested = now()
        submission.messages.append(reasons)

    def give_bonus(self, submission, cents):
        submission.bonuses.append(cents)
        self._pay(submission, "bonus", cents)

    # What Prolific does.

    def later(self, action):
        self.pending.append(action)

    def settle(self):
        """Some minutes pass."""
        while self.pending:
            self.pending.pop(0)()

    def update_status(self, study):
        """A full study waits for review and then completes. A freed place opens it again."""
        if study["status"] in ("ACTIVE", "AWAITING REVIEW"):
            counts = self.counts(study)
            if counts["AWAITING REVIEW"] + counts["APPROVED"] < study["total_available_places"]:
                study["status"] = "ACTIVE"
            else:
                study["status"] = "AWAITING REVIEW" if counts["AWAITING REVIEW"] else "COMPLETED"

    def _pay(self, submission, kind, cents):
        self.workspace_of(self.studies[submission.study]).funds -= sum(charges(cents))
        self.ledger.append(Payment(submission.participant, kind, cents, submission.study))

    # How things stand.

    def paid(self, kind):
        """Each participant's payments of a kind, as a list of cents."""
        paid = {}
        for payment in self.ledger:
            if payment.kind == kind:
                paid.setdefault(payment.participant, []).append(payment.cents)
        return paid

    def submissions_of(self, study):
        return [each for each in self._all() if each.study == study["id"]]

    def counts(self, study):
        return Counter(each.status for each in self.submissions_of(study))

    def places_taken(self, study):
        return sum(each.status in HOLDS_A_PLACE for each in self.submissions_of(study))

    def workspace_of(self, study):
        everyones = (each for account in self.accounts for each in account.workspaces)
        return next(each for each in everyones if study["project"] in each.projects)

    def available(self, workspace):
        """Its funds, less what its published studies may still cost."""
        held = 0
        for study in self.studies.values():
            if study["project"] in workspace.projects and study["status"] != "UNPUBLISHED":
                is_over = study["status"] == "COMPLETED"
                places = self.places_taken(study) if is_over else study["total_available_places"]
                unpaid = max(0, places - self.counts(study)["APPROVED"])
                held += sum(charges(unpaid * study["reward"]))
        return workspace.funds - held

    def _all(self):
        return self.submissions.values()
