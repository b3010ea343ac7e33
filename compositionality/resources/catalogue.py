"""The rows of catalogue.toml, which lists every resource that is downloaded."""

import tomllib
from dataclasses import dataclass, field
from pathlib import Path


@dataclass(frozen=True)
class Resource:
    """What every row of the catalogue says."""

    name: str
    licence: str = field(kw_only=True)
    language: str = field(kw_only=True)


@dataclass(frozen=True)
class NltkCorpus(Resource):
    """One of NLTK's corpora, and the part of it that is kept."""

    pattern: str
    """Matches the path of each file that is kept."""
    files: int
    """How many match. A copy with fewer is incomplete."""


@dataclass(frozen=True)
class HubFile:
    name: str
    """Its name in the model's folder."""
    path: str
    """Its path in the repository."""
    sha256: str


@dataclass(frozen=True)
class HubModel(Resource):
    """A model on Hugging Face's hub."""

    repository: str
    revision: str
    variable: str
    """The environment variable that names another folder for it, or is `off`."""
    files: tuple[HubFile, ...]


@dataclass(frozen=True)
class Package:
    """One build of a conda-forge package of data, which is the same on every platform."""

    path: str
    """Below the channel's address."""
    sha256: str


@dataclass(frozen=True)
class SpacyModel(Resource):
    module: str
    version: str
    url: str
    """The wheel that its makers publish."""
    sha256: str
    package: Package


@dataclass(frozen=True)
class Dump(Resource):
    """A file that its makers renew at the same address, so it has no checksum."""

    url: str
    credit: str


_ROWS = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
_CORPORA = {name: NltkCorpus(name, **row) for name, row in _ROWS["corpora"].items()}
_MODELS = {
    name: HubModel(name, **row | {"files": tuple(HubFile(**file) for file in row["files"])})
    for name, row in _ROWS["models"].items()
}
_PARSERS = {
    name: SpacyModel(name, **row | {"package": Package(**row["package"])})
    for name, row in _ROWS["parsers"].items()
}

CORPORA = tuple(_CORPORA.values())
"""The starter corpus."""
WORDNET = _CORPORA["wordnet"]
NLTK_DATA = Package(**_ROWS["packages"]["nltk_data"])
HUB_MODELS = tuple(_MODELS.values())
ENCODER, USE_ENCODER = _MODELS["encoder"], _MODELS["use encoder"]
PARSER = _PARSERS["parser"]
WIKTIONARY = Dump("wiktionary", **_ROWS["dumps"]["wiktionary"])
