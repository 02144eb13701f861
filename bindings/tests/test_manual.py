"""Runs the blocks of the manual that `tests/docs` leaves to this folder."""

import re
import sys

import pytest
from building import ROOT, run

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.DOTALL | re.MULTILINE)


def builds(page):
    return [block for block in blocks(page, "sh") if block.split()[0] in ("cargo", "pip")]


@pytest.mark.parametrize("page", list(filter(builds, PAGES)), ids=lambda page: page.name)
def test_build_commands(page, clone):
    # `.ci/run` has run the tests.
    script = re.sub(r"^cargo test\b.*", "", "".join(builds(page)), flags=re.MULTILINE)
    run("sh", "-ec", script, cwd=clone)


@pytest.mark.parametrize(
    "page", [page for page in PAGES if blocks(page, "python")], ids=lambda page: page.name
)
def test_python_examples(page, clone):
    run(sys.executable, "-c", "\n".join(blocks(page, "python")), cwd=clone)
