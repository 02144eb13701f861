"""Pictures of every mode and type come back with their own values."""

import numpy as np
import pytest
import wavetile
from PIL import Image
from support import PONDS

pytestmark = pytest.mark.filterwarnings("ignore::wavetile.JobWarning")

STRIPES = np.tile([0, 1, 2], (6, 2))
COLORS = np.array([[250, 20, 30], [10, 140, 60], [90, 90, 220]], np.uint8)


def made(sample, **options):
    """With these options stripes have one result but for its phase."""
    return wavetile.generate(sample, **{"n": 2, "symmetry": 1, "size": 6, "seed": 1} | options)


def assert_same_stripes(result, sample):
    result, sample = np.asarray(result), np.asarray(sample)
    assert (result.shape, result.dtype) == (sample.shape, sample.dtype)
    assert any(np.array_equal(np.roll(result, shift, axis=1), sample) for shift in range(3))


def striped(mode, values):
    image = Image.new(mode, (6, 6))
    for (y, x), stripe in np.ndenumerate(STRIPES):
        image.putpixel((x, y), values[stripe])
    return image


@pytest.mark.parametrize("mode", Image.MODES)
def test_every_mode_comes_back(mode):
    bands = Image.getmodebands(mode)
    pixels = [(10, 60, 90, 120), (70, 130, 20, 160), (180, 200, 150, 220)]
    sample = striped(mode, [pixel[:bands] if bands > 1 else pixel[0] for pixel in pixels])
    if mode == "1":
        sample = Image.fromarray(STRIPES == 1)
    if mode in ("P", "PA"):
        sample.putpalette(bytes(range(256)) * 3)
    image = made(sample, n=3).image()
    assert (image.mode, image.getpalette()) == (mode, sample.getpalette())
    assert_same_stripes(image, sample)


@pytest.mark.parametrize(
    ("mode", "values"),
    [
        ("I", [300, 301, 65535]),
        ("I", [-420, 0, 8848]),
        ("I", [-(2**31), 5, 2**31 - 1]),
        ("I;16", [1000, 1001, 40000]),
        ("I;16B", [1000, 1001, 40000]),
        ("F", [0.1, 0.1001, 0.9]),
        ("F", [1e-9, 2e-9, 3e-9]),
        ("F", [-12.5, 700.25, 4807.1]),
    ],
)
def test_grey_keeps_its_numbers(mode, values, tmp_path):
    sample = striped(mode, values)
    result = made(sample)
    assert_same_stripes(result.image(), sample)
    assert_same_stripes(result, np.asarray(sample, np.asarray(sample).dtype.newbyteorder("=")))
    for output in (*result.save(tmp_path / "a.png"), np.asarray(result)):
        assert wavetile.check(output, sample, n=2)["status"] == "ok"
    assert_same_stripes(made(result).image().convert("F"), sample.convert("F"))
    assert np.array_equal(made(sample, scale=2), np.asarray(result).repeat(2, 0).repeat(2, 1))


def test_samples_and_a_template_share_one_scale():
    ponds = [Image.fromarray(np.float32(np.where(PONDS, depth, 5))) for depth in (-8, -30)]
    template = np.ma.masked_all((12, 12))
    template[2:4, 2:4], template[8:10, 8:10] = -8, -30
    heights = np.asarray(made(ponds, size=12, template=template))
    assert set(heights.ravel()) == {-30, -8, 5} and (heights == template).all()


def test_a_16_bit_file_gives_16_bits(tmp_path):
    sample = striped("I;16", [1000, 1001, 40000])
    sample.save(tmp_path / "heights.png")
    assert_same_stripes(made(tmp_path / "heights.png"), sample)


@pytest.mark.parametrize(
    "colors",
    [COLORS.astype(dtype) for dtype in ("u1", "i2", "u2", "i4", "u4", "i8", "u8")]
    + [(COLORS / 251).astype(dtype) for dtype in ("f2", "f4", "f8", "g")]
    + [COLORS.astype("u2") * 256 + 1, 0.5 + COLORS / 1e5],
    ids=lambda colors: str(colors.dtype),
)
@pytest.mark.parametrize("channels", [[0, 1, 2], [0, 1, 2, 0]])
def test_colours_of_every_type_come_back(colors, channels):
    sample = colors[:, channels][STRIPES]
    assert_same_stripes(made(sample), sample)


@pytest.mark.parametrize(
    ("sample", "cause"),
    [
        (striped("F", [0, 1, float("nan")]), "NaN"),
        (striped("I", [1, 2, 2**30]), "outliers"),
        (Image.fromarray(np.float32([[-3e38, 1, 2], [3, 4, 5]])), "outliers"),
        (Image.new("I", (0, 3)), "empty"),
        (np.float32(COLORS[STRIPES]), "from 0 to 1"),
    ],
)
def test_what_would_be_flattened_is_refused(sample, cause):
    with pytest.raises(wavetile.BadInput, match=cause):
        made(sample)


@pytest.mark.parametrize(
    "colors", [COLORS, COLORS.astype(int), COLORS / 255, COLORS[:, [0, 1, 2, 0]]]
)
def test_a_masked_template_is_free_where_hidden(colors):
    sample = colors[PONDS // 7]
    template = np.ma.masked_all((12, 12, colors.shape[1]), colors.dtype)
    template.data[:] = colors[2]
    template[4:6, 8:10] = colors[1]
    pixels = np.asarray(made(sample, size=12, template=template))
    assert (pixels == template).all() and not (pixels == colors[2]).all(axis=2).any()
