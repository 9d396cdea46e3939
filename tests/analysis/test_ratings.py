import numpy as np
import pytest

from analysis.ratings.reading import read_ratings
from analysis.ratings.rows import COLUMNS, File
from analysis.tables import TableError

CLEAN = [["h1", "human", 4], ["b1", "bot", 2], ["h1", "human", 5], ["b1", "bot", 1]]
FIVE, SEVEN, TO_TEN, SLIDER = range(1, 6), range(1, 8), range(11), range(101)
KEY = "column,clip,source\nQ1_11,h1,human\nQ11_1,b1,bot\n"


def read(text, key=None, **given):
    columns = {column: given.pop(column, column) for column in COLUMNS}
    key = key and File(key.encode(), "key.csv")
    return read_ratings(text.encode(), "t.csv", columns, "human", key=key, **given)


def rows(ratings):
    return ratings.table[["clip", "source", "rating"]].to_numpy().tolist()


def table_of(*ratings):
    """The humans' clip and the bot's in turn."""
    clips = ("h1,human", "b1,bot")
    lines = [f'j{at // 2},{clips[at % 2]},"{rating}"' for at, rating in enumerate(ratings)]
    return "\n".join(["judge,clip,source,rating", *lines])


@pytest.mark.parametrize("share", [0.01, 0.1, 0.5, 0.9])
@pytest.mark.parametrize(
    ("points", "all_codes"),
    [
        (FIVE, "99|-99|9|0|-1|999|98 99|7|8 9|10|100|-2 -1|-9|-99 99|97 98 99|99.9"),
        (FIVE, "-9 -8 -7 -3 -2 -1"),
        (SEVEN, "99|-99|9|0|-1|999|8|8 9|-3 -2 -1"),
        (range(5), "99|9|-1|-9"),
        (TO_TEN, "99|-1|-9|77 88 99|-99 99"),
        (SLIDER, "999|-1|-99|-9 -8|200|-77"),
        (range(-50, 51), "-77|999"),
        (np.linspace(0, 1, 21), "2|-1|9"),
        (range(-3, 4), "9|-9|99|-99|-9 9"),
        (range(2), "9|-1|99"),
    ],
    ids=["1-5", "many", "1-7", "0-4", "0-10", "slider", "centred", "unit", "bipolar", "binary"],
)
def test_no_share_of_codes_stretches_the_scale(points, all_codes, share):
    answers = list(points) * -(-20 // len(points))
    for codes in all_codes.split("|"):
        times = max(round(len(answers) * share / (1 - share) / len(codes.split())), 1)
        text = table_of(*answers, *codes.split() * times)
        with pytest.raises(
            TableError, match=rf"row {len(answers) + 2}: .*--missing {codes}\. .*--scale"
        ):
            read(text)


def test_the_flag_that_is_named_gives_the_clean_table():
    found = read(
        table_of(4, 2, "99.0", -1, 5, 1, "Don\u2019t know", ""), missing=["99", "-1", "don't know"]
    )
    assert (rows(found), found.question.scale, found.empty) == (CLEAN, (1, 5), 4)
    assert found.notes == [
        "Rows left out for an empty rating: 1.",
        "Rows left out for a code that stands for no answer: 3.",
    ]
    assert read(table_of(*range(1, 10)), scale=(1, 9)).question.margin == 1
    with pytest.raises(TableError, match=r"row 3: the rating 99 is off the scale.*--missing 99"):
        read(table_of(4, 99), scale=(1, 5))


@pytest.mark.parametrize(
    ("ratings", "scale"),
    [
        (SEVEN, (1, 7)),
        ([1, 3, 6, 7], (1, 7)),
        ([1, 5], (1, 5)),
        ([4, 0, 3, 1, 2], (0, 4)),
        (TO_TEN, (0, 10)),
        ([5, 0, 2, 8, 10], (0, 10)),
        (range(1, 11), (1, 10)),
        (SLIDER, (0, 100)),
        ([3, 9, 20, 55, 78, 88, 99], (3, 99)),
        ([0, *range(60, 101)], (0, 100)),
        (range(-3, 4), (-3, 3)),
        ([-2, 0, 1, 3], (-2, 3)),
        (range(-50, 51), (-50, 50)),
        (range(-100, 101, 50), (-100, 100)),
        (np.linspace(0, 1, 21), (0, 1)),
        (np.linspace(1, 7, 13), (1, 7)),
    ],
)
def test_real_scales_need_no_flag(ratings, scale):
    assert read(table_of(*ratings)).question.scale == scale


def judged(points, code=None):
    """Twenty clips, from a plain machine to a plain person. A tenth of the answers are `code`."""
    rng, lines = np.random.default_rng(1), ["judge,clip,source,rating"]
    for clip, judge in np.ndindex(20, 30):
        at = np.clip(round(rng.normal(clip / 19, 0.2) * (len(points) - 1)), 0, len(points) - 1)
        rating = points[at] if code is None or rng.random() > 0.1 else rng.choice(code)
        lines.append(f"j{judge},c{clip},{'human' if clip > 9 else 'bot'},{rating}")
    return "\n".join(lines)


@pytest.mark.parametrize(
    ("points", "code"),
    [
        (SEVEN, [8, 9]),
        (SEVEN, [8]),
        (FIVE, [0]),
        (FIVE, [6]),
        (range(1, 11), [0]),
        (FIVE, [6, 7]),
        (range(1, 5), [5]),
        ([1, 2], [3]),
        ([0, 1], [2]),
        (range(-2, 3), [-3]),
        (SLIDER, [101]),
    ],
)
def test_an_end_next_to_the_scale_is_told_by_the_clips_that_get_it(points, code):
    whole = sorted([*points, *code])
    assert read(judged(whole)).question.scale == (whole[0], whole[-1])
    with pytest.raises(TableError, match=f"--missing {' '.join(map(str, code))}\\."):
        read(judged(points, code))


def test_a_code_within_a_slider_is_told_by_its_heap():
    with pytest.raises(TableError, match="--missing 99"):
        read(table_of(*SLIDER, *[99] * 12))


def test_a_zero_that_could_be_a_code_is_pointed_out_and_refused_if_the_humans_are_full_of_it():
    assert "give --missing 0" in read(table_of(*range(7))).notes[0]
    with pytest.raises(TableError, match="--missing 0"):
        read(table_of(*range(7), *[0] * 7))
    with pytest.raises(TableError, match="99 is the kind of number that stands for no answer"):
        read(table_of(99, 99))


@pytest.mark.parametrize("nothing", ["null", "NaN", "n/a", "#N/A", "NA", "NULL", "."])
def test_words_for_nothing_are_empty(nothing):
    found = read(table_of(4, 2, 5, 1, nothing))
    assert (rows(found), found.empty) == (CLEAN, 1)


def test_answers_in_words_take_their_numbers_from_the_labels():
    text = table_of("Agree", "disagree", "Strongly  agree", "Strongly disagree")
    with pytest.raises(TableError, match=r"row 2: rating 'Agree' .*--labels.*: Agree, disagree"):
        read(text)
    labels = ["Strongly disagree", "Disagree", "Neither", "Agree", "Strongly agree"]
    assert rows(read(text, labels=labels)) == CLEAN
    assert list(read(text, labels=labels, scale=(-2, 2)).table["rating"]) == [1, -1, 2, -2]
    assert read(table_of("None", "Some"), labels=["None", "Some", "All"]).question.scale == (1, 3)
    with pytest.raises(TableError, match=r"row 4: .* is not among --labels"):
        read(text, labels=labels[:-1])
    with pytest.raises(TableError, match="'Unsure' is in both --labels and --missing"):
        read(text, labels=[*labels, "Unsure"], missing=["unsure"])
    with pytest.raises(TableError, match="two or more different"):
        read(text, labels=["Agree", "agree"])


def test_a_label_that_holds_its_number_needs_no_flag():
    text = table_of("4 - Agree", "Disagree (2)", "5 = Strongly agree", "1 (Not at all)")
    assert rows(read(text)) == CLEAN
    assert rows(read(f"{text}\nj9,b1,bot,9 - Don't know", missing=["9"])) == CLEAN
    with pytest.raises(TableError, match="'4-Mar' is not a number"):
        read(table_of("4-Mar"))


QUALTRICS = """\
ResponseId,Q1_11,Q11_1,Why,DistributionChannel
Response ID,Was this a person?,And this?,Why?,Distribution Channel
"{""ImportId"":""_recordId""}","{""ImportId"":""QID1""}",,,
R_1,4,2,It stops,anonymous
R_2,5,1,,preview
"""


@pytest.mark.parametrize("dropped", [None, 2], ids=["csv", "two header rows"])
def test_a_qualtrics_export_is_read_with_a_key(dropped):
    text = "\n".join(line for at, line in enumerate(QUALTRICS.splitlines()) if at != dropped)
    with pytest.raises(TableError, match=r"ResponseId, Q1_11.*--judge COL.*--key FILE"):
        read(text)
    found = read(text, KEY, judge="ResponseId")
    assert (rows(found), list(found.table["judge"])) == (CLEAN, ["r_1", "r_1", "r_2", "r_2"])
    assert found.notes == [
        "Columns that the key does not name, left out: Why.",
        "Ratings from a Qualtrics preview or test, all kept: 2.",
    ]


def test_each_row_of_a_form_is_a_judge_except_its_summary():
    text = "Timestamp,H1,B1\n1/2/2026 10:00,4,2\n1/2/2026 10:00,5,1\nMean,4.5,1.5\n"
    found = read(text, "clip,source,player\nh1,human,p1\nb1,bot,\n")
    assert (rows(found), found.table["judge"].nunique()) == (CLEAN, 2)
    assert list(found.table["player"]) == ["p1", "", "p1", ""]


@pytest.mark.parametrize("below", ["9;3", "4,5;1,5", "9;3\n4.5;1.5\n0.71;0.71"])
def test_sums_and_averages_without_a_label_are_no_judges(below):
    key = "clip,source\nh1,human\nb1,bot"
    found = read(f"h1;b1\n4;2\n5;1\n{below}", key)
    assert rows(found) == CLEAN and "left out as sums or averages" in found.notes[0]
    assert len(read("h1;b1\n4;2\n4;2\n4;2", key).table) == 6


@pytest.mark.parametrize(
    ("text", "key", "message"),
    [
        (QUALTRICS.replace("5,1", "5,99"), KEY, "t.csv, row 5, column Q11_1: the rating 99"),
        (QUALTRICS.replace("5,1", "5,x"), KEY, "t.csv, row 5, column Q11_1: rating 'x'"),
        (QUALTRICS, KEY + "Q3,b2,bot", "no column named Q3 "),
        (QUALTRICS, KEY + "Q3,B1,human", "key.csv, row 4: clip 'B1' is listed a second time"),
        (QUALTRICS, KEY + "Q3,b2,", "key.csv, row 4: source is empty"),
        (QUALTRICS, "clip,kind\nh1,human", "--key needs clip and source"),
        ("judge,clip,rating\nj,h1,4\nj,b2,3", KEY, "row 3: clip 'b2' is not in the key, key.csv"),
        ("rater,clip,rating\nj,h1,4", KEY, "--judge COL"),
        ("judge,clip,source,rating\nj,h1,human,4\nj,,,3", None, "row 3: clip is empty"),
        (table_of(4) + "\nj,h2,human.,3", None, "row 3: source 'human.' differs"),
    ],
)
def test_a_fault_names_its_place(text, key, message):
    with pytest.raises(TableError, match=message):
        read(text, key)


JSPSYCH = """\
subject,trial_type,stimulus,source,response
j1,html-button-response,<p>Welcome</p>,,0
j1,video-button-response,"[""h1""]",human,3
j1,video-button-response,"[""b1""]",bot,1
j1,survey-text,,,"{""age"":""30"",""job"":""none""}"
subject,trial_type,stimulus,source,response
j2,video-button-response,h1,human,"{""Q0"":4}"
j2,video-button-response,"[""b1""]",bot,0
"""


@pytest.mark.parametrize("key", [None, KEY])
def test_jspsych_has_other_screens_and_counts_from_0(key):
    columns = {"judge": "subject", "clip": "stimulus", "rating": "response"}
    found = read(JSPSYCH, key, **columns)
    assert rows(found) == [[clip, source, rating - 1] for clip, source, rating in CLEAN]
    assert found.question.scale == (0, 4)
    assert "without a source: 2 (<p>Welcome</p>, survey-text)" in found.notes[0]
    with pytest.raises(TableError, match="row 8: source is empty"):
        read(JSPSYCH.replace("bot,0", ",0"), **columns)


def test_a_second_question_about_a_clip_is_no_rating():
    columns = {"judge": "subject", "clip": "stimulus", "rating": "response"}
    text = f"{JSPSYCH}j2,html-button-response,How sure?,bot,4"
    with pytest.raises(TableError, match=r"video-button-response, html-button-response.*--screen"):
        read(text, **columns)
    found = read(text, **columns, screens=["Video-button-response"])
    assert rows(found) == rows(read(JSPSYCH, **columns))
    with pytest.raises(TableError, match="no trial_type 'video' for --screen"):
        read(text, **columns, screens=["video"])
    with pytest.raises(TableError, match="Export the data as CSV"):
        read('[\n {"subject": "j1", "response": 3}]', **columns)


def test_a_scale_that_seems_reversed_is_pointed_out_with_the_fix():
    text = table_of(2, 4, 1, 5)
    assert "--labels 5,4,3,2,1" in read(text, control="bot").notes[0]
    found = read(text, control="bot", labels=list("54321"))
    assert (rows(found), found.notes) == (CLEAN, [])


def test_a_row_of_units_or_a_footnote_is_not_even_an_empty_rating():
    found = read(table_of(4, 2, 5, 1) + "\n,,,-\nExported on Monday")
    assert (rows(found), found.notes) == (CLEAN, [])


def test_an_accent_stored_apart_makes_no_second_judge():
    found = read("judge,clip,source,rating\nZo\u00eb,h1,human,4\nZoe\u0308,b1,bot,2")
    assert list(found.table["judge"]) == ["zoë", "zoë"]
