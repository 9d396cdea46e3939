import pytest

from replays.live import messages
from replays.live.messages import Report
from replays.live.referee import Nonsense, Referee
from replays.live.terms import Terms

TERMS = Terms(seats=2, ticks=600, alphabet="0abc")


def after(keys, terms=TERMS):
    """Seat 0 presses these in time, but for the batches that begin with a space."""
    referee = Referee(terms)
    for first in range(0, terms.ticks, 3):
        if batch := keys[first : first + 3].strip():
            referee.press(0, first, batch, now=first / 30)
        referee.seal()
    return referee


def test_keys_that_have_not_come_count_as_unchanged_and_a_silent_seat_lets_go():
    referee = after("aab   ccc")
    assert referee.log == ("aabbbbccc" + "c" * 30 + "0" * 561, "0" * 600)


def test_late_keys_change_no_sealed_tick_but_are_held_from_then_on():
    referee = Referee(TERMS)
    for first in range(0, 120, 3):
        referee.seal()
        referee.press(0, first, "aab" if first < 60 else "ccc", now=first / 30 + 0.3)
    assert referee.log[0] == "000" + "b" * 60 + "c" * 57
    assert referee.conduct()[0][:2] == (120, {"late"})


def test_lateness_is_a_share_of_the_ticks_that_were_played():
    referee = Referee(TERMS)
    referee.press(0, 6, "a" * 24, now=0)
    for _ in range(10):
        referee.seal()
    assert referee.conduct()[0][:2] == (6, set())
    referee.end()
    assert referee.conduct()[0][:2] == (6, {"late"})


def test_the_first_word_on_a_tick_stands():
    referee = Referee(TERMS)
    referee.press(0, 0, "aa", now=0)
    referee.press(0, 0, "bbb", now=0)
    assert referee.seal() == ("aab", "000")


@pytest.mark.parametrize(
    ("first", "keys", "now"), [(0, "aXa", 0), (0, "aé", 0), (598, "aaa", 20), (90, "a", 1)]
)
def test_keys_that_no_page_would_send_are_not_taken(first, keys, now):
    referee = Referee(TERMS)
    with pytest.raises(Nonsense):
        referee.press(0, first, keys, now)
    assert {referee.seal()[0] for _ in range(200)} == {"000"}


@pytest.mark.parametrize(
    ("keys", "late", "flags"),
    [
        ("a" * 600, 0, set()),
        ("a" * 300 + " " * 30 + "a" * 270, 30, set()),
        ("a" * 300 + " " * 33 + "a" * 267, 33, {"late"}),
        ("a" * 300 + " " * 90 + "a" * 210, 90, {"left"}),
        ("", 600, {"left"}),
        ("a" * 301 + "0" * 299, 0, set()),
        ("a" * 300 + "0" * 300, 0, {"idle"}),
    ],
    ids=["steady", "a stall", "too late", "came back", "never came", "waits", "idle"],
)
def test_conduct(keys, late, flags):
    assert after(keys).conduct()[0][:2] == (late, flags)


def test_a_few_seconds_of_waiting_do_not_spoil_a_short_match():
    short = Terms(seats=2, ticks=240, alphabet="0a")
    assert not after("a" * 30 + "0" * 210, short).conduct()[0].flags
    assert after("0" * 240, short).conduct()[0].flags == {"idle"}


def test_a_page_reports_what_only_it_knows_but_no_hash_of_the_future():
    referee = after("a" * 61, Terms(seats=3, ticks=61, alphabet="0a"))
    for round_trip, flags in (40, ["hidden"]), (900, ["synthetic"]), (60, []):
        said = {"hashes": [(30, round_trip)], "flags": flags, "round_trip_ms": round_trip}
        referee.note(0, Report(type="report", **said))
    referee.note(0, Report(type="report", hashes=[(61, 7)], device="touch", fps=50))
    with pytest.raises(Nonsense):
        referee.note(0, Report(type="report", hashes=[(62, 7)]))
    assert referee.conduct()[0] == (0, {"hidden"}, "", True, "touch", 50, 60, {30: 40, 61: 7})
    assert list(map(len, referee.log)) == [61] * 3


def test_seals_are_of_one_size():
    assert len(messages.sealed(0, ["000", "abc"], 0)) == len(
        messages.sealed(17_997, ["ccc", "000"], 17_940)
    )
