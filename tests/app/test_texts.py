"""`POST /annotate` and `POST /judge`, against the library's own answers."""

import io
import random
import zipfile
from dataclasses import asdict

import pytest

from app.service.slices import slices
from compositionality import Annotator
from compositionality.annotation import annotate_file
from compositionality.formats.prose import extract
from compositionality.results import Use

FIGURATIVE = "Nobody expected the old man to kick the bucket so soon."
LITERAL = "The toddler spilled the beans and the rice on the kitchen floor."
PARTS = [
    "the permit was held up by red tape",
    "“the old man kicked the bucket”",
    "<b title='red tape'>we</b> see {red tape}",
    "😀 the café has a wooden table",
    "she let the cat out of the bag",
    "the pond was solid until Mr. Jones broke the ice",
]


@pytest.fixture(scope="module")
def annotator(scorer):
    return Annotator.of(scorer)


def alike(records):
    def near(value):
        return pytest.approx(value, abs=1e-4) if isinstance(value, float) else value

    return [{name: near(value) for name, value in asdict(record).items()} for record in records]


def test_a_span_has_its_meaning_and_texts_are_answered_one_by_one(server, annotator):
    texts = [FIGURATIVE, "", "Nothing here.", "It is red tape."]
    body = server.http.post("/annotate", json={"texts": texts}).json()
    assert [r["spans"] for r in body["results"]] == [alike(annotator.annotate(t)) for t in texts]
    assert (body["signature"], body["warnings"]) == (annotator.signature(), [])
    (span,) = server.http.post("/annotate", json={"text": FIGURATIVE}).json()["spans"]
    assert (span["text"], span["kind"], span["label"]) == ("kick the bucket", "idiom", "idiomatic")
    assert span["meaning"] in annotator.phrasebook.look_up("kick the bucket")[0].meanings


@pytest.mark.parametrize(
    "choice", [{"kinds": ["proverb"]}, {"literal": True}, {"dictionaries": ["none"]}]
)
def test_every_choice_reaches_the_annotator(server, annotator, choice):
    text = f"{LITERAL} She let the cat out of the bag about the merger."
    body = server.http.post("/annotate", json={"text": text, **choice}).json()
    assert body["spans"] == alike(annotator.annotate(text, **choice))
    assert body["spans"] != alike(annotator.annotate(text))
    assert body["signature"] == annotator.signature(choice.get("dictionaries"))


@pytest.mark.parametrize("joins", [[". ", "! ", ".\n\n", ", and "], [" and ", ", "]])
def test_a_text_in_slices_is_marked_as_the_whole_is(server, annotator, joins):
    chance = random.Random(3)
    text = "".join(chance.choice(PARTS) + chance.choice(joins) for _ in range(70))
    assert len(list(slices(0, text, annotator.language))) > 1
    whole = annotator.annotate(text)
    assert len(whole) > 20
    assert server.http.post("/annotate", json={"text": text}).json()["spans"] == alike(whole)


@pytest.mark.parametrize("words", [1, 2, 7])
def test_every_offset_belongs_to_one_slice_that_holds_it(annotator, words):
    text = " ¿" + ". ".join(PARTS) + "?! "
    pieces = list(slices(0, text, annotator.language, words))
    assert [at for piece in pieces for at in piece.own] == list(range(len(text)))
    for piece in pieces:
        assert text.startswith(piece.text, piece.offset)
        assert piece.offset <= piece.own.start < piece.own.stop <= piece.offset + len(piece.text)


def test_each_use_gets_its_judgement_or_its_error(server, annotator):
    uses = [
        Use("kick the bucket", FIGURATIVE),
        Use("spill the beans", LITERAL),
        Use("red tape", FIGURATIVE),
        Use("red tape", "Red tape, red tape.", 10, 13),
        Use("red tape", "Red tape.", 5, 99),
    ] * 3
    body = server.http.post("/judge", json={"uses": list(map(asdict, uses))}).json()
    for served, own in zip(body["results"], annotator.judge_many(uses), strict=True):
        literalness = pytest.approx(own.literalness, abs=1e-4)
        assert served == asdict(own) | {"literalness": literalness}
    figurative, literal, absent, second, outside = body["results"][:5]
    assert figurative["label"] == "idiomatic"
    assert figurative["literalness"] < literal["literalness"]
    assert (second["start"], second["end"]) == (10, 18)
    assert (absent["error"]["code"], outside["error"]["code"]) == ("not_in_text", "bad_offsets")
    assert server.http.post("/judge", json={"uses": []}).json()["results"] == []


