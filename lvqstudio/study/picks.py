"""The real samples that the user has picked as prototypes."""

from dataclasses import dataclass, field

from lvqstudio.selection.settings import SelectionSettings


@dataclass(frozen=True)
class Picks:
    """Samples are known by name, so that picks outlive edits to the data."""

    chosen: tuple[str, ...] = ()
    pinned: frozenset[str] = frozenset()
    banned: frozenset[str] = frozenset()
    settings: SelectionSettings = field(default_factory=SelectionSettings)
