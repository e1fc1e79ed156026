"""The real samples that the user has picked as prototypes."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from lvqstudio.selection.settings import SelectionSettings

Distance = Literal["model", "standard", "raw"]


@dataclass(frozen=True)
class Solved:
    """How the solver came to a set."""

    settings: SelectionSettings
    """As they were asked for, with pins and bans."""
    basis: str
    """The `Yardstick.basis` under which it ran."""
    outcome: Literal["proven", "searched", "stopped"]


@dataclass(frozen=True)
class Picks:
    """Samples are known by name, so that picks outlive edits to the data."""

    chosen: tuple[str, ...] = ()
    pinned: frozenset[str] = frozenset()
    banned: frozenset[str] = frozenset()
    settings: SelectionSettings = field(default_factory=SelectionSettings)
    distance: Distance = "model"
    units: str = ""
    """The `Yardstick.units` in which the settings give their lengths."""
    solved: Solved | None = None
    """None once the set has been changed by hand."""

    def settings_in(self, units: str) -> SelectionSettings:
        """Return the settings. Lengths that were meant for another distance become automatic."""
        if units == self.units:
            return self.settings
        return replace(self.settings, epsilon=None, cost=None, margin=None, softness=None)

    def with_settings(self, units: str, **changes: Any) -> "Picks":
        return replace(self, settings=replace(self.settings_in(units), **changes), units=units)

    def adding(self, names: Iterable[str]) -> "Picks":
        """Choose samples, and pin them so that the solver keeps them."""
        new = tuple(name for name in names if name not in self.chosen)
        pinned, banned = self.pinned.union(new), self.banned.difference(new)
        return replace(self, chosen=self.chosen + new, pinned=pinned, banned=banned, solved=None)

    def removing(self, names: Iterable[str]) -> "Picks":
        """Drop samples, and ban them so that the solver does not bring them back."""
        gone = frozenset(names)
        chosen = tuple(name for name in self.chosen if name not in gone)
        pinned, banned = self.pinned - gone, self.banned | gone
        return replace(self, chosen=chosen, pinned=pinned, banned=banned, solved=None)

    def pinning(self, names: Iterable[str], pin: bool) -> "Picks":
        named = frozenset(names).intersection(self.chosen)
        return replace(self, pinned=self.pinned | named if pin else self.pinned - named)

    def cleared(self) -> "Picks":
        """Forget all samples, pins and bans, and keep the settings."""
        return Picks(settings=self.settings, distance=self.distance, units=self.units)
