"""Putting folders and label sheets together into a set of labelled photos."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from lvqstudio.common.errors import InputError
from lvqstudio.common.progress import Progress, no_progress
from lvqstudio.data import headings
from lvqstudio.data.dataset import UNLABELLED, Finding, PhotoSet, Skipped
from lvqstudio.data.folders import Listing, list_files
from lvqstudio.data.labels import Match, match_sheet
from lvqstudio.data.levels import Levels, find_levels
from lvqstudio.data.matching import PhotoIndex
from lvqstudio.data.numerals import mostly_numbers
from lvqstudio.data.source import Preview, Source
from lvqstudio.data.spelling import (
    as_categories,
    class_key,
    counted,
    in_one_spelling,
    printable,
    some_of,
)

# A sheet that nobody asked for is left alone if it is too large or too wide to be labels.
_LARGEST_FOUND_SHEET = 20_000_000
WIDEST_LABEL_SHEET = 60


def list_photos(paths: Sequence[Path], progress: Progress = no_progress) -> PhotoSet:
    """List photos to diagnose, from files and folders, with a group "folder" and no labels.

    A file that is named stays in the set even if it is missing or no photo.
    """
    listing = _list_some(paths, progress)
    folders = tuple(
        "/".join(parts[:-1]) or printable(path.parent.name)
        for path, parts in listing.photos.items()
    )
    return PhotoSet(
        title=listing.title,
        names=listing.names,
        labels=(UNLABELLED,) * len(folders),
        paths=tuple(listing.photos),
        groups={"folder": folders},
        skipped=(*listing.skipped, *_unused_sheets(listing, [])),
        synthetic=listing.synthetic,
    )


def load_photos(source: Source, progress: Progress, preview: Preview) -> PhotoSet:
    """List photos with the classes and groups that their folders and label sheets give."""
    listing = _list_some(source.paths, progress)
    names = listing.names
    levels = find_levels([parts[:-1] for parts in listing.photos.values()], listing.several)
    preview.levels = tuple(levels.values)
    if source.labels:
        index = PhotoIndex(list(listing.photos.values()), listing.title)
        matches = match_sheet(source.labels, index, names, source, progress, preview)
        findings: list[Finding] = []
    else:
        matches, findings = _find_sheets(listing, levels, source, progress, preview)
    columns = [_class_column(match, levels, source) for match in matches]
    level = _class_level(levels, source, matches, columns)
    preview.label_column = next(filter(None, columns), level)
    labels = dict(zip(names, levels.labels(level), strict=True)) if level else {}
    groups = {
        name: dict(zip(names, values, strict=True))
        for name, values in levels.values.items()
        if name != level and (len(set(values)) > 1 or name == "split")
    }
    skipped = [*listing.skipped, *_unused_sheets(listing, matches)]
    for match, column in zip(matches, columns, strict=True):
        problems, rows = match.problems()
        findings += problems + (_apply_classes(match, column, labels) if column else [])
        if column and not source.label_column and _is_a_guess(match, column):
            findings.append(match.sheet.guessed_class(column))
        skipped += rows
        _add_groups(match, column, groups)
    if level and not (source.label_column or any(columns)):
        findings += _other_choices(level, groups, labels)
    if source.need_labels and (bare := tuple(name for name in names if not labels.get(name))):
        message = f"No class is given for {counted(len(bare), 'photo')}: {some_of(bare, 3)}."
        if groups and len(bare) == len(names):
            message += f" If one of these holds it, pick it as the label column: {some_of(groups)}."
        findings.append(Finding("unlabelled", message, bare))

    def in_order(values: dict[str, str]) -> tuple[str, ...]:
        return in_one_spelling([values.get(name, "") for name in names])

    return PhotoSet(
        title=listing.title,
        names=names,
        labels=in_order(labels),
        paths=tuple(listing.photos),
        groups={name: in_order(values) for name, values in groups.items()},
        skipped=tuple(skipped),
        findings=tuple(findings),
        synthetic=listing.synthetic,
    )


def _list_some(paths: Sequence[Path], progress: Progress) -> Listing:
    listing = list_files(paths, progress)
    if not listing.photos:
        first = "".join(f" {left.path}: {left.reason}" for left in listing.skipped[:1])
        raise InputError(
            f"There are no photos in {some_of(map(str, paths))}. Pick a folder with JPEG, PNG, "
            f"HEIC, TIFF, WebP or BMP files.{first}"
        )
    return listing


def _unused_sheets(listing: Listing, matches: list[Match]) -> list[Skipped]:
    used = {match.sheet.path.resolve() for match in matches}
    return [
        Skipped("/".join(parts), "It is a sheet that is not used for labels.")
        for path, parts in listing.sheets.items()
        if path.resolve() not in used
    ]


def _find_sheets(
    listing: Listing, levels: Levels, source: Source, progress: Progress, preview: Preview
) -> tuple[list[Match], list[Finding]]:
    """Return the sheets among the photos that clearly label them, and a finding for each sheet."""
    clear: list[Match] = []
    unused: dict[str, str] = {}
    indexes: dict[tuple[str, ...], tuple[list[str], PhotoIndex]] = {}
    photos = list(zip(listing.names, listing.photos.values(), strict=True))
    for path, parts in listing.sheets.items():
        # A sheet speaks of the photos in its own folder, or of all if that has none.
        folder = parts[:-1]
        if folder not in indexes:
            near = {name: at for name, at in photos if at[: len(folder)] == folder} or dict(photos)
            indexes[folder] = list(near), PhotoIndex(list(near.values()), listing.title)
        names, index = indexes[folder]
        try:
            if path.stat().st_size > _LARGEST_FOUND_SHEET:
                raise InputError("It is very large.")
            matches = match_sheet(path, index, names, source, progress, Preview())
            _check_clear(matches, len(names), levels, source)
            clear += matches
        except InputError as error:
            unused["/".join(parts)] = str(error)
    named = [photo for match in clear for photo in match.rows_of]
    if len(named) > len(set(named)):
        for match in clear:
            unused["/".join(listing.sheets[match.sheet.path])] = "Another names the same photos."
        clear = []
    advice = "To use it, pick it as the label sheet (--labels)."
    findings = [
        Finding("unused-sheet", f"The sheet {name} is not used. {reason} {advice}")
        for name, reason in unused.items()
    ]
    if clear:
        clear[0].sheet.show_in(preview)
        preview.file_column = clear[0].file_column
        preview.unmatched = sum(match.failed for match in clear)
    return clear, findings


def _check_clear(matches: list[Match], photos: int, levels: Levels, source: Source) -> None:
    """Raise the reason, if there is one, not to use a sheet that was found among the photos."""
    columns = set(matches[0].sheet.columns)
    if columns >= set(headings.RESULT_COLUMNS) or len(columns) > WIDEST_LABEL_SHEET:
        raise InputError("It looks like predictions or measurements.")
    few_rows = sum(2 * match.failed - len(match.row_numbers) for match in matches) > 0
    fitted = sum(len(match.rows_of) for match in matches)
    if 2 * fitted < photos and (few_rows or levels.likely_class):
        raise InputError(f"It fits only {fitted:,} of {counted(photos, 'photo')}.")
    for match in matches:
        _class_column(match, levels, source)


def _class_column(match: Match, levels: Levels, source: Source) -> str | None:
    """Return the sheet's class column, or None if the folders give the class."""
    if source.label_column:
        if _level_named(levels, source.label_column):
            return match.sheet.find(source.label_column)
        return match.sheet.require(source.label_column)
    others = match.others
    likely = headings.class_columns_by_name(others)
    has_classes = _folders_hold_classes(match, levels)
    if has_classes and (levels.surely_classes or not source.labels):
        # Beside class folders, a sheet may hold nothing but details.
        likely = list(filter(headings.is_surely_class, likely))
    elif not likely and not any(map(headings.is_surely_class, match.cells)):
        # A score such as severity is the class only in a sheet that holds nothing else.
        if len(others) == 1 and not any(map(headings.is_group_heading, others)):
            return next(iter(others))
        text = (name for name, cells in others.items() if not mostly_numbers(cells))
        likely = [name for name in text if headings.could_be_class(name, others[name])]
    if len(likely) > 1:
        raise match.sheet.unclear_class(likely)
    return likely[0] if likely else None


