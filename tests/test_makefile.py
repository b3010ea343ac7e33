"""The Makefile takes a Python that the lock supports, or says which to install."""

import runpy
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from packaging.specifiers import SpecifierSet

ROOT = Path(__file__).parents[1]
FITS = runpy.run_path(str(ROOT / "deploy" / "fits_lock.py"))
# Runs the real check as a given version on Linux, and records who was asked to make the venv.
PRETENDER = """#!{python} -S
import platform, sys
if sys.argv[1] == "-m":
    print("venv by", sys.argv[0].rpartition("/")[2])
    sys.exit()
sys.version_info, sys.argv = (3, {minor}), sys.argv[1:]
platform.system, platform.machine = lambda: "Linux", lambda: "x86_64"
platform.libc_ver = lambda: ("glibc", "2.36")
exec(open(sys.argv[0]).read())
"""


@pytest.mark.parametrize(
    ("system", "machine", "release", "fits"),
    [
        ("Linux", "x86_64", "2.28", True),
        ("Linux", "aarch64", "2.41", True),
        ("Linux", "x86_64", "2.17", False),
        ("Linux", "x86_64", "", False),
        ("Linux", "armv7l", "2.36", False),
        ("Darwin", "arm64", "14.0", True),
        ("Darwin", "arm64", "13.6.1", False),
        ("Darwin", "x86_64", "15.1", False),
    ],
)
def test_a_machine_without_wheels_is_told_so(system, machine, release, fits):
    objection = FITS["objection"](("CPython", 3, 12), system, machine, release)
    assert objection == (None if fits else FITS["OTHER_MACHINE"])


@pytest.mark.parametrize("minor", range(9, 17))
def test_pip_and_make_accept_the_pythons_that_the_classifiers_name(minor):
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    is_named = f"Programming Language :: Python :: 3.{minor}" in project["classifiers"]
    assert (f"3.{minor}.1" in SpecifierSet(project["requires-python"])) == is_named
    assert (FITS["objection"](("CPython", 3, minor), "Darwin", "arm64", "15") is None) == is_named


@pytest.mark.parametrize(
    ("installed", "outcome"),
    [
        ({"python3": 11, "python3.13": 13}, "venv by python3\n"),
        ({"python3": 14, "python3.12": 12}, "venv by python3.12\n"),
        ({"python3": 15, "python3.14": 14}, "Install Python 3.13"),
        ({"python3": 15}, "Install Python 3.13"),
        ({"python3": 10}, "Install Python 3.13"),
        ({}, "Install Python 3.13"),
    ],
)
def test_make_chooses_a_python(tmp_path, installed, outcome):
    shutil.copy(ROOT / "Makefile", tmp_path)
    shutil.copytree(ROOT / "deploy", tmp_path / "deploy")
    for name, minor in installed.items():
        (tmp_path / name).write_text(PRETENDER.format(python=sys.executable, minor=minor))
        (tmp_path / name).chmod(0o755)
    made = subprocess.run(
        [shutil.which("make"), ".venv/bin/pip"],
        cwd=tmp_path,
        env={"PATH": str(tmp_path)},
        capture_output=True,
        text=True,
    )
    assert outcome in made.stdout + made.stderr
    assert (made.returncode == 0) == outcome.startswith("venv")
