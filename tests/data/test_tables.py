import io
from datetime import date

import numpy as np
import pytest
import xlsxwriter

from lvqstudio.common.errors import Cancelled, InputError
from lvqstudio.data.headings import find_blocks
from lvqstudio.data.loading import Source, load, preview
from lvqstudio.data.writing import write_csv, write_sheet, write_workbook

CLEAN = "class,length,width\nCMD,1200.5,-2\nsaín,3.25,4\nCMD,5,0.5\nsaín,7,8\n"
VALUES = [[1200.5, -2], [3.25, 4], [5, 0.5], [7, 8]]


@pytest.fixture
def read(tmp_path):
    def read(text, encoding="utf-8", **choices):
        path = tmp_path / "table.csv"
        path.write_bytes(text.encode(encoding))
        return load(Source((path,), **choices))

    return read


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("class", '"class"'),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", ", "),
        CLEAN.replace("\n", ",\r\n"),
        CLEAN.replace(",", ";").replace(".", ","),
        CLEAN.replace(",", ";").replace(".", ",").replace("1200", "1.200"),
        CLEAN.replace("1200.5", '"1,200.5"').replace("-2", "−2"),
        CLEAN.replace("CMD,5", "cmd ,5").replace("saín,7", "sai\u0301n,7"),
        CLEAN.replace("width\n", "width\n,cm,cm\n"),
        "sep=;\n" + CLEAN.replace(",", ";"),
        "Survey of 2024,,\nMade by:,Ann\n,,\n" + CLEAN,
        "Leaf,Size,\n" + CLEAN,
        CLEAN + ",,\n\nTotal,1215.75,10.5\n",
    ],
)
def test_a_table_reads_the_same_however_it_is_saved(read, text):
    table = read(text)
    assert table.columns == ("length", "width")
    assert table.labels == ("CMD", "saín", "CMD", "saín")
    assert table.values.tolist() == VALUES


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "cp1252"])
def test_encodings(read, encoding):
    assert read(CLEAN, encoding).labels[1] == "saín"


@pytest.mark.parametrize("name", ["−", "한글", "Мозаика", "🍃"])
def test_utf_8_is_never_taken_for_another_encoding(read, name):
    assert read(CLEAN.replace("saín", name)).labels[1] == name


def test_rows_are_named_as_a_spreadsheet_numbers_them(read):
    table = read('Title\n\nclass,a,note\nx,1,"two\nlines"\n\ny,2,\nx,5,\n')
    assert table.names == ("4", "6", "7")
    assert table.skipped[0].path == "row 1"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CLEAN.replace("3.25", "about 3"), "Row 3, column 'length'.*'about 3'"),
        (CLEAN.replace("0.5\n", "inf\n"), "Row 4, column 'width'.*infinite"),
        (CLEAN.replace("3.25", "3,25"), "Row 3 .* 4 cells"),
        (CLEAN.replace("3.25", '"3.25'), "row 3 .*quotation"),
        ('class,a\nx,"1,234"\ny,"2,345"\n', "Row 2, column 'a'.*thousands"),
        ("colour,shape,a\nred,round,1\nred,long,5\nblue,long,2\n", "colour, shape"),
        ("a,b\n1.5,2\n2.5,2\n3.5,1\n", "Cannot tell which column"),
        ("file,class\na.jpg,x\nb.jpg,y\n", "label sheet"),
        ("class,a\n", "no rows"),
        ("", "no rows"),
    ],
)
def test_faults_are_named(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text)


def test_missing_values_are_nan_and_reported(read):
    table = read("class,a,b,c\nx,,1,\ny,n/a,2,\nx,3,NaN,\n,4,5,\n")
    np.testing.assert_array_equal(table.values, [[np.nan, 1], [np.nan, 2], [3, np.nan], [4, 5]])
    assert {finding.code: finding.samples for finding in table.findings} == {
        "missing-values": ("2", "3", "4"),
        "unlabelled": ("5",),
    }
    assert [left.path for left in table.skipped] == ["c"]


def test_identifiers_and_text_are_no_features(read):
    rows = [f"{n},{n + 7},{n * 37},{n // 4},leaf {n},{n % 2}.0,{n * n}" for n in range(12)]
    table = read("\n".join([",count,sampleID,Plant no,remark,Label,leaf number", *rows]))
    assert table.columns == ("leaf number",)
    assert table.class_counts == {"0": 6, "1": 6}
    assert list(table.groups) == ["Plant no"]
    assert [left.path for left in table.skipped] == ["column A", "count", "sampleID", "remark"]


def test_prediction_keeps_every_column_of_numbers(read):
    table = read("id,class,a,b\n1,2,0.5,\n", need_labels=False)
    assert (table.columns, table.labels) == (("id", "class", "a", "b"), ("",))
    assert read("a\n1\n", need_labels=False, label_column="kind").values.tolist() == [[1]]
    assert read("kind,a\n7,1\n", need_labels=False, label_column="Kind").labels == ("7",)


def test_odd_headings(read):
    assert read("5.1,3.5,a\n4.9,3.0,b\n4.7,3.2,a\n6,1,b\n").names == ("1", "2", "3", "4")
    assert read("kind,400,410,420\na,3,1,2\nb,5,4,6\na,2,2,1\n").columns == ("400", "410", "420")
    assert read(",a,b,kind\n0,1,2,x\n1,5,3,y\n2,0,1,x\n").columns == ("a", "b")
    assert read("A,B\nx,1,2\ny,4,3\nx,9,1\n").columns == ("A", "B")
    assert read("class,a,a\nx,1,2\ny,4,3\n").columns == ("a", "a (2)")
    assert read("grade,a\ngood,1\naverage,7\ngood,2\naverage,4\n").class_counts["average"] == 2


