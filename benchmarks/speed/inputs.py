"""How a build's time depends on the shape of its input, and the time of adding to an index."""

import shutil
from itertools import islice
from pathlib import Path

import orjson

from benchmarks.speed.figures import Report, Target
from benchmarks.speed.setting import Built, Setting, texts

MANY_FILES = 2000
ADDED_SHARE = 0.01


def one_file(setting: Setting, report: Report) -> None:
    # Joined end to end, xz files are one xz file.
    joined = setting.work / f"joined-{setting.parts[0].name}"
    with joined.open("wb") as file:
        for part in setting.parts:
            file.write(part.read_bytes())
    _compare("one file", setting.build("one-file", [joined]), setting.large, setting, report)


def many_files(setting: Setting, report: Report) -> None:
    """Both sides are unpacked, since packing so many files anew would take longer than all else."""
    few, many = setting.work / "few", setting.work / "many"
    few.mkdir()
    many.mkdir()
    pieces = max(MANY_FILES // len(setting.parts), 1)
    for number, part in enumerate(sorted(setting.unpacked.iterdir())):
        (few / f"{number:03}.jsonl").hardlink_to(part)
        lines = part.read_bytes().splitlines(keepends=True)
        for piece in range(pieces):
            if own := lines[len(lines) * piece // pieces : len(lines) * (piece + 1) // pieces]:
                (many / f"{number:03}-{piece:04}.jsonl").write_bytes(b"".join(own))
    name = f"{len(list(many.iterdir())):,} files"
    _compare(name, setting.build("many", [many]), setting.build("few", [few]), setting, report)


def _compare(name: str, shaped: Built, usual: Built, setting: Setting, report: Report) -> None:
    if shaped.tokens != usual.tokens:
        raise RuntimeError(f"As {name}, the text has {shaped.tokens} words, not {usual.tokens}.")
    report.add(
        f"Build from {name} / from {len(setting.parts)} files, {usual.label}",
        shaped.run.seconds / usual.run.seconds,
        "x",
        Target(1.3, 1.1),
        f"{shaped.run.seconds:.1f} s / {usual.run.seconds:.1f} s",
    )


def append(setting: Setting, report: Report) -> None:
    full = setting.large
    added = _revisions(setting, max(round(ADDED_SHARE * full.documents), 1))
    shutil.copytree(full.index, setting.work / "index-appended")
    grown = setting.build("appended", [added], "--append")
    report.add(
        f"Appending {grown.tokens / full.tokens - 1:.1%} / the full build, {full.label}",
        grown.run.seconds / full.run.seconds,
        "x",
        Target(0.5, 0.1),
        f"{grown.run.seconds:.1f} s / {full.run.seconds:.1f} s; "
        f"{grown.run.resident / 1e9:.1f} GB resident",
    )


def _revisions(setting: Setting, count: int) -> Path:
    """Documents of the corpus with a line more, so that they are no duplicates."""
    path = setting.work / "added.jsonl"
    with path.open("wb") as file:
        for number, text in enumerate(islice(texts(setting.parts), count)):
            record = {"id": f"added-{number}", "contents": f"{text}\nRevision {number}"}
            file.write(orjson.dumps(record) + b"\n")
    return path
