"""What goes in, and what comes out."""

import io

import numpy as np
import pytest
import wavetile
from PIL import Image
from support import PIPES, PONDS, ROOMS, SAMPLES

pytestmark = pytest.mark.filterwarnings("ignore::wavetile.JobWarning")


def made(sample, **options):
    return np.asarray(wavetile.generate(sample, **{"size": (20, 12), "seed": 1} | options))


def test_a_picture_gives_the_same_in_every_form():
    expected, image = made(ROOMS), Image.open(ROOMS).convert("RGB")
    assert (expected.shape, expected.dtype) == ((12, 20, 3), np.uint8)
    pixels = np.asarray(image)
    for sample in (str(ROOMS), [ROOMS], image, pixels, np.asfortranarray(pixels).astype(int)):
        assert np.array_equal(made(sample), expected)
    assert np.allclose(made(pixels / 255), expected / 255)
    with_alpha = made(np.asarray(image.convert("RGBA")))
    assert np.array_equal(with_alpha[..., :3], expected) and (with_alpha[..., 3] == 255).all()


@pytest.mark.parametrize(
    "sample",
    [PONDS, PONDS > 0, PONDS - 3, np.where(PONDS, "≈", " "), np.where(PONDS, "07", "grass")],
)
def test_a_map_keeps_its_values_and_type(sample):
    cells = made(sample, n=2)
    assert (cells.shape, cells.dtype) == ((12, 20), sample.dtype)
    assert set(cells.ravel()) == set(sample.ravel())


def test_files_give_numbers_characters_and_names():
    assert made(SAMPLES / "maps/meadow.csv").dtype.kind == "i"
    assert "#" in made(SAMPLES / "maps/dungeon.txt")
    assert "wall" in made(PIPES)
    assert made(SAMPLES / "tilesets/terrain/terrain.json", size=(8, 6)).shape[1:] == (6, 8)


def test_several_samples_and_a_tile_set_as_a_dict():
    assert set(made([PONDS, PONDS * 2], n=2, size=40).ravel()) == {0, 7, 14}
    sockets = dict.fromkeys("NESW", "land")
    assert (made({"tiles": [{"id": "grass", "sockets": sockets}]}) == "grass").all()


def test_guides_may_be_arrays():
    template = np.ma.masked_all((12, 20), int)
    template[4:6, 8:10] = 7
    assert (made(PONDS, n=2, template=template)[4:6, 8:10] == 7).all()

    inside = np.zeros((12, 20), bool)
    inside[:, 5:] = True
    assert np.array_equal(made(PONDS, n=2, mask=inside) != -1, inside)
    assert np.array_equal(made(ROOMS, mask=inside)[..., 3] == 255, inside)


def test_options_are_spelled_as_python_would():
    steering = {"pin": {(np.int64(3), 4): np.int16(7)}, "count": {7: range(8, 13)}}
    cells = made(PONDS, pattern_size=2, periodic_input=True, size=np.array([9, 7]), **steering)
    assert cells.shape == (7, 9) and cells[4, 3] == 7 and 8 <= (cells == 7).sum() <= 12
    spelled = {"pin": "3,4=7", "count": ["7=8..12"], "size": "9x7", "periodic-input": "xy"}
    assert np.array_equal(made(PONDS, n="2", **spelled), cells)


@pytest.mark.parametrize(
    "sample", [np.zeros((0, 4), int), np.arange(4), np.ones((4, 4)), np.full((4, 4, 3), 256)]
)
def test_an_array_that_is_no_sample_is_refused(sample):
    with pytest.raises(wavetile.BadInput, match=r"shape|channels"):
        made(sample)


def test_a_notebook_shows_a_picture_or_the_text():
    result = wavetile.generate(ROOMS, size=16, seed=1)
    shown = Image.open(io.BytesIO(result._repr_png_()))
    assert shown.size == (512, 512)
    assert shown.resize((16, 16), Image.Resampling.NEAREST).tobytes() == result.image().tobytes()
    text = wavetile.generate(np.array([list("ab"), list("ba")]), n=2, size=(3, 2), pin="0,0=a")
    assert text._repr_png_() is None and text._repr_mimebundle_() == {"text/plain": "aba\nbab"}


@pytest.mark.parametrize("dtype", ["i1", "u1", ">i2", "u2", "i4", "u4", "i8", "u8"])
def test_whole_numbers_of_every_type_come_back(dtype):
    low, high = np.iinfo(dtype).min, np.iinfo(dtype).max
    cells = made(np.array([low, high], dtype)[PONDS // 7], n=2)
    assert cells.dtype == dtype and set(cells.ravel().tolist()) == {low, high}


def test_objects_come_back():
    cells = made(np.array([np.int8(5), "pond"], object)[PONDS // 7], n=2)
    assert set(cells.ravel()) == {5, "pond"}


@pytest.mark.parametrize("dtype", ["f4", "c8", "S1", "M8[s]", "m8[s]", "i2,i2"])
def test_other_types_are_refused(dtype):
    with pytest.raises(wavetile.BadInput, match="no map or picture"):
        made(PONDS.astype(dtype))


def test_other_objects_are_refused():
    with pytest.raises(wavetile.BadInput, match=r"cell cannot be 0\.5"):
        made((PONDS + 0.5).astype(object))


def layered(tiles, columns, dtype=int):
    return np.array(tiles, dtype)[np.indices((4, 5, columns)).sum(axis=0) % len(tiles)]


@pytest.mark.parametrize("columns", [3, 4])
@pytest.mark.parametrize("tiles", [[0, 1], [-1, 200], [3, 17]])
def test_a_narrow_layered_map_is_no_picture(tiles, columns):
    sample = layered(tiles, columns)
    for given in (sample, sample.tolist()):
        cells = made(given, n=2, size=(7, 6, 5))
        assert cells.shape == (5, 6, 7) and set(cells.ravel()) == set(tiles)


@pytest.mark.parametrize(
    "sample", [layered([0, 1], 3, "u1"), layered([40, 90], 4), layered([7, 900], 3)]
)
def test_an_array_that_may_be_either_is_refused_until_told(sample):
    with pytest.raises(wavetile.BadInput, match="channels or a layered map"):
        made(sample)
    cells = made(sample, n=2, size=(4, 6, 5), input_format="json")
    assert (cells.shape, cells.dtype) == ((5, 6, 4), sample.dtype)
    assert set(cells.ravel()) == set(sample.ravel())


def test_a_narrow_guide_is_of_the_samples_kind():
    sample, template = layered([0, 255], 6, "u1"), np.ma.masked_all((4, 5, 3), "u1")
    template[0, 0, 0] = 255
    cells = made(sample, n=2, size=None, template=template)
    assert cells.shape == (4, 5, 3) and cells[0, 0, 0] == 255
    assert wavetile.check(cells, sample, n=2)["status"] == "ok"


def test_the_hidden_cells_of_a_mask_are_outside():
    inside = np.ma.array(np.ones((12, 20), bool))
    inside[0], inside[1] = False, np.ma.masked
    assert np.array_equal(made(PONDS, n=2, mask=inside) != -1, inside.filled(False))
