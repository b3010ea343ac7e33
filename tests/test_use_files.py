"""Files of uses, as programs and people write them."""

import bz2
import gzip
import json
import lzma

import pytest

from compositionality import Use
from compositionality.errors import InputError
from compositionality.tables.uses import holds_labelled_uses, read_uses, use_table

USES = [Use("red tape", "So,  cut the red tape.", 13, 21), Use("hot dog", "A hot dog pants.")]
LABELS = ["idiomatic", "literal"]
RECORDS = [
    {"phrase": "red tape", "text": USES[0].text, "spans": [[17, 21], [13, 16]], "split": "dev"},
    {"phrase": "hot dog", "text": USES[1].text, "spans": None, "split": "train"},
]
JSONL = "".join(
    json.dumps(record | {"label": label}) + "\n"
    for record, label in zip(RECORDS, LABELS, strict=True)
).encode()
CSV = (
    'phrase,text,start,end,label\nred tape,"So,  cut the red tape.",13,21,idiomatic\n'
    "hot dog,A hot dog pants.,,,literal\n"
)
FILES = {
    "jsonl": JSONL,
    "xz": lzma.compress(JSONL),
    "gzip": gzip.compress(JSONL),
    "bzip2": bz2.compress(CSV.encode()),
    "request": json.dumps({"uses": list(map(json.loads, JSONL.splitlines()))}).encode(),
    "csv": CSV.encode(),
    "utf-16": CSV.replace("\n", "\r\n").encode("utf-16"),
    "data frame": CSV.replace("13,21", "13.0,21.0").replace(",,,", ",NaN,NaN,").encode(),
    "spreadsheet": (
        b"My survey\n\nSentence;Idiom;Span;Gold label\nSo,  cut the red tape.;red tape;13-21;"
        b"Figurative\n;;;\nA hot dog pants.;hot dog;;L\n"
    ),
}


@pytest.mark.parametrize("kind", FILES)
def test_every_layout_gives_the_same_uses(kind):
    found = read_uses(FILES[kind], labelled=True)
    assert found.uses == USES
    assert [row.label for row in found.rows] == LABELS
    assert holds_labelled_uses(use_table(FILES[kind]))


def test_unseen_characters_stay_so_that_offsets_hold():
    text = " One\ufeff.\u2028Two\n\tred tape"
    record = {"phrase": "red tape", "text": text, "start": 12, "end": 20}
    (use,) = read_uses(json.dumps(record, ensure_ascii=False).encode()).uses
    assert use.text[use.start : use.end] == "red tape"


def test_labels_are_not_read_unless_asked_for():
    found = read_uses(b"phrase,text,label\nred tape,Cut red tape.,unsure\nhot dog,,\n")
    assert [(row.line, row.use.text, row.label) for row in found.rows] == [
        (2, "Cut red tape.", None),
        (3, "", None),
    ]


def test_a_split_is_chosen():
    assert read_uses(JSONL, split="train").uses == USES[1:]


@pytest.mark.parametrize(("one", "zero"), [("1", "0"), ("Yes", "no"), ("TRUE", "FALSE")])
def test_the_user_says_what_one_means(one, zero):
    data = CSV.replace("idiomatic", one).replace("literal", zero).encode()
    for higher, labels in (("idiomatic", LABELS), ("literal", LABELS[::-1])):
        assert [row.label for row in read_uses(data, labelled=True, higher=higher).rows] == labels
    with pytest.raises(InputError, match=r"line 2.*--higher"):
        read_uses(data, labelled=True)


@pytest.mark.parametrize(
    ("data", "options", "message"),
    [
        (CSV.replace("13,21", "13,"), {}, "line 2: the offsets are '13' and ''"),
        (CSV.replace("13,21", "13,2.5"), {}, "line 2: the offsets"),
        (CSV.replace(",end,", ",note,"), {}, "only one of 'start' and 'end'"),
        (CSV.replace(",literal", ",maybe"), {}, "line 3: the label is 'maybe'"),
        (CSV.replace("label", "mine"), {}, "--label-column"),
        (CSV.replace("text", "mine"), {}, "--text-column"),
        (CSV, {"split": "dev"}, "no column 'split'"),
        (JSONL.decode(), {"split": "test"}, "one of 'dev', 'train'"),
        (JSONL.decode().replace("[13, 16]", "[13]"), {}, "the offsets"),
    ],
)
def test_a_fault_is_named(data, options, message):
    with pytest.raises(InputError, match=message):
        read_uses(data.encode(), labelled=True, **options)


def test_ratings_with_examples_stay_ratings():
    for header, cells in (("label,score", "literal,4.5"), ("label", "1")):
        table = use_table(f"phrase,text,{header}\nhot dog,A hot dog pants.,{cells}\n".encode())
        assert not holds_labelled_uses(table)
