"""Completion codes, and what Prolific does with someone who gives one.

None approves or rejects. Whoever claims pay waits for the owner's review, since a code can be
passed on, and only our records show whose data is stored.
"""

import re
import secrets
from typing import Any, NamedTuple

from studies.design.phases import PhaseDesign
from studies.design.recruiters.base import Codes
from studies.design.recruiters.prolific import endings
from studies.design.steps import Questionnaire
from studies.launching.choices import Choices
from studies.recruiting.prolific import replies

CODE_PATTERN = "[A-Za-z0-9_-]{1,40}"
# No two of these look alike, for those who copy a code by hand.
LETTERS = "ABCDEFGHJKMNPQRSTUVWXYZ23456789"
REVIEW, RETURN, SCREEN_OUT = "MANUALLY_REVIEW", "REQUEST_RETURN", "FIXED_SCREEN_OUT_PAYMENT"
ACTIONS = {
    REVIEW: "waits for your review",
    RETURN: "is asked to return the submission",
    SCREEN_OUT: "gets the payment for a screen-out",
    "AUTOMATICALLY_APPROVE": "is approved without a review",
}


class Ending(NamedTuple):
    who: str
    code_type: str
    # What they read on Prolific. Without a reason, they wait for a review.
    return_reason: str = ""


ENDINGS = {
    "completed": Ending("Finished", "COMPLETED"),
    "failed_attention": Ending("Failed attention checks", "FAILED_ATTENTION_CHECK"),
    "screened_out": Ending("Screened out", "SCREENED_OUT", "The study is for another group."),
    "no_consent": Ending("Did not consent", "NO_CONSENT", "You did not give your consent."),
    "incompatible_device": Ending(
        "Unsuitable device", "INCOMPATIBLE_DEVICE", "The study cannot run on your device."
    ),
    "no_place": Ending("Found no place", "OTHER", "The study had no place for you."),
    "failed_comprehension": Ending(
        "Failed comprehension", "OTHER", "The questions on the instructions were not passed."
    ),
}


def needed_endings(design: PhaseDesign) -> list[str]:
    questionnaires = [step for step in design.steps if isinstance(step, Questionnaire)]
    return ["completed", *endings(questionnaires)]


def with_every_code(design: PhaseDesign, for_attention: bool) -> Codes:
    """Those of the design stay, but Prolific takes no code twice."""
    needed = needed_endings(design) + ["failed_attention"] * for_attention
    codes: dict[str, str] = {}
    for ending in ENDINGS:
        code = design.recruiter.code_for(ending)
        if ending in needed or (code and ending != "failed_attention"):
            codes[ending] = code if code and code not in codes.values() else _new_code()
    return Codes(**codes)


def _new_code() -> str:
    return "C" + "".join(secrets.choice(LETTERS) for _ in range(7))


def for_prolific(codes: Codes, choices: Choices) -> list[dict[str, Any]]:
    entries = []
    for name, ending in ENDINGS.items():
        if code := getattr(codes, name):
            kind, action = ending.code_type, dict[str, Any](action=REVIEW)
            if name == "screened_out" and choices.screen_out_reward:
                kind, action = "FIXED_SCREENOUT", {"action": SCREEN_OUT}
                action["fixed_screen_out_reward"] = choices.screen_out_reward
                action["slots"] = choices.screen_out_slots
            elif ending.return_reason:
                action = {"action": RETURN, "return_reason": ending.return_reason}
            entries.append({"code": code, "code_type": kind, "actions": [action]})
    return entries


def codes_of(found: replies.Study, known: Codes) -> Codes:
    """Prolific's, by ending. One that is not among `known` is recognised by its type."""
    theirs = {each.code: each.code_type for each in found.completion_codes}
    codes = {ending: code for ending, code in known if code in theirs}
    for code, kind in theirs.items():
        kind = "SCREENED_OUT" if kind == "FIXED_SCREENOUT" else kind
        fitting = (name for name in ENDINGS if ENDINGS[name].code_type == kind)
        ending = next((name for name in fitting if name not in codes), None)
        if ending and code not in codes.values() and re.fullmatch(CODE_PATTERN, code):
            codes[ending] = code
    return Codes(**codes)


def consequence(entry: replies.CompletionCode) -> str:
    said = (ACTIONS.get(each.action, each.action.lower()) for each in entry.actions)
    return " and ".join(said) or ACTIONS[REVIEW]