def _is_a_guess(match: Match, column: str) -> bool:
    """Say whether the class column has no telling heading, and another could have been meant."""
    others = match.others
    return column not in headings.class_columns_by_name(others) and any(
        headings.could_be_class(name, cells) for name, cells in others.items() if name != column
    )


def _folders_hold_classes(match: Match, levels: Levels) -> bool:
    """Say whether a level looks like the class, and the sheet does not call it a farm or so."""
    return levels.likely_class is not None and not any(
        headings.is_group_heading(name) and _mostly_among(levels.values[levels.likely_class], cells)
        for name, cells in match.cells.items()
    )


def _mostly_among(folders: Iterable[str], cells: Iterable[str]) -> bool:
    names = set(map(class_key, set(folders) - {""}))
    # Farms 1 and 2 are not the scores 1 and 2.
    shared = [name for name in names & set(map(class_key, set(cells))) if not name.isdecimal()]
    return 2 * len(shared) > len(names)


def _level_named(levels: Levels, name: str) -> str | None:
    return next((level for level in levels.values if level == class_key(name)), None)


def _class_level(
    levels: Levels, source: Source, matches: list[Match], columns: list[str | None]
) -> str | None:
    """Return the level of folders that gives the class where no sheet does."""
    if any(columns):
        pairs = zip(matches, columns, strict=True)
        classes = {cell for match, column in pairs if column for cell in match.cells[column]}
        alike = (name for name, values in levels.values.items() if _mostly_among(values, classes))
        return next(alike, None)
    if not source.label_column:
        by_folder = all(_folders_hold_classes(match, levels) for match in matches)
        return levels.likely_class if by_folder else None
    if named := _level_named(levels, source.label_column):
        return named
    raise InputError(
        f"No label sheet or level of folders is called '{source.label_column}'. Give a sheet "
        f"(--labels) or pick a level: {some_of(levels.values) or 'there is none'}."
    )


