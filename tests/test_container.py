"""The container's files and commands. These tests need no Docker engine, and build no image."""

import importlib.metadata
import json
import os
import re
import shutil
import subprocess
import sys
import threading
import tomllib
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import pytest
import yaml
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from app.cli.serve import serve
from compositionality.store import read_info

ROOT = Path(__file__).parent.parent
DOCKERFILE = (ROOT / "Dockerfile").read_text()
SERVICES = yaml.safe_load((ROOT / "docker-compose.yml").read_text())["services"]
PYPROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())
PROJECT = PYPROJECT["project"]
PACKAGES = ("app", "compositionality", "indexer")


def pins(lock):
    requirements = map(Requirement, (ROOT / lock).read_text().splitlines())
    return {pin.name: str(pin.specifier).removeprefix("==") for pin in requirements}


def test_the_locks_satisfy_the_project_and_agree():
    runtime, development = pins("requirements.lock"), pins("requirements-dev.lock")
    extras = [text for extra in PROJECT["optional-dependencies"].values() for text in extra]
    for texts, lock in ((PROJECT["dependencies"], runtime), (extras, development)):
        for needed in map(Requirement, texts):
            if needed.name != PROJECT["name"]:
                assert lock[canonicalize_name(needed.name)] in needed.specifier, "run `make lock`"
    assert runtime.items() <= development.items()
    assert "torch" not in development


def test_every_library_that_the_package_imports_is_declared():
    texts = PROJECT["dependencies"] + PROJECT["optional-dependencies"]["cluster"]
    # `distributed` is named as an extra of Dask.
    declared = {
        canonicalize_name(name) for r in map(Requirement, texts) for name in (r.name, *r.extras)
    }
    paths = [path for top in PACKAGES for path in (ROOT / top).rglob("*.py")]
    sources = "".join(path.read_text("utf-8") for path in paths)
    imported = re.findall(
        r"^ *(?:import|from) (\w+)[\w.]*(?: import | as |$)", sources, re.MULTILINE
    )
    owners = importlib.metadata.packages_distributions()
    libraries = set(imported) & set(owners) - set(PACKAGES)
    assert {"numpy", "yaml"} <= libraries
    assert not {
        name for name in libraries if declared.isdisjoint(map(canonicalize_name, owners[name]))
    }


def test_every_data_file_is_packaged():
    patterns = PYPROJECT["tool"]["setuptools"]["package-data"]
    files = {path for top in PACKAGES for path in (ROOT / top).rglob("[!.]*") if path.is_file()}
    files -= {path for pattern in patterns["app"] for path in (ROOT / "app").glob(pattern)}
    data = {path for path in files if path.suffix != ".py" and "__pycache__" not in path.parts}
    assert data
    assert not {path for path in data if not any(map(path.match, patterns["*"]))}


def test_the_image_gets_all_that_the_package_needs_and_no_corpus():
    lines = (ROOT / ".dockerignore").read_text().splitlines()
    admitted = {line[1:] for line in lines if line.startswith("!")}
    copied = re.findall(r"^COPY ([\w.]{2,})", DOCKERFILE, re.MULTILINE)
    needed = {"app", "compositionality", "indexer", "pyproject.toml", PROJECT["readme"]}
    assert "*" in lines
    assert admitted == {*needed, *PROJECT["license-files"], *copied}
    assert re.findall(r"^USER (\d+)", DOCKERFILE, re.MULTILINE) == ["10001"]


def test_replicas_wait_for_one_index_and_cannot_write_to_it():
    index, api = SERVICES["index"], SERVICES["api"]
    assert api["depends_on"]["index"]["condition"] == "service_completed_successfully"
    assert "index:/data" in index["volumes"]
    assert "index:/data:ro" in api["volumes"]
    for service in (index, api):
        assert service["environment"]["COMPOSITIONALITY_INDEX"] == "/data/index"
    assert "ports" not in api


def test_added_dictionaries_have_a_volume_apart_from_the_cache():
    assert "XDG_DATA_HOME=/user-data" in DOCKERFILE
    for name in ("index", "api"):
        assert "user-data:/user-data" in SERVICES[name]["volumes"]


def test_compose_passes_on_the_settings_of_downloads_and_waits_for_requests():
    sources = [
        path for name in ("compositionality", "indexer") for path in (ROOT / name).rglob("*.py")
    ]
    read = {
        name
        for path in sources
        for name in re.findall(r"COMPOSITIONALITY_\w+", path.read_text("utf-8"))
    }
    wanted = (read - {"COMPOSITIONALITY_CACHE"}) | {"HTTPS_PROXY", "https_proxy", "NO_PROXY"}
    for name in ("index", "api"):
        assert wanted <= SERVICES[name]["environment"].keys()
        assert "${MODELS:-no-models}:/models:ro" in SERVICES[name]["volumes"]
    (timeout,) = (option.default for option in serve.params if option.name == "shutdown_timeout")
    for name in ("api", "proxy"):
        assert int(SERVICES[name]["stop_grace_period"].removesuffix("s")) > timeout


def test_a_checkout_on_windows_keeps_the_scripts_line_ends(tmp_path):
    for name in (".gitattributes", "deploy/index-once.sh"):
        shutil.copy(ROOT / name, tmp_path)
    git = ("git", "-C", tmp_path, "-c", "core.autocrlf=true")
    for words in (["init"], ["add", "."], ["checkout-index", "--all", "--prefix=out/"]):
        subprocess.run([*git, *words], check=True, capture_output=True)
    assert b"\r" not in (tmp_path / "out" / "index-once.sh").read_bytes()


@pytest.mark.parametrize(("status", "healthy"), [(200, True), (503, False)])
def test_the_health_check_follows_the_health_route(status, healthy):
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response_only(status if self.path == "/health" else 404)
            self.end_headers()

    _, *arguments = json.loads(re.search(r"^ +CMD (.*)", DOCKERFILE, re.MULTILINE)[1])
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.handle_request, daemon=True).start()
        environment = os.environ | {"COMPOSITIONALITY_PORT": str(server.server_port)}
        check = subprocess.run([sys.executable, *arguments], env=environment, capture_output=True)
    assert (check.returncode == 0, check.stderr) == (healthy, b"")


def test_the_index_is_built_once_and_again_on_request_or_when_the_options_change(tmp_path):
    # A table, which only the host's name for it tells from a text.
    mount, index = tmp_path / "my corpus", tmp_path / "index"
    mount.write_text("1\tThe red tape held the red car up.\n2\tThe red tape held the red car up.\n")

    def start(*arguments, options=""):
        script = ROOT / "deploy" / Path(SERVICES["index"]["entrypoint"][1]).name
        environment = os.environ | {
            "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
            "COMPOSITIONALITY_INDEX": str(index),
            "COMPOSITIONALITY_ENCODER": "off",
            "COMPOSITIONALITY_USE_ENCODER": "off",
            "CORPUS": "/on/the host/texts.tsv",
            "INDEX_OPTIONS": f"--workers 1 {options}",
        }
        subprocess.run(["sh", script, mount, *arguments], env=environment, check=True)
        return read_info(index).documents

    assert start(options="--keep-duplicates") == 2
    mount.write_text(mount.read_text() + "3\tAnother text.\n4\tOnly a new build reads it.\n")
    assert start(options="--keep-duplicates") == 2
    assert start("--again", options="--keep-duplicates") == 4
    assert start() == 3
    mount.write_text("1\tAnother corpus altogether.\n2\tIt has none of the old texts.\n")
    with pytest.raises(subprocess.CalledProcessError):
        start("--again")
    assert read_info(index).documents == 3
    assert start("--replace") == 2
