"""The API's calls, as one account sees them. Each is named after the client's method."""

import math
import re
from decimal import Decimal
from functools import partial
from urllib.parse import urlencode

from tests.support.prolific.market import Refusal, charges

ROUTES = {
    "me": ("GET", "users/me/", 200),
    "workspaces": ("GET", "workspaces/", 200),
    "projects": ("GET", "workspaces/ID/projects/", 200),
    "balance": ("GET", "workspaces/ID/balance/", 200),
    "create_study": ("POST", "studies/", 201),
    "studies": ("GET", "(?:projects/ID/)?studies/", 200),
    "study": ("GET", "studies/ID/", 200),
    "update_study": ("PATCH", "studies/ID/", 200),
    "delete_study": ("DELETE", "studies/ID/", 200),
    "transition_study": ("POST", "studies/ID/transition/", 200),
    "cost": ("GET", "studies/ID/cost/", 200),
    "submissions": ("GET", "submissions/", 200),
    "submission": ("GET", "submissions/ID/", 200),
    "approve": ("POST", "submissions/ID/transition/", 200),
    "request_return": ("POST", "submissions/ID/request-return/", 200),
    "set_up_bonuses": ("POST", "submissions/bonus-payments/", 201),
    "pay_bonuses": ("POST", "bulk-bonus-payments/ID/pay/", 202),
}
# The others wrap an error in {"error": …}.
BARE_ERRORS = ("create_study", "studies", "cost", "submissions")
NUMBERS = ("total_available_places", "estimated_completion_time", "reward")
REQUIRED = ("name", "description", "external_study_url", "prolific_id_option", *NUMBERS)
IN_A_LIST = ("id", "name", "internal_name", "status", *NUMBERS)
TRANSITIONS = {
    ("UNPUBLISHED", "PUBLISH"): "ACTIVE",
    ("SCHEDULED", "CANCEL_PUBLISH"): "UNPUBLISHED",
    ("ACTIVE", "PAUSE"): "PAUSED",
    ("PAUSED", "START"): "ACTIVE",
    ("ACTIVE", "STOP"): "COMPLETED",
    ("PAUSED", "STOP"): "COMPLETED",
}
APPROVABLE = ("AWAITING REVIEW", "APPROVED", "TIMED-OUT", "RETURNED")
LEAST_AN_HOUR = {"GBP": 600, "USD": 800}
PAGE_SIZE = 20


def route(method, path):
    """The call's name, and the id in its path."""
    for name, (verb, pattern, _) in ROUTES.items():
        found = re.fullmatch("/api/v1/" + pattern.replace("ID", r"([\w-]+)"), path)
        if found and verb == method:
            return name, [each for each in found.groups() if each]
    raise AssertionError(f"The stand-in has no {method} {path}.")


