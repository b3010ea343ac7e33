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
class Stretch:
    """Whole members of a `.tar.bz2` file, which can be unpacked without all that stands before."""

    first_bit: int
    end_bit: int
    """Where its bzip2 blocks start and end in the file. A block need not start on a byte."""
    skip: int
    length: int
    """Where the members stand in what those blocks unpack to, in bytes."""


@dataclass(frozen=True)
class SpacyModel(Resource):
    module: str
    version: str
    package: Package


@dataclass(frozen=True)
class Dump(Resource):
    """A file that its makers renew at the same address, so it has no checksum."""

    url: str
    credit: str


WIKTIONARY = Dump(
    "wiktionary",
    "https://kaikki.org/dictionary/raw-wiktextract-data.jsonl.gz",
    "Wiktionary's contributors, extracted by wiktextract",
    licence="CC BY-SA",
)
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
# From the package's table of blocks (indexed_bzip2's `block_offsets`) and its members' offsets.
CORPORA_IN_NLTK_DATA = (
    Stretch(22_427_100, 23_453_476, 590_445, 4_096),
    Stretch(38_934_285, 52_885_774, 625_009, 12_596_224),
    Stretch(916_011_828, 917_631_930, 46_060, 844_800),
    Stretch(1_254_947_199, 1_264_956_700, 460_383, 4_787_200),
    Stretch(1_281_905_327, 1_310_874_924, 593_378, 15_301_120),
    Stretch(1_383_475_373, 1_397_952_848, 361_458, 7_294_976),
    Stretch(1_520_058_195, 1_521_613_119, 316_309, 241_664),
    Stretch(1_554_945_233, 1_556_613_897, 7_386, 824_832),
    Stretch(1_558_281_701, 1_566_997_216, 684_839, 3_155_968),
    Stretch(1_660_349_267, 1_670_698_926, 177_250, 4_351_488),
    Stretch(1_769_728_608, 1_772_633_594, 807_153, 911_872),
    Stretch(1_824_236_373, 1_946_221_558, 437_046, 47_930_880),
    Stretch(1_948_761_046, 1_956_634_267, 377_630, 2_927_104),
    Stretch(1_961_025_648, 1_970_469_080, 360_409, 4_025_344),
    Stretch(1_977_095_581, 1_979_136_149, 193_551, 200_704),
    Stretch(1_986_741_825, 1_989_300_221, 208_156, 250_368),
    Stretch(2_001_224_114, 2_003_506_363, 344_534, 321_536),
    Stretch(2_012_099_600, 2_014_323_989, 381_068, 407_552),
    Stretch(2_020_745_939, 2_025_214_565, 286_910, 1_394_176),
    Stretch(2_027_024_929, 2_031_033_533, 518_025, 565_248),
    Stretch(2_032_041_194, 2_038_086_335, 254_835, 2_095_616),
    Stretch(2_042_138_567, 2_053_944_194, 366_404, 5_264_896),
    Stretch(2_066_184_516, 2_070_498_799, 476_505, 1_243_648),
    Stretch(2_082_763_553, 2_088_758_499, 129_573, 1_808_896),
    Stretch(2_096_503_442, 2_102_142_547, 365_354, 2_247_680),
    Stretch(2_110_015_640, 2_119_677_558, 649_116, 4_333_568),
    Stretch(2_781_996_388, 2_787_615_717, 607_541, 4_724_224),
    Stretch(3_940_451_266, 3_962_878_073, 242_914, 13_829_632),
)
"""The twentieth of that package that holds the files of `CORPORA`."""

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
HUB_MODELS = (ENCODER, USE_ENCODER)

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
