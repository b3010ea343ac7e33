"""spaCy's English model: an installed copy, else conda-forge's."""

import importlib.util
import os
from pathlib import Path

from compositionality.errors import ResourceError
from compositionality.resources import conda
from compositionality.resources.cache import Status, locked, save, staged
from compositionality.resources.catalogue import PARSER, SpacyModel
from compositionality.resources.settings import ResourceSettings, settled


def parser_dir(model: SpacyModel = PARSER, settings: ResourceSettings | None = None) -> Path:
    """A folder for `spacy.load`."""
    settings = settled(settings)
    if folder := _ready(model, settings):
        return folder
    folder = settings.cache / _folder_name(model)
    with locked(folder):
        if not _ready(model, settings):
            try:
                with staged(folder) as stage, conda.unpack(model.package, settings) as members:
                    for path, content in members:
                        if name := path.partition(f"/{folder.name}/")[2]:
                            save(content, stage, name)
            except ResourceError as error:
                raise ResourceError(
                    f"The parser cannot be had. {_remedy(model)}\n  {error}"
                ) from error
    return folder


def parser_status(model: SpacyModel = PARSER, settings: ResourceSettings | None = None) -> Status:
    folder = _ready(model, settled(settings))
    detail = str(folder or f"Fetched by `compositionality index --parse`. {_remedy(model)}")
    return Status(model.name, folder is not None, detail)


def _remedy(model: SpacyModel) -> str:
    return f"`python -m spacy download {model.module}` installs it from another source."


def _folder_name(model: SpacyModel) -> str:
    return f"{model.module}-{model.version}"


def _ready(model: SpacyModel, settings: ResourceSettings) -> Path | None:
    folders = [settings.cache / _folder_name(model)]
    installed = importlib.util.find_spec(model.module)
    if installed and installed.origin:
        folders.insert(0, Path(installed.origin).with_name(_folder_name(model)))
    return next((folder for folder in folders if os.path.isfile(folder / "config.cfg")), None)
