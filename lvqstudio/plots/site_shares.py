"""Which blocks carried the farm or the camera that a model was corrected for."""

from collections.abc import Sequence

from lvqstudio.plots.bars import Bars


class SiteShares(Bars):
    def __init__(self) -> None:
        super().__init__(x_label="Share of the variation within a class")

    def show_shares(self, site: str, blocks: Sequence[str], shares: Sequence[float]) -> None:
        order = sorted(range(len(shares)), key=lambda at: -shares[at])
        self.set_title(f"Which blocks carried the {site}")
        self.set_tip("The model was trained to ignore this part.")
        self.set_data([blocks[at] for at in order], [shares[at] for at in order], percent=True)
