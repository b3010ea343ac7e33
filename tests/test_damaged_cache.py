"""A run of zeros in the cache is noticed before it can change an answer."""

import json
import shutil

import pytest
from shared_cache import borrowed, run

from compositionality import resources
from compositionality.errors import ResourceError
from compositionality.languages.en import digest
from compositionality.neural.encoder import Encoder
from compositionality.neural.pieces import Context
from compositionality.neural.uses import UseModel
from compositionality.resources import seals

USES = [Context("It is a piece of cake.", ((8, 21),))]


def zero(file):
    with file.open("r+b") as stream:
        stream.seek(file.stat().st_size // 8)
        stream.write(bytes(8 << 20))


@pytest.fixture
def compiled(scorer, tmp_path):
    """A copy of the compiled model, in a cache of its own."""
    scorer.use_model.load()
    name, cache = f"use-model-{scorer.use_model.name}", borrowed(tmp_path / "cache", ["use-model"])
    return shutil.copytree(resources.cache_dir() / name, cache / name)


def test_check_and_doctor_make_a_zeroed_model_again(compiled, tmp_path):
    env = {"HOME": tmp_path, "COMPOSITIONALITY_CACHE": compiled.parent, "HF_HUB_OFFLINE": "1"}
    (file := tmp_path / "a.md").write_text("Setup is a piece of cake. I ate a piece of cake.\n")
    sound = run("check", file, "--no-cache", "-o", "json", env=env)
    assert len(json.loads(sound.stdout)["findings"]) == 1
    zero(compiled / "graph.onnx_data")
    mended, cached = (run("check", file, "-o", "json", env=env) for _ in range(2))
    assert mended.stdout == cached.stdout == sound.stdout
    assert "damaged" in mended.stderr
    zero(compiled / "embeddings.npy")
    assert "damaged" in run("doctor", env=env).stderr
    assert seals.check(compiled) == "whole"


def test_a_read_only_cache_with_no_checksums_still_serves(scorer, compiled, monkeypatch):
    (compiled / seals.NAME).unlink()
    zero(compiled / "graph.onnx_data")
    # Modes would not stop root.
    monkeypatch.setattr("os.access", lambda path, _: path != compiled.parent)
    model = UseModel(resources.use_encoder_dir(), cache=compiled.parent)
    assert model.literalness(USES) == scorer.use_model.literalness(USES)
    assert seals.check(compiled) == "unsealed"


def test_damaged_weights_are_never_compiled_or_taken_for_ours(scorer, tmp_path):
    weights = shutil.copytree(resources.use_encoder_dir(), tmp_path / "weights")
    zero(weights / "model.safetensors")
    with pytest.raises(ResourceError, match=r"model\.safetensors differs"):
        UseModel(weights, cache=tmp_path)
    shutil.rmtree(weights)
    encoder = shutil.copytree(resources.encoder_dir(), tmp_path / "encoder")
    assert Encoder(encoder).name == scorer.encoder.name
    zero(encoder / "model.onnx")
    assert Encoder(encoder).name != scorer.encoder.name


@pytest.mark.parametrize("is_sealed", [True, False])
def test_a_zeroed_digest_of_wordnet_is_made_again(scorer, tmp_path, monkeypatch, is_sealed):
    sound = resources.cache_dir() / digest._DIGEST
    cache = borrowed(tmp_path / "cache", [sound.name])
    copy = shutil.copy(sound, cache / sound.name)
    if is_sealed:
        seals.seal(copy)
    zero(copy)
    monkeypatch.setenv("COMPOSITIONALITY_CACHE", str(cache))
    # Digesting takes many seconds, and `download`'s test does it.
    monkeypatch.setattr(digest, "_write_digest", lambda _, target: shutil.copy(sound, target))
    digest.open_digest()
    assert (seals.crc_of(copy), seals.check(copy)) == (seals.crc_of(sound), "whole")
