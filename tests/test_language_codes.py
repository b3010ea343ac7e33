"""A language that has a folder is reached by its code."""

from typing import get_args

import pytest
import spacy
from click.testing import CliRunner
from test_toy_language import Toy

from app.cli import _root
from compositionality import options
from compositionality.errors import ResourceError
from compositionality.integrations.spacy_component import IdiomFinder
from compositionality.text import language

TEXT = "Fumul zorpat blimul."


def test_the_options_offer_the_languages_that_have_a_folder():
    assert sorted(get_args(options.LanguageCode)) == sorted(language.language_codes())


@pytest.fixture
def toy(monkeypatch):
    """Stands in for a folder `languages/tq`, and for its code among the choices."""
    opens = language._open
    monkeypatch.setattr(language, "_open", lambda c, *key: Toy() if c == "tq" else opens(c, *key))
    for name in ("annotate", "judge"):
        (flag,) = (p for p in _root.get_command(None, name).params if p.name == "language")
        monkeypatch.setattr(flag.type, "choices", ("en", "tq"))


def run(*command):
    line = [*command, "--text", TEXT, "--language", "tq"]
    return CliRunner().invoke(_root, line, catch_exceptions=False).stdout


def test_annotate_opens_the_language_that_it_is_given(toy):
    assert "to give up" in run("annotate")


def test_judge_does_too_and_finds_no_model_there(toy):
    with pytest.raises(ResourceError, match="model of uses"):
        run("judge", "zorp blim")


@pytest.mark.filterwarnings("ignore:The model of uses")
def test_the_spacy_component_opens_it_too(toy):
    doc = IdiomFinder(language="tq")(spacy.blank("xx")(TEXT))
    assert [span.text for span in doc.spans["idioms"]] == ["zorpat blimul"]
