"""Everything that decides how a photo becomes numbers."""

from __future__ import annotations

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cache, cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from lvqstudio.common.arrays import Pixels
from lvqstudio.common.errors import InputError
from lvqstudio.common.files import shipped
from lvqstudio.features import weights as deep_weights
from lvqstudio.features.blocks import BLOCKS

if TYPE_CHECKING:
    from lvqstudio.features.scene import Scene

SMALLEST_SIZE = 64
LARGEST_SIZE = 2048


@cache
def shipped_vocabularies() -> dict[str, np.ndarray]:
    """Return the fixed vocabularies, named `block.part`."""
    with np.load(shipped("resources", "vocabularies.npz")) as arrays:
        return dict(arrays)


@dataclass(frozen=True, eq=False)
class PhotoRecipe:
    """The blocks, the leaf mask and the longer side, in pixels, at which photos are measured."""

    blocks: tuple[str, ...]
    mask: str = "none"
    size: int = 384
    vocabularies: Mapping[str, np.ndarray] = field(default_factory=dict, repr=False)
    """Arrays that a model brought along. The shipped ones serve for the rest."""
    weights: str | None = None
    """The identity of the deep weights that a model needs; None takes those installed."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "blocks", tuple(self.blocks))
        for name in self.blocks:
            if name not in BLOCKS:
                known = ", ".join(BLOCKS)
                raise InputError(f"There is no feature block {name!r}. Choose from {known}.")
            if self.blocks.count(name) > 1:
                raise InputError(f"The feature block {name!r} is listed twice.")
        if type(self.size) is not int or not SMALLEST_SIZE <= self.size <= LARGEST_SIZE:
            raise InputError(f"The working size must be {SMALLEST_SIZE} to {LARGEST_SIZE} pixels.")
        if self.mask != "none":
            from lvqstudio.features.mask import MASKS

            if self.mask not in MASKS:
                known = ", ".join(MASKS)
                raise InputError(f"There is no leaf mask {self.mask!r}. Choose from {known}.")

    def __eq__(self, other: object) -> bool:
        return isinstance(other, PhotoRecipe) and self.difference(other) is None

    def __hash__(self) -> int:
        return hash((self.blocks, self.mask, self.size))

    @property
    def width(self) -> int:
        """The number of features in all blocks together."""
        return sum(BLOCKS[name].width for name in self.blocks)

    def slices(self) -> dict[str, slice]:
        """Return the columns of each block."""
        slices, start = {}, 0
        for name in self.blocks:
            slices[name] = slice(start, start + BLOCKS[name].width)
            start = slices[name].stop
        return slices

    def vocabulary(self, block: str) -> dict[str, np.ndarray]:
        """Return the fixed arrays that one block reads photos with."""
        names = (f"{block}.{part}" for part, _ in BLOCKS[block].vocabulary)
        return {
            name: (self.vocabularies if name in self.vocabularies else shipped_vocabularies())[name]
            for name in names
        }

    def scene(self, pixels: Pixels) -> Scene:
        """Prepare a decoded photo for the blocks."""
        from lvqstudio.features.scene import Scene

        return Scene(pixels, self.size, self.mask, self._arrays)

    def check_weights(self) -> None:
        """Raise `MissingWeights` if the recipe needs deep weights that are not installed."""
        if "deep" in self.blocks:
            deep_weights.require_weights(self.weights)

    def cache_key(self, block: str) -> str:
        """Return a text that differs whenever the block's values for one photo could."""
        source = self._weights() if block == "deep" else self._vocabulary_hashes[block]
        return f"{block}/{BLOCKS[block].version}/{self.size}/{self.mask}/{source}"

    def difference(self, other: PhotoRecipe) -> str | None:
        """Name the first way in which the two recipes would give different features."""
        if self.blocks != other.blocks:
            return f"different blocks ({', '.join(self.blocks)} against {', '.join(other.blocks)})"
        if self.mask != other.mask:
            return f"different leaf masks ({self.mask} against {other.mask})"
        if self.size != other.size:
            return f"different working sizes ({self.size} against {other.size} pixels)"
        for name in self.blocks:
            if self._vocabulary_hashes[name] != other._vocabulary_hashes[name]:
                return f"different vocabularies for {name}"
        if "deep" in self.blocks and self.weights != other.weights:
            installed = deep_weights.installed_identity
            if (self.weights or installed()) != (other.weights or installed()):
                return "different deep weights"
        return None

    def to_parts(self) -> tuple[dict[str, Any], dict[str, np.ndarray]]:
        """Return the whole recipe as JSON and plain arrays."""
        description = {
            "blocks": [{"name": name, "version": BLOCKS[name].version} for name in self.blocks],
            "mask": self.mask,
            "size": self.size,
            "weights": self._weights() if "deep" in self.blocks else None,
        }
        return description, dict(self._arrays)

    @classmethod
    def from_parts(cls, description: Any, arrays: Mapping[str, np.ndarray]) -> PhotoRecipe:
        """Rebuild a recipe from `to_parts`, ignoring arrays that are not its own."""
        try:
            versions = [(block["name"], block["version"]) for block in description["blocks"]]
            mask, size, weights = (description[key] for key in ("mask", "size", "weights"))
        except (KeyError, TypeError) as error:
            raise _damaged("its description is incomplete") from error
        names = tuple(name for name, _ in versions)
        if not all(isinstance(text, str) for text in (*names, mask)):
            raise _damaged("a name in it is not text")
        if not isinstance(weights, str if "deep" in names else type(None)):
            raise _damaged("it names the wrong deep weights")
        vocabularies = {}
        for name, version in versions:
            if name not in BLOCKS or version != BLOCKS[name].version:
                raise InputError(
                    f"The feature block {name!r} comes from another version of LVQ Studio. "
                    "Use that version, or train the model again."
                )
            for part, shape in BLOCKS[name].vocabulary:
                array = arrays.get(f"{name}.{part}")
                if array is None or array.shape != shape or array.dtype.kind not in "fu":
                    raise _damaged(f"the vocabulary of {name} is missing or has the wrong shape")
                if not np.isfinite(array).all():
                    raise _damaged(f"the vocabulary of {name} holds values that are not numbers")
                vocabularies[f"{name}.{part}"] = array
        return cls(names, mask, size, vocabularies, weights)

    def _weights(self) -> str:
        return self.weights or deep_weights.require_weights(None)

    @cached_property
    def _arrays(self) -> dict[str, np.ndarray]:
        return {key: array for name in self.blocks for key, array in self.vocabulary(name).items()}

    @cached_property
    def _vocabulary_hashes(self) -> dict[str, str]:
        def fingerprint(block: str) -> str:
            values = (array.astype("<f4").tobytes() for array in self.vocabulary(block).values())
            return hashlib.sha256(b"".join(values)).hexdigest()[:16]

        return {name: fingerprint(name) for name in self.blocks}


def _damaged(reason: str) -> InputError:
    return InputError(f"The photo recipe is damaged: {reason}. Use another copy of the file.")
