"""An index written by release 6073131 keeps giving its answers."""

import json
from pathlib import Path

import pytest
from promises import answers

from compositionality import Scorer
from compositionality.store import read_info

HERE = Path(__file__).parent
INDEX = HERE / "index"
RECORDED = json.loads((HERE / "answers.json").read_text())


@pytest.fixture(scope="module")
def found():
    return answers.answers(Scorer.open(INDEX))


def test_the_index_is_whole_and_describes_itself_as_it_did(found):
    assert read_info(INDEX, verify=True).documents == len(answers.TEXTS)
    assert {name: found["info"][name] for name in RECORDED["info"]} == RECORDED["info"]


def agreeing(recorded, value):
    """`value` without new fields. The last digit of a logarithm differs between machines."""
    if isinstance(recorded, dict) and isinstance(value, dict):
        is_record = not recorded or not all(isinstance(v, float) for v in recorded.values())
        names = recorded.keys() & value.keys() if is_record and recorded else value
        return {name: agreeing(recorded.get(name), value[name]) for name in names}
    if isinstance(recorded, list) and isinstance(value, list) and len(recorded) == len(value):
        return list(map(agreeing, recorded, value))
    if isinstance(recorded, float) and value == pytest.approx(recorded, rel=1e-13, abs=1e-15):
        return recorded
    return value


def mended(recorded):
    """Equal lists give no value, and a near-synonym is no other word of the phrase."""
    nulls = dict.fromkeys(answers.RANKED_LISTS) if recorded["hamming"] == 0 else {}
    kept = [each for each in recorded["perturbations"] if each != "read a read"]
    return recorded | nulls | {"perturbations": kept}


@pytest.mark.parametrize("phrase", answers.PHRASES)
def test_the_index_gives_the_recorded_answers(found, phrase):
    wanted = RECORDED[phrase] | {"first_sense": mended(RECORDED[phrase]["first_sense"])}
    assert agreeing(wanted, found[phrase]) == wanted