def _other_choices(
    level: str, groups: dict[str, dict[str, str]], labels: dict[str, str]
) -> list[Finding]:
    """Say which folders were taken for the classes, if something else could have been meant."""

    def describe(name: str, values: dict[str, str]) -> str:
        return f"'{name}' ({some_of(sorted(set(values.values()) - {''}), 3)})"

    others = " or ".join(
        describe(name, values)
        for name, values in groups.items()
        if not headings.is_group_heading(name)
    )
    message = (
        f"The classes are the folders at level {describe(level, labels)}. "
        f"If {others} holds the class, pick it as the label column."
    )
    return [Finding("class-level", message)] if others else []


def _apply_classes(match: Match, column: str, labels: dict[str, str]) -> list[Finding]:
    agreed, disputed = match.per_photo(as_categories(match.cells[column]))
    name, findings = match.sheet.path.name, []
    if disputed:
        rows = match.describe([row for photo in disputed for row in match.rows_of[photo]])
        message = f"{name} gives different classes to {counted(len(disputed), 'photo')}"
        message = f"{message}, so none is used: {some_of(dict.fromkeys(rows))}."
        findings.append(Finding("conflicting-labels", message, tuple(disputed)))
    moved = [
        photo
        for photo, label in agreed.items()
        if labels.get(photo) and class_key(labels[photo]) != class_key(label)
    ]
    if moved:
        message = f"{name} and the folders disagree on {counted(len(moved), 'photo')}"
        message = f"{message}: {some_of(moved, 3)}. The sheet's class is used."
        findings.append(Finding("sheet-overrides-folder", message, tuple(moved)))
    labels.update(agreed | dict.fromkeys(disputed, UNLABELLED))
    return findings


def _add_groups(match: Match, class_column: str | None, groups: dict[str, dict[str, str]]) -> None:
    """Add the sheet's columns, each in place of the level of folders that it repeats."""
    columns = match.others
    if match.names_folders and class_key(match.file_column) not in groups:
        columns[match.file_column] = match.cells[match.file_column]
    for heading, cells in columns.items():
        if heading != class_column:
            name, values = headings.as_group(heading, cells)
            given = match.per_photo(values)[0]
            repeated = (
                group
                for group, old in groups.items()
                if class_key(group) == class_key(name)
                or ("folder" in group and _mostly_among(old.values(), values))
            )
            groups[name] = groups.pop(next(repeated, name), {}) | given
