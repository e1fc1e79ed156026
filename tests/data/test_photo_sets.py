import pytest

from lvqstudio.common.errors import InputError
from lvqstudio.data import folders
from lvqstudio.data.loading import Source, list_photos, load, preview
from lvqstudio.data.writing import write_workbook

FARMS = "North/IMG_1.jpg North/IMG_2.JPG South/IMG_1.jpg South/IMG_3.png"


@pytest.fixture
def survey(tmp_path):
    """Make empty files, since listing opens none."""

    def make(names, sheet=None, **choices):
        root = tmp_path / "survey"
        for name in names.split() if isinstance(names, str) else names:
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            (root / name).touch()
        if sheet:
            choices["labels"] = tmp_path / "labels.csv"
            choices["labels"].write_text(sheet, encoding="utf-8")
        return Source((root,), **choices)

    return make


def codes(photos):
    return {finding.code for finding in photos.findings}


@pytest.mark.parametrize(
    ("names", "labels", "groups"),
    [
        ("a/1.jpg b/1.HEIC", "a b", {}),
        ("0/1.jpg 1/1.jpg", "0 1", {}),
        ("bus/1.jpg train/1.jpg", "bus train", {}),
        ("all/a/images/1.jpg all/b/1.jpg", "a b", {}),
        ("a/1.jpg a/2.jpg a/more/1.jpg b/1.jpg", "a a a b", {"subfolder": ("", "", "more", "")}),
        (
            "Testing/a/1.jpg train/a/1.jpg val/b/1.jpg",
            "a a b",
            {"split": ("test", "train", "validation")},
        ),
        ("a/test/1.jpg b/train/1.jpg", "a b", {"split": ("test", "train")}),
        ("X/CMD/1.jpg X/cbb/1.jpg Y/cmd/1.jpg", "CMD cbb CMD", {"folder": ("X", "X", "Y")}),
        ("farm1/a/1.jpg farm2/b/1.jpg", "a b", {"farm": ("farm1", "farm2")}),
        ("a/plant1/1.jpg b/plant1/1.jpg", "a b", {"plant": ("a/plant1", "b/plant1")}),
        ("a/P1/1.jpg b/P1/1.jpg b/P2/1.jpg", "a b b", {"subfolder": ("P1", "P1", "P2")}),
        ("2024_01_31/a/1.jpg 2024_02_01/b/1.jpg", "a b", {"date": ("2024-01-31", "2024-02-01")}),
    ],
)
def test_layouts(survey, names, labels, groups):
    photos = load(survey(names))
    assert photos.names == tuple(names.split())
    assert photos.labels == tuple(labels.split())
    assert photos.groups == groups


def test_a_level_can_be_picked(survey):
    source = survey("x/a/1.jpg x/b/1.jpg y/a/1.jpg", label_column="Folder")
    assert load(source).labels == ("x", "x", "y")
    assert preview(source).levels == ("folder", "subfolder")


@pytest.mark.parametrize("names", ["1.jpg 2.jpg", "farm_A/1.jpg farm_B/1.jpg"])
def test_photos_without_labels(survey, names):
    photos = load(survey(names))
    assert photos.labels == ("", "")
    assert codes(photos) == {"unlabelled"}


def test_several_folders(survey):
    (root,) = survey("one/a/1.jpg one/b/1.jpg two/a/1.jpg new/1.jpg").paths
    assert load(Source((root / "one/a", root / "one/b"))).labels == ("a", "b")
    photos = load(Source((root / "one", root / "two", root / "new", root / "one")))
    assert photos.labels == ("a", "b", "a", "")
    assert photos.names[2] == "two/a/1.jpg"


def test_what_is_no_photo(survey):
    junk = "a/.DS_Store a/._1.jpg a/Thumbs.db __MACOSX/a/1.jpg"
    photos = load(survey(f"a/1.jpg a/film.mp4 SYNTHETIC.txt {junk}"))
    assert photos.names == ("a/1.jpg",)
    assert [left.path for left in photos.skipped] == ["a/film.mp4"]
    assert photos.synthetic


