"""Prolific's API, one method a call. No call is ever repeated here. Money is in cents."""

import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Literal, TypeVar
from urllib.parse import parse_qsl

from pydantic import SecretStr, ValidationError

from studies.recruiting.prolific import replies, transport
from studies.recruiting.prolific.errors import Away, BadToken, NotFound, Refused

# The most that Prolific advises for one call.
BONUSES_A_CALL = 200
PAGE_SIZE = 200
MAX_PAGES = 1000
ME = "users/me/"
PAGING = ("page", "page_size", "limit", "offset")

Transition = Literal["PUBLISH", "PAUSE", "START", "STOP", "CANCEL_PUBLISH"]
R = TypeVar("R", bound=replies.Reply)


class Prolific:
    def __init__(
        self,
        token: str | SecretStr,
        seconds: float = 20,
        on_verdict: Callable[[bool], None] = lambda accepted: None,
    ) -> None:
        """A call may take `seconds`. `on_verdict` hears whether Prolific accepted the token."""
        self._token = SecretStr(token) if isinstance(token, str) else token
        self._seconds = seconds
        self._on_verdict = on_verdict

    def me(self) -> replies.User:
        return self._ask(replies.User, "GET", ME)

    def workspaces(self) -> list[replies.Workspace]:
        return self._list(replies.Workspace, "workspaces/")

    def projects(self, workspace: str) -> list[replies.Project]:
        return self._list(replies.Project, f"workspaces/{_id(workspace)}/projects/")

    def balance(self, workspace: str) -> replies.Balance:
        return self._ask(replies.Balance, "GET", f"workspaces/{_id(workspace)}/balance/")

    def create_study(self, fields: Mapping[str, Any]) -> replies.Study:
        """Not idempotent: after `Unknown`, look for the draft in `studies`."""
        return self._ask(replies.Study, "POST", "studies/", dict(fields))

    def studies(self, project: str = "") -> list[replies.Study]:
        if project:
            return self._list(replies.Study, f"projects/{_id(project)}/studies/", numbered=True)
        return self._list(replies.Study, "studies/")

    def study(self, study: str) -> replies.Study:
        return self._ask(replies.Study, "GET", f"studies/{_id(study)}/")

    def update_study(self, study: str, fields: Mapping[str, Any]) -> replies.Study:
        """Once it is published, only its internal name can change, and its places grow."""
        return self._ask(replies.Study, "PATCH", f"studies/{_id(study)}/", dict(fields))

    def delete_study(self, study: str) -> None:
        """Only a draft. `NotFound` if it has gone already, whichever way Prolific says so."""
        try:
            self._send("DELETE", f"studies/{_id(study)}/")
        except Refused:
            self.study(study)
            raise

    def transition_study(self, study: str, action: Transition) -> replies.Study:
        path = f"studies/{_id(study)}/transition/"
        return self._ask(replies.Study, "POST", path, {"action": action})

    def cost(self, study: str, projected: bool = False) -> replies.Cost:
        """So far, or `projected` for when every place is filled."""
        query = {"is_projected": "true"} if projected else {}
        return _read(replies.Cost, "GET", self._send("GET", f"studies/{_id(study)}/cost/", query))

    def submissions(self, study: str) -> list[replies.Submission]:
        """Oldest first, so that someone who arrives meanwhile shifts no page."""
        query = {"study": _id(study), "ordering": "started_at"}
        return self._list(replies.Submission, "submissions/", query, numbered=True)

    def submission(self, submission: str) -> replies.Submission:
        return self._ask(replies.Submission, "GET", f"submissions/{_id(submission)}/")

    def approve(self, submission: str) -> replies.Submission:
        """Idempotent. There is no method that rejects."""
        path = f"submissions/{_id(submission)}/transition/"
        return self._ask(replies.Submission, "POST", path, {"action": "APPROVE"})

    def request_return(self, submission: str, reasons: Sequence[str]) -> None:
        """Each call sends the participant a message."""
        body = {"request_return_reasons": list(reasons)}
        self._send("POST", f"submissions/{_id(submission)}/request-return/", body=body)

    def set_up_bonuses(self, study: str, cents: Mapping[str, int]) -> replies.BonusBatch:
        """By the id of a submission or a participant. It pays nothing, so it may be repeated."""
        if not cents or min(cents.values()) <= 0:
            raise ValueError("Every bonus must be at least one cent.")
        # The one place where Prolific wants pounds or dollars.
        lines = [f"{_id(who)},{due // 100}.{due % 100:02d}" for who, due in cents.items()]
        body = {"study_id": _id(study), "csv_bonuses": "\n".join(lines)}
        return self._ask(replies.BonusBatch, "POST", "submissions/bonus-payments/", body)

    def pay_bonuses(self, batch: str) -> None:
        """Takes effect later. Not idempotent: a second call pays everyone again."""
        self._send("POST", f"bulk-bonus-payments/{_id(batch)}/pay/")

    def _send(
        self, method: str, path: str, query: Mapping[str, str] | None = None, body: Any = None
    ) -> Any:
        try:
            said = transport.send(self._token, method, path, query or {}, body, self._seconds)
        except Refused as refusal:
            if isinstance(refusal, BadToken) or path == ME:
                self._on_verdict(False)
                raise BadToken("Prolific does not accept the token.") from None
            # A bad token may get the same status as a missing thing. Callers act on the latter.
            if method == "GET":
                self.me()
            raise
        # Only after a read, so that nothing of ours can fail between a payment and its record.
        if method == "GET":
            self._on_verdict(True)
        return said

    def _ask(self, kind: type[R], method: str, path: str, body: Any = None) -> R:
        return _read(kind, method, self._send(method, path, body=body))

    def _list(
        self,
        kind: type[R],
        path: str,
        query: Mapping[str, str] | None = None,
        numbered: bool = False,
    ) -> list[R]:
        """All pages, or an error. A link gives the next page's number, and never its address."""
        found: dict[str, R] = {}
        paging = {"page": "1", "page_size": str(PAGE_SIZE)} if numbered else {}
        is_sure = True
        for number in range(2, MAX_PAGES + 2):
            try:
                said = self._send("GET", path, {**(query or {}), **paging})
            except Refused as refusal:
                if is_sure or isinstance(refusal, BadToken):
                    raise
                return list(found.values())
            page, before = _read(replies.Page, "GET", said), len(found)
            found |= {str(each.get("id")): _read(kind, "GET", each) for each in page.results}
            if page.next and len(found) == before:
                break
            if page.next:
                linked = parse_qsl(page.next.partition("?")[2])
                paging, is_sure = {key: value for key, value in linked if key in PAGING}, True
            elif numbered and "next" not in (page.links or {}) and len(found) > before:
                # Without links, only the page after the last shows where the list ends.
                paging, is_sure = {**paging, "page": str(number)}, False
            else:
                return list(found.values())
        raise Away("Prolific's list did not come to an end.")


def _id(given: str) -> str:
    """An id may come from a participant's link, and must not lead to another call."""
    if not re.fullmatch(replies.ID_PATTERN, given):
        raise NotFound("That is not an id of Prolific's.")
    return given


def _read(kind: type[R], method: str, said: Any) -> R:
    try:
        return kind.model_validate(said)
    except ValidationError:
        raise transport.unclear(method, "Prolific's reply could not be read.") from None
