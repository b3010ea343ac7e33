"""Every resource that is downloaded: what it is, its language and licence, and its exact bytes."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Resource:
    """What every row of the catalogue says."""

    name: str
    licence: str = field(kw_only=True)
    language: str = field(default="en", kw_only=True)


@dataclass(frozen=True)
class Corpus(Resource):
    """One of NLTK's corpora, and the part of it that is kept."""

    pattern: str
    """Matches the path of each file that is kept."""
    files: int
    """How many match. A copy with fewer is incomplete."""


@dataclass(frozen=True)
class HubFile:
    name: str
    """Its name in the model's folder."""
    path: str
    """Its path in the repository."""
    sha256: str


@dataclass(frozen=True)
class HubModel(Resource):
    """A model on Hugging Face's hub."""

    repository: str
    revision: str
    variable: str
    """The environment variable that names another folder for it, or is `off`."""
    files: tuple[HubFile, ...]


@dataclass(frozen=True)
class Package:
    """One build of a conda-forge package of data, which is the same on every platform."""

    path: str
    """Below the channel's address."""
    sha256: str


@dataclass(frozen=True)
class SpacyModel(Resource):
    module: str
    version: str
    package: Package


WORDNET = Corpus(
    "wordnet",
    r"(data|index)\.(adj|adv|noun|verb)|(adj|adv|noun|verb)\.exc"
    r"|index\.sense|cntlist\.rev|lexnames|LICENSE",
    16,
    licence="WordNet 3.0 licence",
)
_UNSTATED = "none stated"
CORPORA: tuple[Corpus, ...] = (
    Corpus("abc", r"\w+\.txt", 2, licence=_UNSTATED),
    Corpus("brown", r"c[a-r]\d\d", 500, licence="non-commercial use"),
    Corpus("europarl_raw", r"english/[\w-]+\.en", 10, licence=_UNSTATED),
    Corpus("gutenberg", r"[\w-]+\.txt", 18, licence="public domain"),
    # NLTK adds each new address, which would change the index.
    Corpus("inaugural", r"(1\d\d\d|20[01]\d|2021)-\w+\.txt", 59, licence="public domain"),
    Corpus("masc_tagged", r"(spoken|written)/[^/.][^/]*\.txt", 392, licence="free for any use"),
    Corpus("movie_reviews", r"(neg|pos)/\w+\.txt", 2000, licence="CC BY 4.0"),
    Corpus("reuters", r"(test|training)/\d+", 10788, licence="research only"),
    Corpus("state_union", r"\d{4}-[\w-]+\.txt", 65, licence="public domain"),
    Corpus("webtext", r"\w+\.txt", 6, licence=_UNSTATED),
    WORDNET,
)
"""The starter corpus."""
NLTK_DATA = Package(
    "linux-64/nltk_data-2022.05.27-ha770c72_0.tar.bz2",
    "d29646b53ef23631c7ce77058ef4523531b31b307e960c5225a4af2c0690ef3e",
)

ENCODER = HubModel(
    "encoder",
    "Xenova/all-MiniLM-L6-v2",
    "751bff37182d3f1213fa05d7196b954e230abad9",
    "COMPOSITIONALITY_ENCODER",
    (
        HubFile(
            "tokenizer.json",
            "tokenizer.json",
            "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0",
        ),
        # Not the quantized file, whose output depends on what else is in the batch.
        HubFile(
            "model.onnx",
            "onnx/model.onnx",
            "759c3cd2b7fe7e93933ad23c4c9181b7396442a2ed746ec7c1d46192c469c46e",
        ),
    ),
    licence="Apache-2.0",
)
"""The sentence encoder, for the metrics that compare meanings."""
USE_ENCODER = HubModel(
    "use encoder",
    "FacebookAI/roberta-base",
    "e2da8e2f811d1448a5b465c236feacd80ffbac7b",
    "COMPOSITIONALITY_USE_ENCODER",
    (
        HubFile(
            "tokenizer.json",
            "tokenizer.json",
            "847bbeab6174d66a88898f729d52fa8d355fafe1bea101cf960dd404581df70e",
        ),
        HubFile(
            "model.safetensors",
            "model.safetensors",
            "5bde1d28afb363d0103324efeb5afc8b2b397fe5e04beabb9b1ef355255ade81",
        ),
    ),
    licence="MIT",
)
"""The encoder under the model that judges one use of a phrase."""

PARSER = SpacyModel(
    "parser",
    "en_core_web_sm",
    "3.8.0",
    Package(
        "noarch/spacy-model-en_core_web_sm-3.8.0-pyhd8ed1ab_0.conda",
        "27649bd0e680285e186c71d8e3e7ac393a6ead2b857b5fb45e391579280e4121",
    ),
    licence="MIT",
)
