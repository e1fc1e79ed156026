"""Synthetic sites: the beans under seeded colour casts, exposures and blurs."""

from functools import cache

import cv2
import numpy as np

from lvqstudio.common.files import cache_folder
from lvqstudio.common.threads import map_on_all_cores
from lvqstudio.data.loading import Source, load
from lvqstudio.model.presets import preset_recipe
from lvqstudio.model.samples import measure
from tests.benchmarks import SHARED_DATA

BEANS = SHARED_DATA / "photos" / "beans"
LOOKS = 6


def look(number):
    """Return the gain of each channel, and the blur in pixels."""
    rng = np.random.default_rng(number)
    cast = rng.normal(size=3)
    cast -= cast.mean()
    exposure = rng.uniform(-0.35, 0.25)
    return np.exp(0.2 * cast / np.linalg.norm(cast) + exposure), rng.uniform(0, 2)


@cache
def site(number):
    """Return all the beans as one site would have taken them; None leaves them as they are."""
    folder = BEANS if number is None else cache_folder() / "sites" / str(number)

    def retake(photo):
        if not (target := folder / photo.relative_to(BEANS)).exists():
            gains, blur = look(number)
            pixels = cv2.GaussianBlur(cv2.imread(str(photo)), (0, 0), blur + 0.01)
            target.parent.mkdir(parents=True, exist_ok=True)
            cv2.imwrite(str(target), cv2.transform(pixels, np.diag(gains)))

    list(map_on_all_cores(retake, sorted(BEANS.glob("*/*"))))
    photos = load(Source((folder,)))
    return measure(photos, preset_recipe("default", photos).photos)
