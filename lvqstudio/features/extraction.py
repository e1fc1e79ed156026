"""From photo files to a table of features, on all cores and through the cache."""

import hashlib
from collections import defaultdict
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import xxhash

from lvqstudio.common.arrays import Floats, Ints
from lvqstudio.common.errors import InputError
from lvqstudio.common.progress import Progress, no_progress
from lvqstudio.common.threads import map_on_all_cores
from lvqstudio.data.images import read_photo
from lvqstudio.features.blocks import BLOCKS
from lvqstudio.features.cache import Entry, FeatureCache
from lvqstudio.features.recipe import PhotoRecipe

STAGE = "Measuring photos"


@dataclass(frozen=True)
class Extraction:
    values: Floats
    """(m, d) float32: one row for each photo that could be read."""
    rows: Ints
    """The positions of those photos among the paths."""
    facts: dict[str, np.ndarray]
    """(m, …) each: "digest", what `measure_facts` gives and, if asked for, `measure_likeness`."""
    problems: dict[int, str]
    """Why each of the other positions could not be read."""


def file_digest(path: Path) -> str:
    """Return the XXH3-128 hash of a file's content, by which a photo is known."""
    try:
        with Path(path).open("rb") as file:
            return hashlib.file_digest(file, xxhash.xxh3_128).hexdigest()
    except OSError as error:
        raise InputError(f"The file cannot be opened: {error.strerror or error}.") from error


def extract(
    paths: Sequence[Path],
    recipe: PhotoRecipe,
    progress: Progress = no_progress,
    *,
    likeness: bool = False,
) -> Extraction:
    """Measure every photo that can be read, computing only what the cache lacks."""
    progress(STAGE, 0, len(paths))
    recipe.check_weights()
    values = np.empty((len(paths), recipe.width), np.float32)
    rows: list[int] = []
    facts = defaultdict(list)
    problems = {}
    with (
        closing(FeatureCache()) as cache,
        closing(map_on_all_cores(_Measurer(recipe, cache, likeness), paths)) as outcomes,
    ):
        for position, outcome in enumerate(outcomes):
            if isinstance(outcome, str):
                problems[position] = outcome
            else:
                values[len(rows)], photo_facts = outcome
                rows.append(position)
                for name, fact in photo_facts.items():
                    facts[name].append(fact)
            progress(STAGE, position + 1, len(paths))
    stacked = {"digest": np.array([], str)} | {name: np.array(f) for name, f in facts.items()}
    return Extraction(values[: len(rows)], np.array(rows, np.intp), stacked, problems)


class _Measurer:
    """Gives one photo's features and facts, or the reason why it has none."""

    def __init__(self, recipe: PhotoRecipe, cache: FeatureCache, likeness: bool) -> None:
        from lvqstudio.features.facts import FACTS_VERSION, measure_facts, measure_likeness

        self._recipe = recipe
        self._cache = cache
        self._blocks = {recipe.cache_key(name): BLOCKS[name] for name in recipe.blocks}
        self._facts = {f"facts/{FACTS_VERSION}/{recipe.size}": measure_facts}
        if likeness:
            self._facts[f"likeness/{FACTS_VERSION}/{recipe.size}"] = measure_likeness

    def __call__(self, path: Path) -> tuple[Floats, Entry] | str:
        keys = [*self._facts, *self._blocks]
        try:
            digest = file_digest(path)
            entries = self._cache.get(digest, keys)
            if missing := [key for key in keys if key not in entries]:
                fresh = self._compute(Path(path), missing)
                if file_digest(path) != digest:
                    return "The file changed while it was being read. Open it again."
                self._cache.put(digest, fresh)
                entries |= fresh
        except InputError as error:
            return str(error)
        values = np.concatenate([np.empty(0), *(entries[key]["values"] for key in self._blocks)])
        facts = {name: fact for key in self._facts for name, fact in entries[key].items()}
        return values, facts | {"digest": np.array(digest)}

    def _compute(self, path: Path, keys: list[str]) -> dict[str, Entry]:
        photo = read_photo(path, self._recipe.size)
        scene = self._recipe.scene(photo.pixels)
        return {
            key: {"values": self._blocks[key].measure(scene).astype(np.float32)}
            if key in self._blocks
            else self._facts[key](photo)
            for key in keys
        }
