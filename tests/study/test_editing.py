"""Editing, extending and exporting a study."""

from dataclasses import replace

import numpy as np
import pytest

from lvqstudio.common.errors import InputError
from lvqstudio.data.source import Source
from lvqstudio.study import scoring
from lvqstudio.study.averages import averages_of
from lvqstudio.study.browsing import View
from lvqstudio.study.extending import add_photos, read_again
from lvqstudio.study.picks import Picks
from lvqstudio.study.sheets import write_labels
from lvqstudio.study.study import Study


def folder(root, *names):
    """Photos are not opened until they are measured, so empty files will do."""
    for name in names:
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).touch()
    return root


def labels_by_path(study):
    return dict(zip(study.loaded.paths, study.dataset.labels, strict=True))


@pytest.fixture
def study(tmp_path):
    may = folder(tmp_path / "may", "healthy/1.jpg", "healthy/2.jpg", "CMD/1.jpg", "CMD/2.jpg")
    return Study.open(Source((may,)))


def test_an_added_folder_keeps_edits_picks_and_renamed_classes(study, tmp_path):
    edits = study.edits.with_classes_renamed(study.dataset, ["CMD"], "mosaic")
    edits = edits.with_label(["healthy/1.jpg"], "mosaic").with_excluded(["CMD/2.jpg"], True)
    study = replace(study, edits=edits, picks=Picks(("CMD/1.jpg",)))
    june = folder(tmp_path / "june", "Healthy/1.jpg", "cmd/1.jpg")
    more = add_photos(study, [june])
    added = {june / "Healthy/1.jpg": "healthy", june / "cmd/1.jpg": "mosaic"}
    assert labels_by_path(more) == labels_by_path(study) | added
    assert more.loaded.names[:4] == study.loaded.names
    assert (more.edits.excluded, more.picks) == (edits.excluded, study.picks)

    write_labels(more, tmp_path / "labels.csv")
    again = Study.open(replace(more.source, labels=tmp_path / "labels.csv"))
    assert labels_by_path(again) == labels_by_path(more)


def test_chosen_levels_of_folders_follow_when_a_level_is_added(tmp_path):
    names = [f"{top}/{low}/1.jpg" for top in ("north", "south") for low in ("wet", "dry")]
    study = Study.open(Source((folder(tmp_path / "a", *names),), label_column="folder"))
    study = replace(study, plan=replace(study.plan, group_by="subfolder"))
    more = add_photos(study, [folder(tmp_path / "b", *names)])
    assert more.dataset.class_counts == {"north": 4, "south": 4}
    assert set(more.loaded.groups[more.plan.group_by]) == {"wet", "dry"}


def test_single_photos_are_added_once_with_their_labels(study, tmp_path):
    new, known = folder(tmp_path / "x", "CMD/1.jpg") / "CMD/1.jpg", study.loaded.paths[-1]
    more = add_photos(study, [new, known], {new: "cmd ", known: "CMD"})
    assert more.dataset.class_counts == {"CMD": 4, "healthy": 1}
    assert len(set(more.loaded.names)) == 5
    later = add_photos(more, [folder(tmp_path / "june", "healthy/9.jpg")])
    assert labels_by_path(later)[new] == "CMD"
    (tmp_path / "empty").mkdir()
    with pytest.raises(InputError, match="no photos"):
        add_photos(study, [tmp_path / "empty"])


def test_a_sheet_replaces_folders_taken_for_classes_and_a_second_adds_to_it(tmp_path):
    photos = folder(tmp_path / "survey", "Gulu/a.jpg", "Gulu/b.jpg", "Lira/c.jpg")
    study = Study.open(Source((photos,)))
    for name, rows, labels in (
        ("first.csv", "a.jpg,cmd\nb.jpg,healthy", ("cmd", "healthy", "")),
        ("second.csv", "c.jpg,CMD", ("cmd", "healthy", "cmd")),
    ):
        (tmp_path / name).write_text(f"file,class\n{rows}\n")
        study = read_again(study, Source((photos,), labels=tmp_path / name))
        assert study.dataset.labels == labels


def test_labels_are_never_written_over_a_sheet_among_the_photos(study):
    sheet = study.source.paths[0] / "scores.csv"
    sheet.write_text("mine")
    with pytest.raises(InputError, match="part of your data"):
        write_labels(study, sheet)
    assert sheet.read_text() == "mine"


def test_a_merged_class_is_in_use_if_any_part_was(study):
    edits = study.edits.with_classes_used(["CMD"], False)
    assert edits.with_classes_renamed(study.dataset, ["CMD"], "x").unused_classes == {"x"}
    assert not edits.with_classes_renamed(study.dataset, ["healthy"], "CMD").unused_classes


def test_a_score_that_becomes_the_class_is_no_longer_a_feature(tmp_path):
    rows = "".join(f"{'ab'[at % 2]},{at}.5,{score}\n" for at, score in enumerate([*"12345", ""]))
    (tmp_path / "t.csv").write_text(f"class,width,severity\n{rows}")
    study = Study.open(Source((tmp_path / "t.csv",)))
    cut = scoring.with_score_classes(study, "severity", [2, 4], ["none", "mild", "bad"])
    assert cut.dataset.labels == ("none", "mild", "mild", "bad", "bad", "")
    assert cut.loaded.columns == cut.recipe.columns == ("width",)
    again = scoring.with_score_classes(cut, scoring.score_columns(cut)[0], [5], ["low", "high"])
    assert again.dataset.class_counts == {"high": 1, "low": 4}
    with pytest.raises(InputError, match="from 9 would be empty"):
        scoring.bands(scoring.read_scores(study, "severity"), [2, 9])


def test_names_sort_by_their_numbers(tmp_path):
    study = Study.open(Source((folder(tmp_path / "p", "x10.jpg", "x9.jpg", "X2.jpg", "y.jpg"),)))
    rows = View(text="X", order=("name", "")).rows(study)
    assert [study.loaded.names[row] for row in rows] == ["X2.jpg", "x9.jpg", "x10.jpg"]


def test_averages_pass_over_empty_cells_and_absent_classes():
    values = np.array([[1, np.nan], [3, 4], [5, np.nan], [9, 9]])
    averages = averages_of(values, ["a", "a", "c", ""], ["a", "b", "c"])
    np.testing.assert_array_equal(averages.values, [[2, 4], [5, np.nan]])
    assert averages.labels.tolist() == [0, 2]
