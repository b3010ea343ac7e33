"""`compositionality lsp`."""

import click

from app.language_server import Server
from compositionality.checking import Checker


@click.command(epilog="Each file takes its nearest settings, as with `check`.")
# VS Code's client gives this to every server.
@click.option("--stdio", is_flag=True, expose_value=False, hidden=True)
def lsp() -> None:
    """Run the language server on standard input and output.

    An editor starts it, and then shows what `check` would report as you type.

    \b
      compositionality lsp --stdio
    """
    Server(Checker()).start_io()
