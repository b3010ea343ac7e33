import random
import time
from pathlib import Path

import click
import numpy as np
import torch

from compositionality import resources
from compositionality.neural.graph import Pretrained
from compositionality.neural.uses import ADAPTER
from compositionality.text.language import open_language
from training.uses import examples, labelled
from training.uses.fitting import FrozenLayers, Plan, accuracy, fit
from training.uses.network import Network


@click.command(context_settings={"show_default": True})
@click.option("--gold", type=click.Path(exists=True, path_type=Path), required=True)
@click.option("--out", type=click.Path(path_type=Path), default=ADAPTER, show_default=False)
@click.option("--frozen", default=Plan.frozen, help="The layers below the adapter.")
@click.option("--layers", default=Plan.layers, help="The layers that are kept.")
@click.option("--rank", default=Plan.rank)
@click.option("--epochs", default=Plan.epochs)
@click.option("--rate", default=Plan.rate)
def main(gold: Path, out: Path, rate: float, **sizes: int) -> None:
    """Fit the model of uses on MAGPIE's training uses and on training/data."""
    plan, language, folder = Plan(rate=rate, **sizes), open_language(), resources.use_encoder_dir()
    torch.manual_seed(0)
    reserved = labelled.Reserved(gold, language)
    groups, chance = examples.groups(gold, reserved, language), random.Random(0)
    epochs = [examples.epoch(groups, chance) for _ in range(plan.epochs)]
    watched = {
        name: [example for _, example in examples.read(uses, language)]
        for name, uses in (
            ("MAGPIE dev", labelled.public(gold, "magpie", "dev")),
            ("held-out pairs", [use for use in labelled.pairs() if use.phrase in reserved]),
        )
    }
    network = Network(Pretrained(folder), range(plan.frozen, plan.layers), plan.rank)
    frozen, began = FrozenLayers(folder, plan.frozen), time.monotonic()
    click.echo(f"{len(epochs[0]):,} uses an epoch")
    for number, loss in enumerate(fit(network, frozen, epochs, plan.rate), 1):
        figures = (f"{name} {accuracy(network, frozen, of):.3f}" for name, of in watched.items())
        minutes = (time.monotonic() - began) / 60
        click.echo(f"Epoch {number}: loss {loss:.3f}, {', '.join(figures)}, {minutes:.0f} min")
        np.savez(out, **network.adapter())


if __name__ == "__main__":
    main()
