import io

import openpyxl
import pytest

from analysis import tables
from analysis.cells import numbers
from analysis.tables import TableError, read_table


def workbook(*rows):
    book = openpyxl.Workbook()
    book.active.append(["Notes on the first sheet"])
    sheet = book.create_sheet()
    for row in rows:
        sheet.append(row)
    book.save(content := io.BytesIO())
    return content.getvalue()


def read(content):
    table = read_table(content, "t.csv", ["clip", "mean_rating"], ["player"])
    return table.assign(mean_rating=numbers(table["mean_rating"]))


@pytest.mark.parametrize(
    ("content", "rows"),
    [
        (b"clip,mean_rating\n007,1.5\nNA,2", [2, 3]),
        (b"\xef\xbb\xbfCLIP ; Mean Rating;\r\n007 ;1,5;\r\n;;\r\nNA;2;\r\n", [2, 4]),
        (b"Ratings, by clip; 2\n\nmean-rating\tnote\tclip\n1.5\ta,b\t007\n2\t\tNA\n", [4, 5]),
        (b'clip,mean_rating,note\r007, "1,5","two\nlines"\rNA,2\r', [2, 3]),
        (workbook(["Title"], [], ["Clip", "Mean rating"], ["007", 1.5], [], ["NA", 2]), [4, 6]),
        ("clip\tmean_rating\r\n007\t1.5\r\nNA\t2\r\n".encode("utf-16"), [2, 3]),
        (b"clip,mean_rating\n007,1.5\nclip,mean_rating\nNA,2\nTotal,3.5", [2, 4]),
    ],
    ids=["clean", "semicolons", "title", "quotes", "xlsx", "utf-16", "joined and summed"],
)
def test_every_way_of_saving_gives_the_same_table(content, rows):
    table = read(content)
    assert table.to_dict("list") == {"clip": ["007", "NA"], "mean_rating": [1.5, 2]}
    assert list(table.index) == rows


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "t.csv is empty"),
        (b"a;b", "no column named clip or mean_rating .* headings seem to be: a, b"),
        (b"clip;score\na;1", "no column named mean_rating"),
        (b"clip,mean_rating,Clip\n", "more than one column named clip"),
        (b"clip,mean_rating\n\na,1,5", "row 3: there are more cells"),
        (b'clip,mean_rating\n"a,1\nb,2\n', "row 2: a quote is never closed"),
        (b"\xd0\xcf\x11\xe0\0\0", "neither text nor xlsx"),
        (b"clip;mean_rating\na;1.234,5", "row 2: .*'1.234,5' has a thousands separator"),
        (b"clip;mean_rating\na;1 234", "row 2: .*'1 234' has a thousands separator"),
        (b"clip;mean_rating\na;0.5\nb;1,234", "row 3: .*'1,234' has a thousands separator"),
        (b"clip;mean_rating\na;1\nb;1,234", "row 3: mean_rating '1,234' may have a decimal comma"),
        (b"clip;mean_rating\na;1,5\nb;1.234", "row 3: .* has a point, and row 2 a comma"),
        (b"clip,mean_rating\na,1\nb,inf", "t.csv, row 3: mean_rating 'inf' is not a number"),
        (b"PK\3\4 and no more", "not an xlsx workbook"),
    ],
)
def test_what_is_unclear_is_refused_with_its_row_and_cause(content, message):
    with pytest.raises(TableError, match=message):
        read(content)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "windows-1252"])
@pytest.mark.parametrize("name", ["é", "Müller", "it\u2019s", "£5 €3", "ÉÈÀÇ"])
def test_accents_come_out_right_even_in_a_tiny_file(name, encoding):
    assert read_table(f"clip\n{name}".encode(encoding), "t.csv", ["clip"])["clip"][2] == name


def test_an_empty_cell_is_no_number_and_one_comma_settles_the_rest():
    values = read(b"clip;mean_rating\na;\nb;1,234\nc;0,5")["mean_rating"]
    assert values.fillna(-1).tolist() == [-1, 1.234, 0.5]


@pytest.mark.parametrize("limit", ["MAX_BYTES", "MAX_UNPACKED_BYTES", "MAX_ROWS", "MAX_CELLS"])
def test_limits(monkeypatch, limit):
    monkeypatch.setattr(tables, limit, 2)
    with pytest.raises(TableError, match="limit"):
        read(workbook(["clip", "mean_rating"], ["a", 1], ["b", 2]))
