"""Decoding a photo into small, upright sRGB pixels."""

import contextlib
import io
import struct
import warnings
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import IO

import numpy as np
import pi_heif
from PIL import ExifTags, Image, ImageCms, UnidentifiedImageError

from lvqstudio.common.arrays import Pixels
from lvqstudio.common.errors import InputError

MAX_MEGAPIXELS = 200

_FORMATS = ("JPEG", "PNG", "HEIF", "TIFF", "WEBP", "BMP", "GIF")
_DAMAGE = (OSError, ValueError, SyntaxError, EOFError, RuntimeError, TypeError, struct.error)
_TURN_UPRIGHT = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}
_SIDEWAYS = (5, 6, 7, 8)

pi_heif.register_heif_opener(thumbnails=False, depth_images=False, aux_images=False)
# Pillow's own limit would refuse the photos of today's phones; MAX_MEGAPIXELS stands in for it.
Image.MAX_IMAGE_PIXELS = None
warnings.filterwarnings("ignore", "(Possibly )?corrupt EXIF", module="PIL")


@dataclass(frozen=True, eq=False)
class Photo:
    """A decoded photo, and what its file says about the original."""

    pixels: Pixels
    """Shape (h, w, 3), sRGB, upright."""
    width: int
    height: int
    camera: str
    """Make and model, or "" when the file does not say."""


def read_photo(source: Path | bytes, size: int) -> Photo:
    """Decode a file, or its content, so that the longer side is at most `size`."""
    try:
        with (
            io.BytesIO(source) if isinstance(source, bytes) else source.open("rb") as file,
            Image.open(file, formats=_FORMATS) as image,
        ):
            if image.format == "HEIF":
                _require_whole_boxes(file)
            return _decode(image, size)
    except InputError:
        raise
    except FileNotFoundError as error:
        raise InputError("The file is missing.") from error
    except UnidentifiedImageError as error:
        if not (len(source) if isinstance(source, bytes) else source.stat().st_size):
            raise InputError("The file is empty.") from error
        raise InputError(
            "The file is damaged, or is not a JPEG, PNG, HEIC, TIFF, WebP, BMP or GIF image."
        ) from error
    except _DAMAGE as error:
        if isinstance(error, OSError) and error.filename:
            raise InputError(f"The file cannot be opened: {error.strerror}.") from error
        raise InputError("The file is cut short or damaged; copy it again.") from error


def _require_whole_boxes(file: IO[bytes]) -> None:
    """Raise EOFError if a HEIF file ends early; its decoder would leave the lost tiles blank."""
    end, position = file.seek(0, io.SEEK_END), 0
    while position + 16 <= end:
        file.seek(position)
        length, kind, long_length = struct.unpack(">I4sQ", file.read(16))
        length = long_length if length == 1 else length
        if length < 8:
            return
        position += length
        # Only the pixels matter: some phones append data of their own that is no box.
        if kind == b"mdat" and position > end:
            raise EOFError


def _decode(image: Image.Image, size: int) -> Photo:
    width, height = image.size
    if width * height > MAX_MEGAPIXELS * 1_000_000:
        raise InputError(
            f"The photo has {width} × {height} pixels, more than {MAX_MEGAPIXELS} megapixels; "
            "save a smaller copy."
        )
    scale = min(1.0, size / max(width, height))
    target = (max(1, round(width * scale)), max(1, round(height * scale)))
    drafted = image.draft(None, target)
    image.load()
    # Only after loading, because the TIFF reader turns the image itself and drops the tag.
    orientation, camera = _read_exif(image)
    small = _in_eight_bits(image).resize(
        target, Image.Resampling.LANCZOS, box=drafted[1] if drafted else None, reducing_gap=3
    )
    small = _in_srgb(small, image.info.get("icc_profile"))
    if orientation in _TURN_UPRIGHT:
        small = small.transpose(_TURN_UPRIGHT[orientation])
    pixels = np.array(small)
    if drafted and (reduction := width / drafted[1][2]) > 1:
        pixels = _undo_block_blur(pixels, reduction, scale)
    if orientation in _SIDEWAYS:
        width, height = height, width
    return Photo(pixels, width, height, camera)


def _undo_block_blur(pixels: Pixels, reduction: float, scale: float) -> Pixels:
    """Restore the detail that a JPEG loses when it is decoded as means of blocks of pixels.

    Otherwise the same leaf would look smoother in a large file than in a small one.
    """
    import cv2  # Slow to import, and the window needs this module at start-up.

    variance = (reduction**2 - 1) / 12 * scale**2
    kernel = np.array([-variance / 2, 1 + variance, -variance / 2], np.float32)
    return np.asarray(cv2.sepFilter2D(pixels, -1, kernel, kernel), np.uint8)


def _read_exif(image: Image.Image) -> tuple[int, str]:
    """Return the orientation and the camera. Damaged metadata does not spoil the pixels."""
    try:
        exif = image.getexif()
        orientation = int(exif.get(ExifTags.Base.Orientation, 1))
        make, model = (
            " ".join(str(exif.get(tag, "")).replace("\0", " ").split())
            for tag in (ExifTags.Base.Make, ExifTags.Base.Model)
        )
    except _DAMAGE:
        return 1, ""
    brand = make.partition(" ")[0].casefold()
    return orientation, model if model.casefold().startswith(brand) else f"{make} {model}".strip()


def _in_eight_bits(image: Image.Image) -> Image.Image:
    """Return the image in a mode that can be resampled smoothly."""
    if image.mode.startswith(("I", "F")):
        # Pillow's own conversion clips deep grey at 255 and so turns it white.
        values = np.asarray(image, dtype=np.float32)
        white = 65535 if image.mode != "F" else max(1.0, float(np.nanmax(values)))
        levels = np.nan_to_num(values * np.float32(255 / white)).round().clip(0, 255)
        return Image.fromarray(levels.astype(np.uint8))
    if image.has_transparency_data:
        mode = "LA" if image.mode in ("L", "LA") else "RGBA"
    else:
        mode = image.mode if image.mode in ("L", "CMYK") else "RGB"
    return image if image.mode == mode else image.convert(mode)


def _in_srgb(image: Image.Image, profile: bytes | None) -> Image.Image:
    alpha = image.getchannel("A") if image.mode.endswith("A") else None
    if alpha is not None:
        image = image.convert(image.mode.removesuffix("A"))
    if profile:
        # As in any viewer, a profile that is damaged or meant for other channels is passed over.
        with contextlib.suppress(ImageCms.PyCMSError):
            image = _transform_to_srgb(profile, image.mode).apply(image)
    if image.mode != "RGB":
        image = image.convert("RGB")
    if alpha is None:
        return image
    return Image.composite(image, Image.new("RGB", image.size, "white"), alpha)


@lru_cache(maxsize=8)
def _transform_to_srgb(profile: bytes, mode: str) -> ImageCms.ImageCmsTransform:
    # Without its one-pixel cache a transform can be shared between threads.
    return ImageCms.buildTransform(
        io.BytesIO(profile),
        ImageCms.createProfile("sRGB"),
        mode,
        "RGB",
        flags=ImageCms.Flags.NOCACHE,
    )
