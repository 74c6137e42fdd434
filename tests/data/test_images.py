"""The bundled images, and photographs as cameras and editors save them."""

import numpy as np
import pytest
from PIL import Image

from sgdviz.data import images
from sgdviz.errors import InputError


def opened(path):
    return images.photo(images.pack_photo(path))


def test_the_digits_are_scikit_learns():
    from sklearn.datasets import load_digits

    (ink, labels), theirs = images.digits(), load_digits()
    np.testing.assert_array_equal(16 * np.moveaxis(ink, -1, 0), theirs.images)
    np.testing.assert_array_equal(labels, theirs.target)


def test_mnist_has_500_of_each_digit_with_its_published_mean_and_its_credit():
    ink, labels = images.mnist()
    assert (ink.shape, ink.min(), ink.max()) == ((28, 28, 5000), 0, 1)
    assert np.bincount(labels).tolist() == [500] * 10
    means = ink.mean(axis=(0, 1))
    assert abs(means.mean() - 0.1307) < 4 * means.std() / np.sqrt(5000)
    assert "CC BY-SA 3.0" in images.CREDITS


@pytest.mark.parametrize("suffix", ["png", "JPG", "gif", "bmp", "tif", "webp"])
def test_the_central_square_is_kept_in_every_format(suffix, tmp_path):
    wide = Image.new("RGB", (900, 300), "blue")
    wide.paste("red", (270, 0, 630, 300))
    wide.save(path := tmp_path / f"wide.{suffix}")
    rgb = opened(path)
    assert rgb.shape == (3, images.SIDE, images.SIDE)
    assert np.abs(rgb - np.reshape([1, 0, 0], (3, 1, 1))).max() < 0.03


@pytest.mark.parametrize("suffix", ["jpg", "png", "tif", "webp"])
def test_a_photograph_taken_sideways_is_stood_upright(suffix, tmp_path):
    stored, exif = Image.new("RGB", (600, 400)), Image.Exif()
    stored.paste("white", (0, 0, 300, 400))
    exif[0x0112] = 6  # the stored left side is the top
    stored.save(path := tmp_path / f"phone.{suffix}", exif=exif)
    rgb = opened(path)
    assert rgb[:, :50].min() > 0.95
    assert rgb[:, -50:].max() < 0.05


@pytest.mark.parametrize(
    ("mode", "colour", "name", "expected"),
    [
        ("L", 51, "grey.png", (0.2, 0.2, 0.2)),
        ("1", 1, "fax.png", (1, 1, 1)),
        ("RGBA", (255, 0, 0, 0), "clear.png", (1, 1, 1)),
        ("RGBA", (255, 0, 0, 128), "half.png", (1, 0.5, 0.5)),
        ("LA", (0, 128), "shadow.png", (0.5, 0.5, 0.5)),
        ("CMYK", (255, 0, 0, 0), "print.jpg", (0, 1, 1)),
    ],
)
def test_other_modes_become_rgb_on_white(mode, colour, name, expected, tmp_path):
    Image.new(mode, (3, 1), colour).save(tmp_path / name)
    np.testing.assert_allclose(opened(tmp_path / name).mean(axis=(1, 2)), expected, atol=0.01)


def test_a_palettes_transparent_colour_is_white(tmp_path):
    Image.new("P", (9, 9), (0, 0, 0)).save(tmp_path / "logo.gif", transparency=0)
    assert opened(tmp_path / "logo.gif").min() == 1


@pytest.mark.parametrize(("kind", "name"), [("u2", "a.png"), ("i4", "a.tif"), ("f4", "a.tif")])
def test_deep_greys_are_not_clipped_to_white(kind, name, tmp_path):
    ramp = np.tile(np.linspace(300, 60_000, 128), (128, 1))
    Image.fromarray(ramp.astype(kind)).save(tmp_path / name)
    np.testing.assert_allclose(opened(tmp_path / name)[0, 0], np.linspace(0, 1, 128), atol=0.01)


@pytest.mark.parametrize("suffix", ["png", "jpg", "gif", "bmp", "tif", "webp"])
def test_a_file_cut_short_is_refused_by_name(suffix, tmp_path):
    noise = np.random.default_rng(0).integers(256, size=(64, 64, 3), dtype=np.uint8)
    Image.fromarray(noise).save(path := tmp_path / f"cut.{suffix}")
    whole = path.read_bytes()
    for length in (0, 10, 40, len(whole) // 2):
        path.write_bytes(whole[:length])
        with pytest.raises(InputError, match=r"cut\.\w+ is (damaged|not a picture)"):
            images.pack_photo(path)


@pytest.mark.parametrize("side", [8100, 10_000, 14_000])  # ours, and each of Pillow's own limits
def test_too_many_pixels_are_refused(side, tmp_path):
    Image.new("1", (1, 1)).save(path := tmp_path / "huge.bmp")
    content = bytearray(path.read_bytes())
    content[18:26] = side.to_bytes(4, "little") * 2  # the header alone: nothing may be decoded
    path.write_bytes(content)
    with pytest.raises(InputError, match="limit of 64 megapixels"):
        images.pack_photo(path)


def test_too_large_a_file_and_a_missing_one_are_refused(tmp_path):
    with (path := tmp_path / "big.png").open("wb") as file:
        file.truncate(images.MOST_MEGABYTES * 10**6 + 1)
    with pytest.raises(InputError, match="limit of 50 MB"):
        images.pack_photo(path)
    with pytest.raises(InputError, match="Cannot read"):
        images.pack_photo(tmp_path / "gone.png")
