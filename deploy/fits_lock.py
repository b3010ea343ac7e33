"""Fails, and says what to install, unless the lock has wheels for this Python and this machine.

The Makefile runs it with each Python that it finds, so it keeps to the syntax of old ones.
"""

import platform
import sys

OLDEST, NEWEST = 11, 13
# These are set by the locked onnxruntime.
GLIBC, MACOS = (2, 28), (14,)

OTHER_PYTHON = (
    "The locked libraries need CPython 3.11 to 3.13. Install Python 3.13, 3.12 or 3.11, or name "
    "one: make PYTHON=/path/to/python"
)
OTHER_MACHINE = (
    "The locked libraries need Linux with glibc 2.28 or later on x86-64 or ARM, or macOS 14 or "
    "later with a Python for Apple silicon. Here, use the container (docker compose up), or let "
    "pip look for older libraries: pip install ."
)


def objection(python, system, machine, release):
    """Why the lock does not fit, or None. `release` is the version of glibc or of macOS."""
    version = tuple(int(part) for part in release.split(".") if part.isdigit())
    linux = system == "Linux" and machine in ("x86_64", "aarch64") and version >= GLIBC
    mac = system == "Darwin" and machine == "arm64" and version >= MACOS
    if python[0] != "CPython" or not (3, OLDEST) <= python[1:] <= (3, NEWEST):
        return OTHER_PYTHON
    return None if linux or mac else OTHER_MACHINE


if __name__ == "__main__":
    library, glibc = platform.libc_ver()
    sys.exit(
        objection(
            (platform.python_implementation(), sys.version_info[0], sys.version_info[1]),
            platform.system(),
            platform.machine(),
            glibc if library == "glibc" else platform.mac_ver()[0],
        )
    )
