"""Packages the sources of the folder above, so that there is no second copy of them."""

from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

PACKAGES = ("app", "compositionality", "indexer")


class Sources(BuildHookInterface[Any]):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        here = Path(self.root)
        # An unpacked sdist holds them itself.
        root = here if (here / "PKG-INFO").exists() else here.parent
        build_data["force_include"] |= {str(root / name): name for name in PACKAGES}
        beside = "extra_metadata" if self.target_name == "wheel" else "force_include"
        build_data[beside][str(root / "LICENSE")] = "LICENSE"
