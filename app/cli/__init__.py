"""The `compositionality` command."""

import atexit
import contextlib
import difflib
import gc
import importlib
import io
import os
import signal
import sys
from typing import NoReturn

import click

from app.cli.terminal import spelled_out
from app.exports import harmless
from compositionality import __version__
from compositionality.errors import CompositionalityError, ResourceError, SettingError
from compositionality.formats.decoding import from_system
from compositionality.resources import cache_dir, installation

COMMANDS = {
    "index": "Build an index from a corpus.",
    "info": "Describe an index.",
    "score": "Score phrases, from idiomatic to literal.",
    "concordance": "List every use of a phrase or a word.",
    "discover": "Rank the corpus's own idioms or terms.",
    "annotate": "Mark the idioms of a text.",
    "judge": "Tell how literal one use of a phrase is.",
    "check": "Find the idioms in a project's documents and translation files.",
    "lsp": "Run the language server, which checks as you type in an editor.",
    "dictionary": "List, add, remove and export dictionaries.",
    "evaluate": "Measure agreement with your ratings of phrases or labels of uses.",
    "serve": "Run the HTTP service and its page.",
    "methods": "List the metrics.",
    "download": "Fetch WordNet, the models and the starter corpus ahead of use.",
    "doctor": "Check Java, the resources and the index.",
}
"""Each is the function of that name in the module of that name."""
TEXT_COMMANDS = ("annotate", "judge", "check", "lsp", "dictionary", "download", "doctor")
"""Those that the light distribution has."""

FAILED, WRONG_USAGE, INTERRUPTED = 1, 2, 130


class _Commands(click.Group):
    """Imports only the command that runs, so that none waits for another's libraries."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        # Completion asks for every command.
        if cmd_name not in TEXT_COMMANDS and installation.is_light():
            if ctx.resilient_parsing:
                return None
            raise ResourceError(installation.lacking(f"`{cmd_name}`"))
        _keep_to_our_folders()
        # Imports leave no garbage, and seeking it among their objects takes a tenth of a short run.
        gc.disable()
        command: click.Command = getattr(importlib.import_module(f"app.cli.{cmd_name}"), cmd_name)
        gc.freeze()
        gc.enable()
        command.epilog = command.epilog or (
            "Every setting is also a variable, which its flag overrides: --max-words is "
            "COMPOSITIONALITY_MAX_WORDS."
        )
        return command

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        if args[0] not in COMMANDS and (near := difflib.get_close_matches(args[0], COMMANDS, 1)):
            ctx.fail(f"No such command {args[0]!r}. Did you mean {near[0]!r}?")
        return super().resolve_command(ctx, args)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        with formatter.section("Commands"):
            formatter.write_dl(list(COMMANDS.items()))
        if installation.is_light():
            names = ", ".join(name for name in COMMANDS if name in TEXT_COMMANDS)
            formatter.write_paragraph()
            formatter.write_text(f"This is the light distribution, which runs only {names}.")


@click.group(
    cls=_Commands,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    epilog=(
        "Results go to stdout, logs to stderr. Exit status: 0 done, 1 failed, 2 wrong usage or a "
        "resource that cannot be had."
    ),
)
@click.version_option(__version__, prog_name="compositionality")
def _root() -> None:
    """Tell how literal an English phrase is, and find the idioms of a text or a corpus.

    \b
      compositionality score "red tape" "red car"
      compositionality check README.md docs/
      compositionality index my-corpus/ --index my-index
      compositionality serve --index my-index

    `check`, `annotate` and `judge` need no index. Where the others are given none, they use the
    starter index, which is built on first use.
    """


def main() -> NoReturn:
    """Runs a command, and turns every failure into a message and an exit status."""
    # Collecting garbage at exit would be a tenth of a short command's time.
    atexit.register(gc.freeze)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        sys.exit(_root.main(prog_name="compositionality", standalone_mode=False))
    except click.ClickException as error:
        usage = io.StringIO()
        error.show(usage)
        _fail(usage.getvalue().rstrip(), error.exit_code)
    except (click.Abort, KeyboardInterrupt):
        # A second Ctrl-C ends the wait for threads at once.
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        _fail("Interrupted.", INTERRUPTED)
    except Exception as error:
        if os.environ.get("COMPOSITIONALITY_DEBUG"):
            raise
        if isinstance(error, ModuleNotFoundError) and installation.is_light():
            error = ResourceError(installation.lacking(f"An index, or any use of {error.name},"))
        # To whatever runs `check`, the status 1 means that there are findings.
        is_two = isinstance(error, SettingError | ResourceError) or sys.argv[1:2] == ["check"]
        _fail(f"Error: {_cause(error)}", WRONG_USAGE if is_two else FAILED)


def _keep_to_our_folders() -> None:
    """Libraries that would make folders of their own in the user's home get ours."""
    os.environ.setdefault("MPLCONFIGDIR", str(cache_dir() / "matplotlib"))
    # numba keeps its code beside our sources, if it can write there.
    if not os.access(os.path.dirname(__file__), os.W_OK):
        os.environ.setdefault("NUMBA_CACHE_DIR", str(cache_dir() / "kernels"))


def _cause(error: Exception) -> str:
    match error:
        case CompositionalityError():
            # Our own further lines are indented. Any other line end is a part of some name.
            return "\n  ".join(map(spelled_out, str(error).split("\n  ")))
        case OSError(strerror=str(reason)):
            return spelled_out(f"{error.filename}: {reason}." if error.filename else f"{reason}.")
        case MemoryError():
            return "Out of memory. Use fewer --workers, or a smaller input."
    return (
        f"{type(error).__name__}: {error}\nThis is a fault of the program. `compositionality "
        "doctor` checks the installation, and COMPOSITIONALITY_DEBUG=1 shows where it happened."
    )


def _fail(message: str, status: int) -> NoReturn:
    # Under an ASCII locale, a file's name arrives with its other bytes as surrogates.
    with contextlib.suppress(UnicodeError):
        message = from_system(message)
    print(harmless(message), file=sys.stderr)
    # What stdout could not take, as on a full disk, would fail again when Python exits.
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    sys.exit(status)
