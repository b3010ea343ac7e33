import random
import time
from pathlib import Path

import click
import numpy as np
import torch

from compositionality import array_files, resources
from compositionality.matching.phrasebook import open_phrasebook
from compositionality.neural.graph import Pretrained
from compositionality.neural.uses import ADAPTER, CHOICE, UseModel
from compositionality.text.language import open_language
from training.uses.choosing import fit_choice
from training.uses.examples import Example, Sources, epoch, for_choice
from training.uses.fitting import FrozenLayers, Plan, fit
from training.uses.network import Network

_STEPS_A_LINE = 100


@click.command(context_settings={"show_default": True})
@click.option("--gold", type=click.Path(exists=True, path_type=Path), required=True)
@click.option("--anew", is_flag=True, help="Do not start from the adapter that there is.")
@click.option("--frozen", default=Plan.frozen, help="The layers below the adapter.")
@click.option("--layers", default=Plan.layers, help="The layers that are kept.")
@click.option("--rank", default=Plan.rank)
@click.option("--epochs", default=Plan.epochs, help="With 0, only the choice is fitted.")
@click.option("--rate", default=Plan.rate)
def main(gold: Path, anew: bool, rate: float, **sizes: int) -> None:
    """Fit the model of uses on the dictionary, MAGPIE's training uses and training/data."""
    plan, language = Plan(rate=rate, **sizes), open_language()
    examples = Sources(gold, open_phrasebook("idioms,wordnet", language), language).all()
    if plan.epochs:
        fit_adapter(examples, plan, anew)
    model, examples = UseModel(resources.use_encoder_dir()), for_choice(examples)
    vectors = np.array(model.vectors([each.case.context for each in examples]))
    arrays, report = fit_choice(examples, vectors, model, language)
    np.savez(CHOICE, **arrays)
    click.echo("\n".join(report))


def fit_adapter(examples: list[Example], plan: Plan, anew: bool) -> None:
    torch.manual_seed(0)
    folder, chance = resources.use_encoder_dir(), random.Random(0)
    epochs = [epoch(examples, chance) for _ in range(plan.epochs)]
    network = Network(Pretrained(folder), range(plan.frozen, plan.layers), plan.rank)
    if not anew:
        network.resume(array_files.named(ADAPTER))
    click.echo(f"{len(epochs[0]):,} uses an epoch")
    losses, began = [], time.monotonic()
    for done, loss in fit(network, FrozenLayers(folder, plan.frozen), epochs, plan.rate):
        losses.append(loss)
        if not len(losses) % _STEPS_A_LINE:
            minutes = (time.monotonic() - began) / 60
            click.echo(
                f"{done:.0%}: loss {np.mean(losses[-_STEPS_A_LINE:]):.3f}, {minutes:.1f} min"
            )
    np.savez(ADAPTER, **network.adapter())


if __name__ == "__main__":
    main()
