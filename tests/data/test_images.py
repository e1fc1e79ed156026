import io
import struct

import numpy as np
import pytest
from PIL import ExifTags, Image, ImageOps

from lvqstudio.common.errors import InputError
from lvqstudio.data.demo import draw_leaf
from lvqstudio.data.images import read_photo


@pytest.fixture(scope="module")
def leaf():
    return Image.fromarray(draw_leaf("spots", np.random.default_rng(0))[:288])


@pytest.fixture(scope="module")
def formats(shared_data):
    return shared_data / "formats"


def saved(image, kind, **options):
    file = io.BytesIO()
    image.save(file, kind, **options)
    return file.getvalue()


def difference(one, other):
    return np.abs(np.asarray(one, float) - np.asarray(other, float)).mean()


def test_every_sample_reads_at_its_upright_size(formats):
    rows = [line.split("|") for line in (formats / "SOURCES.md").read_text("utf-8").splitlines()]
    sizes = {row[1].strip(): row[3].strip() for row in rows if len(row) > 3}
    paths = sorted(formats.glob("*/*"))
    assert len(paths) > 40
    for path in paths:
        photo = read_photo(path, 200)
        size = sizes.get(path.relative_to(formats).as_posix(), "1800×1200")
        assert f"{photo.width}×{photo.height}" == size, path
        scale = min(1, 200 / max(photo.width, photo.height))
        assert photo.pixels.shape == (round(photo.height * scale), round(photo.width * scale), 3)
        assert photo.pixels.dtype == np.uint8


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "TIFF", "WEBP"])
@pytest.mark.parametrize("orientation", range(1, 9))
def test_photos_are_turned_upright(leaf, kind, orientation):
    small = leaf.reduce(4)
    small.getexif()[ExifTags.Base.Orientation] = orientation
    upright = ImageOps.exif_transpose(small)
    photo = read_photo(saved(small, kind, exif=small.getexif()), 384)
    assert (photo.width, photo.height) == upright.size
    assert difference(photo.pixels, upright) < 6


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("other/hopper.bmp", "other/hopper_lzw.tif"),
        ("other/hopper.bmp", "other/hopper.webp"),
        ("other/tiff_16bit_RGB.tiff", "other/tiff_strip_planar_16bit_RGB.tiff"),
        ("other/16bit.cropped.tif", "other/16bit.MM.cropped.tif"),
        ("png/basn2c08.png", "png/basi2c08.png"),
        *(("exif/Landscape_1.jpg", f"exif/Landscape_{number}.jpg") for number in range(2, 9)),
    ],
)
def test_twins_in_different_forms_look_the_same(formats, one, other):
    assert difference(*(read_photo(formats / name, 128).pixels for name in (one, other))) < 5


def test_a_colour_profile_is_applied(formats):
    with Image.open(formats / "other/xmp_test.jpg") as sample:
        adobe_rgb = sample.info["icc_profile"]
    content = saved(Image.new("RGB", (8, 8), (100, 160, 60)), "PNG", icc_profile=adobe_rgb)
    assert difference(read_photo(content, 64).pixels, (58, 161, 46)) < 3


@pytest.mark.parametrize(
    ("mode", "kind", "stored", "shown"),
    [
        ("CMYK", "JPEG", (255, 0, 255, 0), (0, 255, 0)),
        ("I;16", "PNG", 32896, (128, 128, 128)),
        ("RGBA", "PNG", (0, 0, 0, 0), (255, 255, 255)),
        ("LA", "PNG", (0, 128), (127, 127, 127)),
    ],
)
def test_other_colour_modes_become_srgb(mode, kind, stored, shown):
    assert difference(read_photo(saved(Image.new(mode, (8, 8), stored), kind), 4).pixels, shown) < 2


def test_an_enlarged_photo_gives_nearly_the_same_pixels(leaf):
    large = saved(leaf.resize((4000, 3000), Image.Resampling.LANCZOS), "JPEG", quality=92)
    pixels, original = read_photo(large, 384).pixels.astype(float), np.asarray(leaf, float)
    assert difference(pixels, original) < 1.5
    assert np.diff(pixels, axis=0).std() > 0.9 * np.diff(original, axis=0).std()


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "TIFF", "WEBP", "BMP", "GIF"])
@pytest.mark.parametrize("share", [0.001, 0.3, 0.9])
def test_a_truncated_file_is_reported(leaf, kind, share):
    content = saved(leaf, kind)
    with pytest.raises(InputError, match="damaged"):
        read_photo(content[: int(share * len(content))], 64)


def test_a_truncated_heic_is_not_padded(formats):
    content = (formats / "other/arrow.heic").read_bytes()
    with pytest.raises(InputError, match="cut short"):
        read_photo(content[: len(content) // 2], 64)


def test_a_huge_photo_is_refused_by_its_header(leaf):
    content = bytearray(saved(leaf, "JPEG"))
    struct.pack_into(">HH", content, content.index(b"\xff\xc0") + 5, 15_000, 14_000)
    with pytest.raises(InputError, match="200 megapixels"):
        read_photo(bytes(content), 384)


def test_missing_and_empty_files_are_named_as_such(tmp_path):
    path = tmp_path / "叶子.jpg"
    with pytest.raises(InputError, match="missing"):
        read_photo(path, 64)
    path.touch()
    with pytest.raises(InputError, match="empty"):
        read_photo(path, 64)


@pytest.mark.parametrize(
    ("make", "model", "camera"),
    [("Canon", "Canon S40", "Canon S40"), ("Apple", "iPhone 6 ", "Apple iPhone 6"), ("", "", "")],
)
def test_the_camera_is_named_once(leaf, make, model, camera):
    exif = Image.Exif()
    exif.update({ExifTags.Base.Make: make, ExifTags.Base.Model: model})
    assert read_photo(saved(leaf, "JPEG", exif=exif), 64).camera == camera