def test_links_end(survey):
    source = survey("a/1.jpg ../outside/1.jpg")
    (root,) = source.paths
    try:
        for name, target in {"a/loop": root, "a/up": root.parent, "0": root / "a"}.items():
            (root / name).symlink_to(target, target_is_directory=True)
        (root / "self").symlink_to(root / "self")
    except OSError:
        pytest.skip("This system does not allow links.")
    photos = load(source)
    assert photos.names == ("a/1.jpg",)
    assert {left.path for left in photos.skipped} == {"a/loop", "a/up", "0", "self"}


def test_limits(survey, monkeypatch):
    source = survey("a/" * 33 + "1.jpg")
    with pytest.raises(InputError, match="32 folders deep"):
        load(source)
    monkeypatch.setattr(folders, "MAX_FILES", 5)
    with pytest.raises(InputError, match="over 5 files"):
        load(source)


@pytest.mark.parametrize(
    "sheet",
    [
        "file,class\nnorth/img_1.jpg,a\nNorth\\IMG_2,b\n./South/IMG_1.JPG,b\nIMG_3,A \n",
        "Farm;Photo;Result\nNorth;IMG_1;a\nnorth;IMG_2;b\nSouth;IMG_1;b\nSouth;IMG_3.heic;a\n",
        "C:\\x\\North\\IMG_1.jpg,a\nIMG_2.jpg,b\n/y/survey/South/IMG_1.jpg,b\nIMG_3.png,a\n",
        "Survey\nMade:,2024\n\nn,pic,label\n1,North/IMG_1,a\n2,IMG_2,b\n3,South/IMG_1,b\n4,IMG_3,a",
    ],
)
def test_rows_find_their_photos(survey, sheet):
    photos = load(survey(FARMS, sheet))
    assert photos.labels == ("a", "b", "b", "a")
    assert not photos.findings


def test_rows_name_folders(survey):
    names = "farm_A/p1/1.jpg farm_A/p1/2.jpg farm_A/p2/1.jpg farm_B/p1/1.jpg"
    photos = load(survey(names, "farm,plant,class\nA,p1,x\nA,p2,y\nB,p1,y\n"))
    assert photos.labels == ("x", "x", "y", "y")
    assert photos.groups["farm"] == ("A", "A", "A", "B")
    assert photos.groups["plant"] == ("p1", "p1", "p2", "p1")


def test_accents_match_in_either_form(survey):
    photos = load(survey("cafe\u0301.jpg 葉.jpg", "file,class\ncafé.jpg,é\n葉,e\u0301\n"))
    assert photos.labels == ("é", "é")


def test_nothing_is_guessed(survey):
    sheet = "file,class\nIMG_1.jpg,a\nIMG_2.jpg,a\nIMG_2,b\nWest/IMG_3.png,b\nIMG_9.jpg,b\n"
    source = survey(FARMS, sheet)
    photos = load(source)
    assert photos.labels == ("",) * 4
    found = {finding.code: finding for finding in photos.findings}
    assert found["ambiguous-labels"].samples == ("North/IMG_1.jpg", "South/IMG_1.jpg")
    assert found["conflicting-labels"].samples == ("North/IMG_2.JPG",)
    assert "row 5 (West/IMG_3.png), row 6 (IMG_9.jpg)" in found["unmatched-labels"].message
    seen = preview(source)
    assert (seen.file_column, seen.label_column) == ("file", "class")
    assert (seen.matched, seen.unlabelled, seen.unmatched) == (0, 4, 3)


def test_a_row_of_another_farm_does_not_match(survey):
    photos = load(survey(FARMS, "farm,file,class\nNorth,IMG_1,a\nNorth,IMG_3,b\nSouth,IMG_1,b\n"))
    assert photos.labels == ("a", "", "b", "")
    assert "unmatched-labels" in codes(photos)


def test_other_columns_become_groups(survey):
    sheet = "file,class,date,severity,set\n1,a,31/01/2024,1.0,Val\n2,b,1 Feb 2024,3,TRAIN\n"
    assert load(survey("001.jpg 002.jpg", sheet)).groups == {
        "date": ("2024-01-31", "2024-02-01"),
        "severity": ("1", "3"),
        "split": ("validation", "train"),
    }


