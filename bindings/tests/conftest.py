"""Expects the builds of `.ci/bindings` in CARGO_TARGET_DIR."""

import os

import pytest
from building import ROOT, TARGET


@pytest.fixture
def clone(tmp_path):
    """Stands for a clone in which commands may leave files."""
    for entry in ROOT.iterdir():
        if entry.name not in ("target", ".git"):
            (tmp_path / entry.name).symlink_to(entry)
    (tmp_path / "target").symlink_to(TARGET)
    return tmp_path


@pytest.fixture(autouse=True)
def private_installs(tmp_path, monkeypatch):
    monkeypatch.setenv("CARGO_INSTALL_ROOT", os.fspath(tmp_path / "installed"))