def test_blocks():
    columns = ["m.2", "m.1", "s_1", "s_2", "t1", "t2", "one.1", "line-5", "line-2", "co2"]
    assert find_blocks(columns) == {
        "m": ("m.1", "m.2"),
        "s": ("s_1", "s_2"),
        "t": ("t1", "t2"),
        "one": ("one.1",),
        "features": ("line-5", "line-2", "co2"),
    }


def test_a_workbook_with_notes_merged_cells_and_an_offset(tmp_path):
    path = tmp_path / "book.xlsx"
    with xlsxwriter.Workbook(path, {"default_date_format": "dd/mm/yy"}) as book:
        book.add_worksheet("Notes").write_column(0, 0, ["Read me", "first", "please"])
        sheet = book.add_worksheet("Data")
        sheet.write_row(2, 1, ["farm", "class", "date", "a"])
        sheet.merge_range(3, 1, 5, 1, "North")
        for row, cells in enumerate([(1, 1.234), ("1.0", "2,5"), (2, 3)], 3):
            sheet.write_row(row, 2, [cells[0], date(2024, 1, 31), cells[1]])
    table = load(Source((path,)))
    assert (table.names, table.labels) == (("4", "5", "6"), ("1", "1", "2"))
    assert table.values.ravel().tolist() == [1.234, 2.5, 3]
    assert table.groups == {"farm": ("North",) * 3, "date": ("2024-01-31",) * 3}
    seen = preview(Source((path,), label_column="nothing"))
    assert (seen.worksheets, seen.worksheet) == (("Notes", "Data"), "Data")
    assert "class" in seen.columns and "no column 'nothing'" in seen.problem


def test_unusable_workbooks_are_refused(tmp_path):
    path = tmp_path / "book.xlsx"
    write_workbook(path, {"a": (["class", "a"], [["x", 1]])})
    path.write_bytes(path.read_bytes()[:900])
    with pytest.raises(InputError, match="damaged"):
        load(Source((path,)))
    with xlsxwriter.Workbook(path) as book:
        sheet = book.add_worksheet()
        sheet.write("A1", 1)
        sheet.write("XFD1000000", 1)
    with pytest.raises(InputError, match="XFD1000000"):
        load(Source((path,)))


@pytest.mark.parametrize("suffix", [".csv", ".tsv", ".xlsx"])
def test_written_sheets_read_back(tmp_path, suffix):
    labels = ("=1+1", "'=A1", "@ñ", "-x", "-1", '葉; "a", b') * 5
    rng = np.random.default_rng(0)
    values = rng.normal(size=(30, 3)) * 10.0 ** rng.integers(-9, 9, size=(30, 3))
    values[3, 1] = np.nan
    path = tmp_path / f"features{suffix}"
    rows = ([f"{at}.jpg", labels[at], *values[at]] for at in range(30))
    write_sheet(path, ["file", "class", "hsv.1", "hsv.2", "size.1"], rows)
    table = load(Source((path,)))
    assert table.labels == labels
    assert table.blocks == {"hsv": ("hsv.1", "hsv.2"), "size": ("size.1",)}
    np.testing.assert_allclose(table.values, values, rtol=1e-15)


def test_formulas_stay_text_and_numbers_stay_numbers():
    stream = io.StringIO()
    write_csv(stream, ["=a", "b", "c", "d"], [["+1+1", -1.5, "-0.25", None]])
    assert stream.getvalue() == "'=a,b,c,d\n'+1+1,-1.5,-0.25,\n"


def test_damaged_text_is_read_or_refused_clearly(read):
    rng = np.random.default_rng(0)
    outcomes = set()
    for _ in range(400):
        text = list(CLEAN)
        for at in rng.integers(len(text), size=rng.integers(1, 12)):
            text[at] = rng.choice([*',;\n".-e0 \t²', "", "1e999"])
        try:
            table = read("".join(text))
        except InputError as error:
            outcomes.add("refused")
            assert "\n" not in str(error)
        else:
            outcomes.add("read")
            assert table.values.shape == (len(table.labels), len(table.columns))
            assert not np.isinf(table.values).any()
    assert outcomes == {"read", "refused"}


def test_reading_can_be_cancelled(tmp_path):
    def cancel(*_):
        raise Cancelled

    (tmp_path / "table.csv").write_text(CLEAN, encoding="utf-8")
    with pytest.raises(Cancelled):
        load(Source((tmp_path / "table.csv",)), cancel)


def test_example_tables():
    iris = load(Source(example="iris"))
    assert iris.values.shape == (150, 4)
    assert iris.class_counts == {"setosa": 50, "versicolor": 50, "virginica": 50}


def test_real_tables(shared_data):
    def table(name):
        return load(Source((shared_data / "tables" / name,)))

    assert list(table("leaves100.csv").blocks) == ["margin", "shape", "texture"]
    assert table("mfeat.csv").label_column == "digit"
    raw, clean = table("segmentation.data"), table("segmentation.csv").take(range(210))
    assert raw.labels == clean.labels
    np.testing.assert_array_equal(raw.values, clean.values)
