import pytest

from compositionality import Scorer

CORPUS = [
    "red tape and more red tape and yet more red tape",
    "tape red",
    "The light was blue. Tape covered it. It ends in blue",
    "Tape starts this one. It was blue, tape or not. Blue\n\ntape. The blue\ntape is wrapped.",
    "a rule of thumb, a rule for thumb drives, rule thumb",
    "A guinea pig met two guinea pigs. False teeth, or a false tooth.",
    "He kicked the bucket. They kick the bucket. She kicks a bucket.",
    "He spilled the beans. They spill beans. She is spilling his bean. Spill, the beans.",
    "They gave it up. He gives up. We give the game up.",
    "She lost her temper. He loses his temper. They lost the temper.",
    "We faced the problem. He faces a problem. A face mask. The face masks.",
    "Two blockchain wallets, one crypto chainlet and many crypto chainlets.",
]


@pytest.fixture(scope="module")
def scorer(make_index):
    return Scorer.open(make_index(CORPUS))


@pytest.mark.parametrize(
    ("phrase", "documents", "forms"),
    [
        ("red tape", 1, {"red tape": 3}),
        ("blue tape", 1, {"blue tape": 1}),
        ("rule of thumb", 1, {"rule of thumb": 1}),
        ("guinea pigs", 1, {"guinea pig": 1, "guinea pigs": 1}),
        ("false teeth", 1, {"false teeth": 1, "false tooth": 1}),
        ("kicked the bucket", 1, {"kick the bucket": 1, "kicked the bucket": 1}),
        ("spill bean", 1, {"spill beans": 1, "spilled the beans": 1, "spilling his bean": 1}),
        ("give up", 1, {"gave it up": 1, "gives up": 1}),
        ("lose one's temper", 1, {"loses his temper": 1, "lost her temper": 1}),
        ("crypto chainlets", 1, {"crypto chainlet": 1, "crypto chainlets": 1}),
        ("green tape", 0, {}),
    ],
)
def test_what_counts_as_an_occurrence(scorer, phrase, documents, forms):
    result = scorer.score(phrase, metrics=[], explain=True)
    assert {form.form: form.count for form in result.evidence.forms} == forms
    assert (result.frequency, result.documents) == (sum(forms.values()), documents)


@pytest.mark.parametrize(
    ("phrase", "pattern"),
    [
        ("red tape", "adjective-noun"),
        ("guinea pig", "noun-noun"),
        ("trash can", "noun-noun"),
        ("face mask", "noun-noun"),
        ("face problem", "verb-object"),
        ("spilled the beans", "verb-object"),
        ("have a ball", "verb-object"),
        ("give up", "verb-particle"),
        ("put up with", "verb-particle"),
        ("let the cat out of the bag", "verb-phrase"),
        ("rule of thumb", "noun-phrase"),
        ("in a nutshell", "prepositional"),
        ("has been", "other"),
    ],
)
def test_patterns(scorer, phrase, pattern):
    assert scorer.score(phrase, metrics=[], explain=True).evidence.pattern == pattern
