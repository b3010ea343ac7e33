"""`compositionality methods`."""

import click

from app import catalogue
from app.cli.options import flags, output_option
from app.cli.terminal import section, show, show_json, table, write
from app.exports import records_csv
from compositionality.options import Preset, Settings


@click.command()
@output_option()
@flags(Settings, "preset")
@click.option("--index", hidden=True, expose_value=False)
def methods(output: str, preset: Preset) -> None:
    """List the metrics: what each measures, its formula, range, direction and source.

    The seven metrics of ranked lists are explained as the preset computes them.

    \b
      compositionality methods
      compositionality methods --preset paper --output json
    """
    listed = catalogue.methods(preset)
    if output == "json":
        show_json(listed)
    elif output == "csv":
        write(records_csv(catalogue.Method, listed.metrics))
    else:
        lists = [("preset", preset), ("lists", listed.ranked_lists), ("the paper", listed.paper)]
        show(*map(_describe, listed.metrics), section("The ranked lists", table((), lists)))


def _describe(method: catalogue.Method) -> str:
    rows = [(name, getattr(method, name)) for name in ("summary", "formula", "range", "source")]
    literal = "higher" if method.direction == 1 else "lower"
    return section(f"{method.name} ({literal} is more literal)", table((), rows))