def test_a_sheet_corrects_class_folders(survey):
    photos = load(survey("a/1.jpg a/2.jpg b/3.jpg b/4.jpg", "file,class\n1,a\n2,b\n3,b\n"))
    assert photos.labels == ("a", "b", "b", "b")
    assert (codes(photos), photos.groups) == ({"sheet-overrides-folder"}, {})


def test_sheets_in_the_folders_are_found(survey):
    source = survey(FARMS)
    (root,) = source.paths
    (root / "North/labels.csv").write_text("file,class\nIMG_1,a\nIMG_2,b\n")
    labels = (["file", "class"], [["IMG_1", "B"], ["IMG_3", "a"]])
    write_workbook(root / "South/book.xlsx", {"Notes": (["Read"], [["me"]]), "Labels": labels})
    (root / "costs.csv").write_text("item,price\nfuel,3\n")
    photos = load(source)
    assert photos.labels == ("a", "b", "b", "a")
    assert [left.path for left in photos.skipped] == ["costs.csv"]
    assert codes(photos) == {"unused-sheet"}


@pytest.mark.parametrize(
    "sheet",
    ["file,class,margin,status\n1.jpg,b,1,ok\n2.jpg,a,1,ok\n", "file,light\n1,sun\n2,shade\n"],
)
def test_a_found_sheet_of_other_things_leaves_the_classes_alone(survey, sheet):
    source = survey("a/1.jpg b/2.jpg")
    (source.paths[0] / "sheet.csv").write_text(sheet)
    assert load(source).labels == ("a", "b")


def test_a_sheet_that_fits_nothing_is_refused(survey):
    with pytest.raises(InputError, match="No row of labels"):
        load(survey(FARMS, "file,class\nother.jpg,a\n"))


def test_photos_to_diagnose(survey):
    (root,) = survey("a/1.jpg b/1.jpg b/notes.txt c/2.jpg c/notes.txt").paths
    given = ["a/1.jpg", "b/1.jpg", "b/notes.txt", "b/gone.jpg", "c", "c/2.jpg"]
    photos = list_photos([root / name for name in given])
    assert photos.names == (*given[:4], "survey/c/2.jpg")
    assert photos.groups["folder"] == ("a", "b", "b", "b", "survey/c")
    assert [left.path for left in photos.skipped] == ["survey/c/notes.txt"]


def test_a_found_sheet_that_calls_the_folders_farms_gives_the_class(survey):
    source = survey(FARMS)
    sheet = "farm,name,seen\nNorth,IMG_1,a\nNorth,IMG_2,b\nSouth,IMG_1,b\n"
    (source.paths[0] / "sheet.csv").write_text(sheet)
    photos = load(source)
    assert photos.labels == ("a", "b", "b", "")
    assert photos.groups == {"farm": ("North", "North", "South", "South")}


def test_a_sheet_of_details_leaves_class_folders_alone(survey):
    sheet = "file,species,light\n1,cassava,sun\n2,cassava,shade\n3,cassava,sun\n"
    photos = load(survey("cmd/1.jpg cmd/2.jpg healthy/3.jpg", sheet))
    assert photos.labels == ("cmd", "cmd", "healthy")
    assert list(photos.groups) == ["species", "light"]


def test_single_photos_with_a_sheet(survey):
    source = survey("1.jpg 2.jpg", "file,class\n1,a\n2,b\n")
    files = tuple(sorted(source.paths[0].iterdir()))
    assert load(Source(files, labels=source.labels)).labels == ("a", "b")


def test_a_score_is_no_class_until_it_is_picked(survey):
    sheet = "file,farm,severity\nIMG_1,North,1\nIMG_2,North,3.0\nIMG_1,South,3.00e+00\n"
    photos = load(survey(FARMS, sheet))
    assert not photos.class_counts
    assert photos.groups["severity"] == ("1", "3", "3", "")
    assert load(survey(FARMS, sheet, label_column="Severity")).labels == ("1", "3", "3", "")
