"""Where resources are kept and fetched from: the one place that reads those variables."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

import platformdirs

from compositionality.resources.catalogue import HUB_MODELS

OFF = "off"


@dataclass(frozen=True)
class ResourceSettings:
    """A function of this package that is given none takes `from_environment()`."""

    cache: Path
    nltk_index: str | None = None
    """The address of a mirror of NLTK's `index.xml`, or `off`."""
    conda_channel: str | None = None
    """The address of a mirror of conda-forge."""
    contact: str = ""
    """An e-mail address or URL for the `User-Agent`."""
    model_folders: Mapping[str, str] = field(default_factory=dict)
    """By a model's name, a folder that holds it, or `off`."""

    @classmethod
    def from_environment(cls, variables: Mapping[str, str] = os.environ) -> Self:
        """From the COMPOSITIONALITY_* variables. An empty one counts as unset.

        >>> ResourceSettings.from_environment({"COMPOSITIONALITY_ENCODER": "off"}).model_folders
        {'encoder': 'off'}
        """
        chosen = variables.get("COMPOSITIONALITY_CACHE")
        cache = chosen or platformdirs.user_cache_path("compositionality", appauthor=False)
        return cls(
            Path(cache).expanduser().resolve(),
            variables.get("COMPOSITIONALITY_NLTK_INDEX") or None,
            variables.get("COMPOSITIONALITY_CONDA_CHANNEL") or None,
            variables.get("COMPOSITIONALITY_CONTACT", "").strip(),
            {m.name: variables[m.variable] for m in HUB_MODELS if variables.get(m.variable)},
        )


def settled(settings: ResourceSettings | None) -> ResourceSettings:
    return settings or ResourceSettings.from_environment()
