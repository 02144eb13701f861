"""A material's maps follow its colour, each in its own type."""

import numpy as np
import pytest
import wavetile
from PIL import Image
from support import PIPES, ROOMS

pytestmark = pytest.mark.filterwarnings("ignore::wavetile.JobWarning")

RANDOM = np.random.default_rng(1)
COLOR = RANDOM.integers(0, 256, (16, 16, 3), np.uint8)
SOFT = {"n": "soft", "size": (24, 20), "seed": 1}


def looked_up(array, result):
    x, y, _ = np.moveaxis(result.origins, 2, 0)
    return np.asarray(array)[y, x]


@pytest.mark.parametrize(
    "given",
    [
        COLOR[::-1],
        RANDOM.integers(0, 65536, (16, 16, 4), np.uint16),
        RANDOM.integers(0, 9, (16, 16, 2), np.uint16),
        RANDOM.integers(-500, 9000, (16, 16)),
        RANDOM.normal(0, 900, (16, 16, 1)).astype(np.float32),
        RANDOM.normal(0, 1, (16, 16, 3)).astype(np.float16),
        COLOR[..., 0] > 99,
        Image.fromarray(COLOR[..., 1]),
        Image.fromarray(np.float32(COLOR[..., 1]) / 7),
    ],
    ids=lambda given: f"{np.asarray(given).dtype}{np.shape(given)}",
)
def test_a_map_comes_back_in_its_own_numbers(given):
    result = wavetile.generate(COLOR, maps={"other": given}, **SOFT)
    assert np.array_equal(result, looked_up(COLOR, result))
    assert result.maps["other"].dtype == np.asarray(given).dtype
    assert np.array_equal(result.maps["other"], looked_up(given, result))


def test_maps_may_be_files_larger_or_one_for_each_sample(tmp_path):
    Image.fromarray(COLOR[..., 0].repeat(2, 0).repeat(2, 1)).save(tmp_path / "red.tga")
    maps = {"red.png": tmp_path / "red.tga"}
    model = wavetile.Model(COLOR, maps=maps, **SOFT)
    result = model.generate(size=18)
    assert np.array_equal(result.maps["red.png"][::2, ::2], np.asarray(result)[..., 0])
    assert result.encode("red.png").popitem()[1].startswith(b"\x89PNG")
    assert model.generate(maps=None).maps == {}

    numbers = [np.full((16, 16), number) for number in (0, 1)]
    result = wavetile.generate([COLOR, 255 - COLOR], maps={"sample": numbers}, **SOFT)
    assert np.array_equal(result.maps["sample"], result.origins[..., 2])


def test_run_writes_the_maps_of_with(tmp_path):
    Image.fromarray(COLOR).save(color := tmp_path / "color.png")
    output, other = tmp_path / "a.png", tmp_path / "b.tiff"
    wavetile.run(samples=color, with_={color: other}, output=output, **SOFT)
    assert np.array_equal(Image.open(output).convert("RGB"), Image.open(other))


@pytest.mark.parametrize("region", [(4, 5, 6, 7), np.pad(np.ones((7, 6), bool), [(5, 4), (4, 6)])])
def test_only_the_region_is_regrown(region):
    result = wavetile.generate(COLOR, regrow=region, maps={"red": COLOR[..., 0]}, n="soft", seed=1)
    is_changed = (np.asarray(result) != COLOR).any(axis=2)
    assert is_changed.sum() == is_changed[5:12, 4:10].sum() > 0
    assert np.array_equal(result.maps["red"], np.asarray(result)[..., 0])


def test_a_file_of_floats_gives_floats(tmp_path):
    heights = RANDOM.normal(0, 900, (16, 16)).astype(np.float32)
    Image.fromarray(heights).save(tmp_path / "heights.tiff")
    result = wavetile.generate(tmp_path / "heights.tiff", **SOFT)
    assert np.array_equal(result, looked_up(heights, result))
    assert np.array_equal(result.image(), np.asarray(result))


def test_mistakes_are_named():
    with pytest.raises(wavetile.BadInput, match="no map of a material"):
        wavetile.generate(ROOMS, maps={"names": np.array([["a"]])})
    with pytest.raises(wavetile.BadUsage, match="dict"):
        wavetile.generate(ROOMS, maps=[COLOR])
    with pytest.raises(wavetile.BadUsage, match="tile set"):
        _ = wavetile.generate(PIPES, size=4).origins
