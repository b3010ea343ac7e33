"""Java beside other Javas, locales and processes. Each test needs a new interpreter."""

import json

import pytest
from indexing.corpora import run_python, write_parts
from small_corpus import TEXTS

from compositionality.store import java

IMPORTS = """
import socket, sys
def refuse(*arguments):
    raise AssertionError("the network was touched")
socket.socket.connect = socket.getaddrinfo = refuse
from compositionality import METRICS, Scorer
from compositionality.store import read_info
from indexer import build_index
read_info(sys.argv[1])
assert Scorer.open(sys.argv[1]).score("red tape", metrics=["lin"]).frequency
print([name for name in ("jnius", "pyserini") if name in sys.modules])
"""

BUILD_AND_SCORE = """
import json, os, sys
from compositionality import Scorer
from compositionality.store import java
from indexer import build_index
build_index(*sys.argv[1:])
pearson = Scorer.open(sys.argv[2]).score("red tape").metrics["pearson"].value
print(json.dumps([pearson, java.versions()["java"], os.environ["JAVA_HOME"]]))
"""

POOLS = """
import json, multiprocessing, sys
from compositionality import CompositionalityError, Scorer

def opened(phrase):
    return Scorer.open(sys.argv[1]).score(phrase).metrics["pearson"].value

def inherited(phrase):
    return scorer.score(phrase).metrics["pearson"].value

def in_pool(method, function):
    with multiprocessing.get_context(method).Pool(1) as pool:
        try:
            return pool.apply_async(function, ["red tape"]).get(200)
        except CompositionalityError as error:
            return str(error)

if __name__ == "__main__":
    scorer = Scorer.open(sys.argv[1])
    serial = inherited("red tape")
    forked = [in_pool("fork", function) for function in (opened, inherited, scorer.score)]
    print(json.dumps([serial, in_pool("spawn", opened), inherited("red tape"), forked]))
"""


@pytest.fixture
def pearson(scorer):
    return scorer.score("red tape").metrics["pearson"].value


def test_opening_and_counting_start_no_java_and_touch_no_network(small_index):
    assert run_python("-c", IMPORTS, small_index) == "[]\n"


@pytest.mark.parametrize("home", ["Java 17", "empty folder"])
def test_java_home_and_an_ascii_locale_do_not_matter(home, tmp_path, pearson):
    other = tmp_path / "java"
    other.mkdir()
    if home == "Java 17":
        # Laid out as one, with a library that would not load.
        (other / "lib/server").mkdir(parents=True)
        (other / "lib/server/libjvm.so").write_text("Java 17")
        (other / "release").write_text('JAVA_VERSION="17.0.9"\n')
    variables = {"JAVA_HOME": str(other), "JDK_HOME": str(other), "LC_ALL": "C"}
    variables["PYTHONUTF8"] = "0" if home == "Java 17" else "1"
    source = write_parts(tmp_path / "cor pus é", TEXTS)
    index = tmp_path / "mon índex #1 100% 語"
    said = json.loads(run_python("-c", BUILD_AND_SCORE, source, index, variables=variables))
    assert (said[0], said[1][:3], said[2]) == (pearson, "21.", str(other))
    assert {path.name for path in tmp_path.iterdir()} == {"java", source.name, index.name}


def test_a_mac_with_1_6_in_its_path_is_not_taken_for_java_6(tmp_path, monkeypatch):
    home = tmp_path / "3.11.6" / "java"
    (home / "lib").mkdir(parents=True)
    (home / "lib/libjli.dylib").touch()
    java.versions()
    from jnius.env import get_java_setup

    found = []

    def start(_):
        found.append(get_java_setup("darwin").get_jnius_lib_location())

    monkeypatch.setattr("jnius.autoclass", start)
    java._import_jnius(home)
    assert found == [str(home / "lib/libjli.dylib")]


def test_a_spawned_pool_answers_and_a_forked_one_says_to_spawn(tmp_path, small_index, pearson):
    (tmp_path / "pools.py").write_text(POOLS)
    *answers, forked = json.loads(run_python(tmp_path / "pools.py", small_index))
    assert answers == [pearson] * 3
    assert ["spawn" in message for message in forked] == [True] * 3
