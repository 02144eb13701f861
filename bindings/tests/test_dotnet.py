"""The C# wrapper on .NET 8, under a host that loads it from a stream as Godot does."""

import re
import shutil

import pytest
from building import BUILT, DRIVERS, ROOT, C, attempt, run

PROJECT = """<Project Sdk="Microsoft.NET.Sdk">
  <PropertyGroup>
    <TargetFramework>net8.0</TargetFramework>
    <OutputType>Exe</OutputType>
    <UseAppHost>false</UseAppHost>
    <TreatWarningsAsErrors>true</TreatWarningsAsErrors>
  </PropertyGroup>
  {items}
</Project>
"""
DOTNET = [
    *("env", "-u", "LD_LIBRARY_PATH"),
    *("DOTNET_CLI_TELEMETRY_OPTOUT=1", "DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE=1"),
    *("DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1", "dotnet"),
]
NO_PACKAGES = "<configuration><packageSources><clear /></packageSources></configuration>"


def build(folder, files, items=""):
    for file in files:
        shutil.copy(file, folder)
    (folder / "program.csproj").write_text(PROJECT.format(items=items))
    (folder / "nuget.config").write_text(NO_PACKAGES)
    run(*DOTNET, "build", "--disable-build-servers", "--output", "built", cwd=folder)
    return folder / "built/program.dll"


@pytest.fixture(scope="module")
def host(tmp_path_factory):
    program = build(tmp_path_factory.mktemp("host"), [DRIVERS / "StreamHost.cs"])
    return [*DOTNET, program]


@pytest.fixture(scope="module")
def game(tmp_path_factory):
    """Set up as the manual says."""
    [items] = re.findall(r"```xml\n(.*?)```", (ROOT / "docs/c.md").read_text(), re.DOTALL)
    files = [C / "csharp/Wavetile.cs", DRIVERS / "Contract.cs", BUILT / "libwavetile.so"]
    return build(tmp_path_factory.mktemp("game"), files, items)


def test_a_streamed_game_finds_the_library_and_can_be_unloaded(host, game):
    assert run(*host, game) == "unloaded\n"


def test_a_streamed_game_without_the_library_names_it(host, game, tmp_path):
    ended = attempt(*host, shutil.copy(game, tmp_path))
    assert "DllNotFoundException" in ended.stderr and "'wavetile'" in ended.stderr


def test_a_plain_program_finds_the_library(game):
    run(*DOTNET, game)
