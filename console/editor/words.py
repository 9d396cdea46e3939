"""What the editor calls things. A field that is not listed is labelled by its name."""

from typing import NamedTuple

from django.utils.text import capfirst
from pydantic import BaseModel

from studies.design.live import Live
from studies.design.playing import Playing
from studies.design.recruiters import recruiters


class Words(NamedTuple):
    label: str
    help: str = ""


MARKDOWN = "Markdown: **bold**, *italic*, lists, links, and uploaded pictures and videos."
REPORTED = "The report quotes it."
DATED = f"{REPORTED} It also says whether you wrote it before this phase opened."
FILL_IN = "fill this in."

# By a field's name, or by its part's class and its name.
FIELDS = {
    "Design.title": Words("Title", "Participants see it on every page."),
    "contact": Words("Contact", "Whom participants can ask. Shown at the foot of their pages."),
    "ethics": Words("Ethics reference", "The reference of your approval, shown before consent."),
    "authors": Words("Authors", "Named in the report and the data package."),
    "licence": Words("Licence of the data", "One of these, or the web address of another."),
    "paper": Words("For the report"),
    "data_link": Words("Link to the data", "A web address or a DOI, once you have published them."),
    "code_link": Words("Link to the agents' code", "A web address or a DOI."),
    "preregistration_link": Words("Link to the pre-registration", "Where you published the hash."),
    "limitations": Words("Limitations", f"Besides those that the data show. {REPORTED}"),
    "disclosures": Words("Funding and competing interests", REPORTED),
    "Paper.agents": Words("Agents, in your words", "Above all, those that Lookalike did not run."),
    "hypothesis": Words("Hypothesis", f"What you expect to find. {DATED}"),
    "quota_reason": Words("Why this many", f"Such as a simulation of power, or a budget. {DATED}"),
    "margin_reason": Words("Why this margin", f"Why a smaller gap would not matter. {DATED}"),
    "pay": Words("Pay, as the report states it"),
    "demo": Words("This is a demo", "Simulated participants count, and the pool keeps growing."),
    "Consent.text": Words("Information sheet", f"It comes first in both phases. {MARKDOWN}"),
    "ask_to_share": Words("Ask whether the data may be shared openly"),
    "ask_to_reuse": Words(
        "Ask players whether later studies may use their runs",
        "Only then can you test another agent on them, with no new players.",
    ),
    "retention_days": Words("Retention, in days", "Then recruiter ids and audio are removed."),
    "languages": Words(
        "Languages",
        "Participants may choose among these. Lookalike's own words in all but English are "
        "machine-translated: have a fluent speaker go through a pilot.",
    ),
    "quota": Words("Quota", "How many should finish. Empty for no limit."),
    "max_paid": Words(
        "Most people paid",
        "Nobody new is let in beyond it, however many are excluded. Empty for twice the quota.",
    ),
    "completion_code": Words(
        "Completion code",
        "Empty gives everyone a code of their own. Prolific's or Connect's code takes its place.",
    ),
    "minutes": Words("Expected duration, in minutes", "Shown before consent."),
    "not_after": Words("Not after these studies", "Slugs. Their participants are turned away."),
    "conditions": Words("Conditions", "Each participant is put in one, at random."),
    "Recruiter.type": Words("Participants come by"),
    "redirect": Words("Return address", "For those who finish. {id} and {code} are filled in."),
    "redirect_screened_out": Words(
        "Return address after a screen-out", "{id} is filled in. Empty treats them like the others."
    ),
    "Connect.redirect": Words(
        "Return address",
        "The redirect URL of your project on Connect, as it stands. The phase cannot open without "
        "it. Those who finish are shown the code in it.",
    ),
    "Connect.redirect_screened_out": Words(
        "Return address after a screen-out",
        "The URL of a completion branch with a partial payment on Connect, never the main one. "
        "Empty asks the screened out to return the project unpaid.",
    ),
    "redirect_unfinished": Words(
        "Return address for others who cannot finish",
        "They declined, found no place or were turned away. {id} and {outcome} are filled in.",
    ),
    "no_place": Words(
        "No place", "The study is full, paused or closed, or they took part in an earlier one."
    ),
    "codes": Words(
        "The recruiter's completion codes",
        "Leave them empty to launch on Prolific from the Running tab, which generates them.",
    ),
    "exclude": Words("Left out of the analysis"),
    "failed_checks": Words("Failed attention checks", "This many, or more."),
    "flags": Words("Anyone flagged for"),
    "unfinished": Words("Anyone who did not finish"),
    "rating": Words("The main question"),
    "Rating.text": Words("Question"),
    "Rating.labels": Words("Labels", "From machine-like to human-like."),
    "primary_comparison": Words(
        "Primary comparison", "Two sources. It leads the report, and needs no correction."
    ),
    "primary_evidence": Words("What decides it", "By default ratings, if both sources are rated."),
    "interval": Words("Method for intervals", "Banerjee's is wider in small studies."),
    "margin": Words("Margin", "The gap that still passes. Empty for an eighth of the scale."),
    "pair_margin": Words("Margin in pairs", "For the share of correct choices, around a half."),
    "try_the_game": Words("Judges try the game first", "Adds a tutorial and a practice run."),
    "agents": Words(
        "Agents", "+hands gives human timing, +errors mistakes. Saving pins their versions."
    ),
    "recorded": Words("Agents that run elsewhere", "You bring their recordings."),
    "uploaded": Words(
        "Agents in uploaded videos", "Or in a table of paths. For a game that is played elsewhere."
    ),
    "uploaded_as": Words(
        "What you upload", "Paths are positions over time, which are drawn as clips."
    ),
    "reuse": Words("Reuse the players of", "Slugs of earlier studies that you own."),
    "held_out": Words(
        "Hold out these players",
        "Their ids, if an agent was trained on them elsewhere. The lab's are held out anyway.",
    ),
    "humans": Words("The pool has humans", "Without them, agents are compared with each other."),
    "challenges": Words("Challenges", "What the agents play. With reused runs, empty for all."),
    "control": Words("Control", "A source that is plainly a machine. It joins the agents."),
    "sets": Words("Sets", "How many to make. Empty for all human runs, or for 60 paths."),
    "match_score": Words("Match scores within", "A share, such as 0.2. Empty keeps every set."),
    "start": Words("Clips start at second"),
    "Pool.seconds": Words("Clip length, in seconds", "Empty runs to the end."),
    "least_seconds": Words("Shortest clip, in seconds", "A set with shorter clips is dropped."),
    "show": Words("Clips show"),
    "id": Words("Name in the data", "Lower-case letters, digits, - and _."),
    "only": Words("Only for these conditions", "Empty for everyone."),
    "text": Words("Text", MARKDOWN),
    "BaseQuestion.text": Words("Question"),
    "Survey.address": Words(
        "Address of the questionnaire",
        "{key}, {condition} and {language} are filled in. Without {key}, key= is added for you.",
    ),
    "returns_by": Words(
        "They come back by", "A code is for a tool that cannot redirect, such as Google Forms."
    ),
    "Survey.minutes": Words("Minutes that it takes", "Their place is held that much longer."),
    "addresses": Words("Addresses for other languages", "Each with its code, such as de."),
    "tries": Words("Tries", "At comprehension checks."),
    "show_results": Words("Tell them how often they were right"),
    "Live.agents": Words(
        "Agents as partners",
        "Half of the partners are people, and these share the other half. A squad has only these.",
    ),
    "Live.control": Words("Control", "A partner that is plainly a machine. Empty for none."),
    "wait_seconds": Words(
        "Longest wait, in seconds",
        "Someone still alone then gets an agent, and that match stays out of the verdict. "
        "A squad waits only while the server is full.",
    ),
    "delay_ms": Words(
        "Partner's delay, in milliseconds",
        "The same for every partner. It is also the longest round trip that is let in.",
    ),
    "rounds": Words("Rounds", "The levels repeat if there are fewer."),
    "order": Words("Order of levels", "With several, each player is given one."),
    "calibration": Words("The first round is for settling in", "It is never scored or judged."),
    "practice": Words("This is practice", "It is stored, but never analysed."),
    "trial": Words("Type of trial", "Its own settings appear once it has been saved."),
    "trials": Words("Number of trials"),
    "task": Words("Task in pairs"),
    "layout": Words("Layout of pairs"),
    "sources": Words("Sources", "Empty for all of the pool's."),
    "reason": Words("A written reason is"),
    "feedback": Words("Reveal who played", "In practice only."),
    "required": Words("An answer is required"),
    "multiple": Words("Several may be ticked"),
    "accept": Words("Accepted options", "Anyone who chooses none of these is turned away."),
    "correct": Words("Correct option"),
    "Item.id": Words("Name in the data"),
    "Item.text": Words("Statement"),
    "reverse": Words("Reversed"),
    "left": Words("Left end"),
    "right": Words("Right end"),
    "min": Words("Least value"),
    "max": Words("Greatest value"),
    "accept_min": Words("Turn away below"),
    "accept_max": Words("Turn away above"),
}

