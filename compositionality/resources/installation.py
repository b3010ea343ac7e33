"""Which of the two distributions is installed. They hold the same files, and other libraries."""

FULL, LIGHT = "compositionality", "compositionality-light"


def installed() -> set[str]:
    """Those of the two that this environment has."""
    # Slow to import, and the commands that must start fast do not ask.
    from importlib.metadata import distributions

    return {name for name in (FULL, LIGHT) if any(distributions(name=name))}


def is_light() -> bool:
    return installed() == {LIGHT}


def lacking(what: str) -> str:
    """Says that the light distribution cannot do this, and what to install."""
    return (
        f"{what} needs the full distribution, and this is {LIGHT}.\n"
        f"  Run `pip uninstall {LIGHT}`, and then `pip install .` in a clone of the repository, "
        "or `pip install git+ADDRESS` with its address."
    )