def test_entries_come_from_the_dictionaries_that_are_named(server):
    def sources(**choice):
        entries = server.score(phrase="red tape", **choice).json()["results"][0]["entries"]
        return [entry["source"] for entry in entries]

    assert sources() == ["idioms", "wordnet"]
    assert sources(dictionaries=["wordnet"]) == ["wordnet"]
    assert sources(dictionaries=["none"]) == []


@pytest.mark.parametrize(
    ("path", "body"),
    [("/compositionality", {"phrases": []}), ("/annotate", {"text": ""}), ("/judge", {"uses": []})],
)
def test_a_request_cannot_name_a_file(server, tmp_path, path, body):
    (tmp_path / "glossary.txt").write_text("red car\n")
    named = {"dictionaries": [str(tmp_path / "glossary.txt")]}
    error = server.http.post(path, json=body | named).json()["error"]
    assert error["code"] == "unknown_dictionary"
    assert "wordnet" in error["message"]


def test_without_the_model_of_uses_the_rest_works_and_says_so(start, small_index):
    env = {"COMPOSITIONALITY_USE_ENCODER": "off", "COMPOSITIONALITY_DICTIONARIES": "idioms"}
    http = start("--index", small_index, env=env).http
    body = http.post("/annotate", json={"text": FIGURATIVE}).json()
    assert [warning["code"] for warning in body["warnings"]] == ["no_use_model"]
    assert [(s["text"], s["literalness"]) for s in body["spans"]] == [("kick the bucket", None)]
    assert "dictionaries:idioms@" in body["signature"]
    assert "wordnet@" not in body["signature"]
    refused = http.post("/judge", json={"uses": []})
    assert (refused.status_code, refused.json()["error"]["code"]) == (503, "no_use_model")


def test_an_upload_is_marked_as_the_library_marks_the_file(server, annotator):
    content = f"# Notes\n\n`kick the bucket`\n\n> {FIGURATIVE}\n".encode("cp1252") + b"Caf\xe9"
    body = server.http.post("/annotate/file?name=notes.md", content=content).json()
    file = extract(content, name="notes.md")
    assert body["spans"] == alike(annotate_file(annotator, file))
    assert [(span["line"], span["column"]) for span in body["spans"]] == [(5, 34)]
    assert (body["format"], body["source"]) == ("markdown", file.source)
    assert [warning["code"] for warning in body["warnings"]] == ["not_utf8"]
    denied = server.http.post("/annotate/file?deny=kick+the+bucket", content=FIGURATIVE)
    assert denied.json()["spans"] == []


def packed(size):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("word/document.xml", "<a/>" * (size // 4))
    return content.getvalue()


@pytest.mark.parametrize(
    ("name", "content", "code", "cause"),
    [
        ("a.txt", b"word " * 40_001, "text_too_long", "200,000 characters"),
        ("a.rst", b"* " * 500_001, "text_too_long", "1,000,000 bytes"),
        ("a.docx", packed(10_000_004), "text_too_long", "10,000,000 bytes"),
        ("a.docx", packed(100)[:50], "unreadable_file", "a.docx"),
        ("a.pdf", b"%PDF-1.7" * 200_000, "unreadable_file", "a PDF file"),
    ],
    ids=["prose", "markup", "packed", "cut", "PDF"],
)
def test_an_upload_that_is_too_long_or_no_text_is_refused(server, name, content, code, cause):
    error = server.http.post(f"/annotate/file?name={name}", content=content).json()["error"]
    assert error["code"] == code
    assert cause in error["message"]