class Calls:
    def __init__(self, market, account, url, query, body):
        self.market, self.account = market, account
        self.url, self.query, self.body = url, query, body

    def me(self):
        return {"id": self.account.id, "email": self.account.email}

    def workspaces(self):
        return self._page([{"id": w.id, "title": w.title} for w in self.account.workspaces])

    def projects(self, workspace):
        projects = self._workspace(workspace).projects.items()
        return self._page([{"id": id, "title": title, "type": "PRIVATE"} for id, title in projects])

    def balance(self, workspace):
        workspace = self._workspace(workspace)
        return {
            "currency_code": workspace.currency,
            "total_balance": workspace.funds,
            "available_balance": self.market.available(workspace),
        }

    def create_study(self):
        first = next(iter(self.account.workspaces[0].projects))
        study = {"project": first, **self.body, "id": self.market.new_id(), "status": "UNPUBLISHED"}
        self._check(study)
        self.market.studies[study["id"]] = study
        return study

    def studies(self, project=None):
        if project and project not in self._projects():
            raise Refusal("Not found.", 404)
        return self._page(
            [
                {key: study[key] for key in IN_A_LIST if key in study}
                for study in self.market.studies.values()
                if study["project"] in ([project] if project else self._projects())
            ]
        )

    def study(self, id):
        study = self.market.studies.get(id)
        if not study or study["project"] not in self._projects():
            raise Refusal("Not found.", 404)
        return study

    def update_study(self, id):
        study = self.study(id)
        changed = study | self.body
        if study["status"] == "UNPUBLISHED":
            self._check(changed)
        elif fixed := self.body.keys() - {"internal_name", "total_available_places"}:
            raise Refusal({key: ["Cannot change once it is published."] for key in sorted(fixed)})
        elif (more := _whole_cost(changed) - _whole_cost(study)) < 0:
            raise Refusal({"total_available_places": ["Can only grow once it is published."]})
        elif more:
            self._afford(study, more)
            changed["status"] = "PAUSED" if study["status"] == "PAUSED" else "ACTIVE"
        study |= changed
        return study

    def delete_study(self, id):
        if self.study(id)["status"] != "UNPUBLISHED":
            raise Refusal("Only a draft can be deleted.")
        del self.market.studies[id]
        return {}

    def transition_study(self, id):
        study, action = self.study(id), self.body["action"]
        if (study["status"], action) not in TRANSITIONS:
            raise Refusal(f"A study that is {study['status']} cannot {action}.")
        if action == "PUBLISH":
            self._afford(study, _whole_cost(study))
        study["status"] = TRANSITIONS[study["status"], action]
        self.market.update_status(study)
        return study

    def cost(self, id):
        study = self.study(id)
        currency = self.market.workspace_of(study).currency
        paid = [each for each in self.market.ledger if each.study == id]
        rewards = sum(each.cents for each in paid if each.kind != "bonus")
        if self.query.get("is_projected") == "true":
            rewards = study["reward"] * study["total_available_places"]
        bonuses = sum(each.cents for each in paid if each.kind == "bonus")
        return {
            kind: {
                part: {"amount": float(amount), "currency": currency}
                for part, amount in zip(("rewards", "fees", "tax"), charges(cents), strict=True)
            }
            for kind, cents in (("rewards", rewards), ("bonuses", bonuses))
        }

    def submissions(self):
        found = self.market.submissions_of(self.study(self.query["study"]))
        if self.query.get("ordering") != "started_at":
            found.reverse()
        return self._page(
            [
                _common(each)
                | {"participant_id": each.participant, "study_code": each.code}
                | {"has_siblings": False}
                for each in found
            ]
        )

    def submission(self, id):
        found = self._submission(id)
        return _common(found) | {
            "participant": found.participant,
            "entered_code": found.code,
            "study_id": found.study,
            "bonus_payments": [float(cents) for cents in found.bonuses],
        }

    def approve(self, id):
        assert self.body == {"action": "APPROVE"}, "Nothing else may be done to a submission."
        if (submission := self._submission(id)).status not in APPROVABLE:
            raise Refusal(f"A submission that is {submission.status} cannot be approved.")
        self.market.approve(submission)
        return _without(self.submission(id), "bonus_payments", "return_requested")

    def request_return(self, id):
        if (submission := self._submission(id)).status not in ("ACTIVE", "AWAITING REVIEW"):
            raise Refusal(f"A submission that is {submission.status} cannot be returned.")
        self.market.ask_to_return(submission, self.body["request_return_reasons"])
        reply = _common(submission) | {"participant": submission.participant}
        return _without(reply, "started_at", "completed_at")

    def set_up_bonuses(self):
        study = self.study(self.body["study_id"])
        known = {
            id: each
            for each in self.market.submissions_of(study)
            for id in (each.id, each.participant)
        }
        lines = [line.split(",") for line in self.body["csv_bonuses"].splitlines()]
        if strangers := [id for id, _ in lines if id not in known]:
            raise Refusal({"csv_bonuses": [f"{id} is not in this study." for id in strangers]})
        bonuses = [(known[id], int(Decimal(units) * 100)) for id, units in lines]
        self.market.batches[id := self.market.new_id()] = study, bonuses
        amount, fees, vat = map(float, charges(sum(cents for _, cents in bonuses)))
        costs = {"amount": amount, "fees": fees, "vat": vat, "total_amount": amount + fees + vat}
        return {"id": id, "study": study["id"], **costs}

    def pay_bonuses(self, id):
        """As often as it is called."""
        if id not in self.market.batches:
            raise Refusal("Not found.", 404)
        study, bonuses = self.market.batches[id]
        self._afford(self.study(study["id"]), sum(charges(sum(cents for _, cents in bonuses))))
        for submission, cents in bonuses:
            self.market.later(partial(self.market.give_bonus, submission, cents))
        return "The bonuses are under way."

    def _projects(self):
        return [id for workspace in self.account.workspaces for id in workspace.projects]

    def _workspace(self, id):
        for workspace in self.account.workspaces:
            if workspace.id == id:
                return workspace
        raise Refusal("Not found.", 404)

    def _sees(self, id):
        found = self.market.submissions.get(id)
        return found and self.market.studies[found.study]["project"] in self._projects()

    def _submission(self, id):
        if not self._sees(id):
            raise Refusal("Not found.", 404)
        return self.market.submissions[id]

    def _afford(self, study, cents):
        if cents > self.market.available(self.market.workspace_of(study)):
            raise Refusal("The workspace's balance is too low.")

    def _check(self, study):
        if missing := [key for key in REQUIRED if not study.get(key)]:
            raise Refusal({key: ["This field is required."] for key in missing})
        if study["project"] not in self._projects():
            raise Refusal({"project": ["There is no such project."]})
        workspace, minutes = self.market.workspace_of(study), study["estimated_completion_time"]
        if study["reward"] * 60 < LEAST_AN_HOUR[workspace.currency] * minutes:
            raise Refusal({"reward": ["This is below the least hourly rate."]})
        if study.get("maximum_allowed_time", math.inf) < 2 + 2 * minutes + 2 * math.sqrt(minutes):
            raise Refusal({"maximum_allowed_time": ["This is too short."]})
        codes = study.get("completion_codes", [])
        if not codes or len({each["code"] for each in codes}) < len(codes):
            raise Refusal({"completion_codes": ["Give at least one, and each only once."]})
        for action in (action for code in codes for action in code["actions"]):
            if action["action"] == "REQUEST_RETURN" and not action.get("return_reason"):
                raise Refusal({"completion_codes": ["A request to return needs its reason."]})
            if action["action"] == "FIXED_SCREEN_OUT_PAYMENT" and not workspace.screens_out:
                raise Refusal({"completion_codes": ["This workspace cannot pay for screen-outs."]})

    def _page(self, results):
        """Never more than 20, whatever is asked for, so that a small test has to page."""
        size = min(int(self.query.get("page_size", PAGE_SIZE)), PAGE_SIZE)
        number = int(self.query.get("page", 1))
        start = (number - 1) * size
        if number > 1 and start >= len(results):
            raise Refusal("There is no such page.", 404)
        link = f"{self.url}?{urlencode(self.query | {'page': number + 1})}"
        links = {"next": {"href": link if start + size < len(results) else None}}
        page = {"results": results[start : start + size]}
        return page | ({"_links": links} if self.market.gives_links else {})


def _whole_cost(study):
    return sum(charges(study["reward"] * study["total_available_places"]))


def _common(submission):
    names = ("id", "status", "started_at", "completed_at", "return_requested")
    return {name: getattr(submission, name) for name in names}


def _without(reply, *keys):
    return {key: value for key, value in reply.items() if key not in keys}
