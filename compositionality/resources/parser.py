"""spaCy's English model: an installed copy, else conda-forge's, else its makers' wheel."""

import importlib.util
import os
import zipfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path, PurePosixPath

from compositionality.errors import ResourceError
from compositionality.resources import conda, seals
from compositionality.resources.cache import Status, cache_dir, locked, save, staged
from compositionality.resources.catalogue import PARSER, SpacyModel
from compositionality.resources.transfer import download


def parser_dir(model: SpacyModel = PARSER) -> Path:
    """A folder for `spacy.load`."""
    if folder := _ready(model):
        return folder
    folder = cache_dir() / _folder_name(model)
    with locked(folder):
        if _ready(model):
            return folder
        faults = []
        for source in (conda.unpack(model.package), _wheel(model)):
            try:
                with staged(folder) as stage, source as members:
                    for path, content in members:
                        if name := path.partition(f"/{folder.name}/")[2]:
                            save(content, stage, name)
                    seals.seal(stage)
                return folder
            except ResourceError as error:
                faults.append(f"\n  {error}")
    raise ResourceError(f"The parser cannot be had. {_remedy(model)}{''.join(faults)}")


@contextmanager
def _wheel(model: SpacyModel) -> Iterator[conda.Members]:
    target = cache_dir() / "downloads" / PurePosixPath(model.url).name
    download(model.url, target, sha256=model.sha256)
    with zipfile.ZipFile(target) as wheel:
        files = (file for file in wheel.infolist() if not file.is_dir())
        with closing((file.filename, wheel.open(file)) for file in files) as members:
            yield members
    target.unlink()


def parser_status(model: SpacyModel = PARSER) -> Status:
    folder = _ready(model)
    detail = str(folder or f"Fetched by `compositionality index --parse`. {_remedy(model)}")
    return Status(model.name, folder is not None, detail)


def _remedy(model: SpacyModel) -> str:
    return f"Without a network, install spaCy's {model.module} {model.version} with pip."


def _folder_name(model: SpacyModel) -> str:
    return f"{model.module}-{model.version}"


def _ready(model: SpacyModel) -> Path | None:
    folders = [cache_dir() / _folder_name(model)]
    installed = importlib.util.find_spec(model.module)
    if installed and installed.origin:
        folders.insert(0, Path(installed.origin).with_name(_folder_name(model)))
    found = (folder for folder in folders if os.path.isfile(folder / "config.cfg"))
    return next((folder for folder in found if seals.check(folder) != "broken"), None)
