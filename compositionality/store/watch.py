"""Notices a file that is written over while its index is open."""

import os
import threading
from pathlib import Path

from compositionality.store.manifest import Manifest, fault_of


class Watch:
    """A mapped file that is changed in place changes the answers. One that is removed, or replaced
    by a rename, does not: the process keeps the old one."""

    def __init__(self, generation: Path, manifest: Manifest) -> None:
        self._generation, self._files = generation, manifest.files
        self._seen = {name: (generation / name).stat() for name in manifest.files}
        self._faults: dict[str, str] = {}
        self._lock = threading.Lock()

    def damage(self) -> str | None:
        with self._lock:
            for name in self._files:
                self._look_at(name)
            return next(iter(self._faults.values()), None)

    def _look_at(self, name: str) -> None:
        path, before = self._generation / name, self._seen[name]
        try:
            now = path.stat()
            # `cp -a` puts the time of modification back, but cannot set that of the last change.
            if not os.path.samestat(now, before) or _stamp(now) == _stamp(before):
                return
            fault = fault_of(path, self._files[name], whole=True)
        except OSError:
            return
        self._seen[name] = now
        if fault:
            self._faults[name] = f"{name} {fault}"
        else:
            self._faults.pop(name, None)


def _stamp(status: os.stat_result) -> tuple[int, int, int]:
    return status.st_size, status.st_mtime_ns, status.st_ctime_ns
