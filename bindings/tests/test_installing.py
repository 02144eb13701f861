"""Every way to install works in a fresh environment outside the checkout."""

import shutil
import sys
import tarfile

import pytest
from building import ROOT, TARGET, run

PROGRAM = """
import numpy, wavetile
board = numpy.asarray(wavetile.generate(numpy.array([[1, 2], [2, 1]]), size=(6, 4), seed=1))
print(board.shape, board.sum())
"""


@pytest.fixture(scope="module")
def git_url(tmp_path_factory):
    """A repository of the files as they are now, committed or not."""
    repository = tmp_path_factory.mktemp("repository")
    for name in run("git", "ls-files", "-z", "-co", "--exclude-standard").split("\0"):
        if (ROOT / name).is_file():
            (repository / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, repository / name)
    git = ["git", "-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    for arguments in (["init"], ["add", "."], ["commit", "-m", "Everything"]):
        run(*git, *arguments, cwd=repository)
    return repository.as_uri()


def pip_install(requirement, folder):
    run(sys.executable, "-m", "venv", "venv", cwd=folder)
    run(folder / "venv/bin/pip", "install", requirement, cwd=folder)
    assert run(folder / "venv/bin/python", "-c", PROGRAM, cwd=folder) == "(4, 6) 36\n"


def test_the_wheel(tmp_path):
    [wheel] = (TARGET / "wheels").glob("wavetile-*-abi3-*.whl")
    pip_install(wheel, tmp_path)


def test_pip_from_git(git_url, tmp_path):
    pip_install(f"git+{git_url}#subdirectory=bindings/python", tmp_path)


def test_a_package_holds_all_that_the_command_needs(tmp_path):
    run("cargo", "package", "--locked", "--allow-dirty", "--no-verify", "--target-dir", tmp_path)
    [package] = (tmp_path / "package").glob("wavetile-*.crate")
    with tarfile.open(package) as archive:
        archive.extractall(tmp_path, filter="data")
    # Clippy has checked the dependencies there, so this costs a fraction of a build.
    run("cargo", "check", "--locked", "--target-dir", ROOT / "target", cwd=tmp_path / package.stem)


def test_cargo_from_git(git_url, tmp_path):
    run("cargo", "install", "--locked", "--git", git_url, cwd=tmp_path)
    (tmp_path / "chess.txt").write_text("ab\nba\n")
    line = "generate chess.txt -n 2 -o - --size 4x2 --pin 0,0=a"
    assert run(tmp_path / "installed/bin/wavetile", *line.split(), cwd=tmp_path) == "abab\nbaba\n"
