"""`compositionality methods`."""

import click

from app import catalogue
from app.cli.options import output_option
from app.cli.terminal import section, show, show_json, table, write
from app.exports import records_csv


@click.command()
@output_option()
@click.option("--index", hidden=True, expose_value=False)
def methods(output: str) -> None:
    """List the metrics: what each measures, its formula, range, direction and source.

    \b
      compositionality methods
      compositionality methods --output json
    """
    listed = catalogue.methods()
    if output == "json":
        show_json(listed)
    elif output == "csv":
        write(records_csv(catalogue.Method, listed.metrics))
    else:
        show(*map(_describe, listed.metrics))


def _describe(method: catalogue.Method) -> str:
    rows = [(name, getattr(method, name)) for name in ("summary", "formula", "range", "source")]
    literal = "higher" if method.direction == 1 else "lower"
    return section(f"{method.name} ({literal} is more literal)", table((), rows))
