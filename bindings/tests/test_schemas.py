"""An independent validator agrees with the parsers."""

import json

import jsonschema
import pytest
import tomllib
from building import BUILT, ROOT, run
from test_parity import JOBS


def validator(name):
    schema = json.loads(run(BUILT / "wavetile", "schema", name))
    jsonschema.Draft7Validator.check_schema(schema)
    return jsonschema.Draft7Validator(schema)


def test_jobs():
    for job in JOBS.values():
        validator("job").validate(job)
    assert not any(map(validator("job").is_valid, [{"sise": 3}, {"classic": 1}, {"seed": [1]}]))


@pytest.mark.parametrize("folder", ["samples/tilesets", "tests/released/sets"])
def test_tile_sets(folder):
    files = [tomllib.loads(path.read_text()) for path in (ROOT / folder).rglob("*.toml")]
    files += [json.loads(path.read_text()) for path in (ROOT / folder).rglob("*.json")]
    sets = [file for file in files if isinstance(file.get("tiles"), list)]
    assert len(sets) >= 3
    for tile_set in sets:
        validator("tile-set").validate(tile_set)
    assert not validator("tile-set").is_valid({"tiles": [{"id": "a", "wieght": 2}]})