NAMES = {
    "judge": "Judge clips",
    "live": "Play with a partner or a squad",
    "microphone": "Microphone check",
    "survey": "Outside questionnaire",
    "likert": "Likert rating",
    "scale": "Scale of several items",
    "attention": "Attention check",
    "comprehension": "Comprehension check",
    "text": "Free text",
    "human-agent": "Human with agent",
    "agent-agent": "Agent with agent",
    "human-human": "Human with human",
}


def plain(name: str) -> str:
    return name.replace("_", " ").replace("-", " ").capitalize()


def keyword(name: str) -> str:
    return NAMES.get(name, capfirst(own.label) if (own := recruiters().get(name)) else plain(name))


def is_setting(part: type[BaseModel], name: str) -> bool:
    """Whether it is a game's own field, whose name may mean something else to us."""
    step = Live if issubclass(part, Live) else Playing
    return issubclass(part, Playing) and name not in step.model_fields


def words_for(part: type[BaseModel], name: str) -> Words:
    """A field's own title and description come first."""
    if (info := part.model_fields[name]).title or info.description or is_setting(part, name):
        return Words(info.title or plain(name), info.description or "")
    keys = [*(f"{each.__name__}.{name}" for each in part.__mro__), name]
    return next((FIELDS[key] for key in keys if key in FIELDS), Words(plain(name)))
