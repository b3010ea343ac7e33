"""The speed of `judge`, against its encoder as torch runs it."""

import importlib.util
import random
import time
from pathlib import Path

from benchmarks.speed.figures import Report, Target
from benchmarks.speed.processes import in_new_process
from benchmarks.speed.setting import Setting
from compositionality import Annotator, Use, resources
from training.uses import labelled

USES = 1000
_BATCH = 32


def against_torch(setting: Setting, report: Report) -> None:
    if not all(map(importlib.util.find_spec, ("torch", "transformers"))):
        print("  skipped: install torch and transformers")
        return
    ours, theirs = in_new_process(_race, setting.phrases.parent)
    detail = f"{theirs:.1f} s / {ours:.1f} s"
    target = Target(2, 5, higher_is_better=True)
    report.add(f"{USES:,} uses: torch / `judge`", theirs / ours, "x", target, detail)


def _race(gold: Path) -> tuple[float, float]:
    """Torch is given its best case: batches of like length, and no matching or head."""
    import torch
    from transformers import AutoModel, AutoTokenizer

    uses = random.Random(0).sample(labelled.public(gold, "magpie", "dev"), USES)
    annotator = Annotator.open()
    annotator.warm()
    start = time.perf_counter()
    annotator.judge_many(Use(use.phrase, use.text, *use.offsets or ()) for use in uses)
    ours = time.perf_counter() - start

    name = resources.USE_ENCODER.repository
    tokenizer, model = AutoTokenizer.from_pretrained(name), AutoModel.from_pretrained(name)
    texts = sorted((use.text for use in uses), key=len)
    start = time.perf_counter()
    with torch.inference_mode():
        for at in range(0, len(texts), _BATCH):
            batch = texts[at : at + _BATCH]
            model(**tokenizer(batch, padding=True, truncation=True, return_tensors="pt"))
    return ours, time.perf_counter() - start
