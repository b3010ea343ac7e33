"""The options that `annotate` and `check` share."""

import click

from app.cli import options
from compositionality.formats.prose import FORMATS
from compositionality.options import AnnotateOptions, declared

file_options = options.together(
    # It reads no variable, because COMPOSITIONALITY_FORMAT names a corpus's format for `index`.
    click.option(
        "--format",
        type=click.Choice(list(FORMATS)),
        metavar="NAME",
        help=f"One of {', '.join(FORMATS)}. By default, told by a file's name or its opening.",
    ),
    options.option("--encoding", help="The encoding of the files. By default, told by content."),
)

language_option = options.flags(AnnotateOptions, "language")


def kinds_option(default: str) -> options.Decorator:
    return options.option(
        "--kinds",
        type=options.TEXT,
        multiple=True,
        metavar="KIND,...",
        callback=options.split_names,
        help=f"{declared(AnnotateOptions)['kinds'].help} {default}",
    )
