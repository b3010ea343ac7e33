"""The synonyms file, loaded by Lucene's own parser."""

import json
import subprocess
import sys

from compositionality.discovery import discover, synonyms_file
from compositionality.results import Idiom

# In a process of its own, since this one may call Java only from the library's thread.
ANALYSE = """
import json, sys
from compositionality.store.java import java_class as java
rules, texts = json.load(sys.stdin)
def analysis(name):
    return java("org.apache.lucene.analysis." + name)
def reader(text):
    return java("java.io.StringReader")(text)
analyzer = analysis("standard.StandardAnalyzer")()
parser = analysis("synonym.SolrSynonymParser")(True, True, analyzer)
parser.parse(reader(rules))
synonyms, answers = parser.build(), []
for text in texts:
    plain = analyzer.tokenStream("", text)
    stream = analysis("synonym.SynonymGraphFilter")(plain, synonyms, False)
    term = stream.addAttribute(analysis("tokenattributes.CharTermAttribute"))
    stream.reset()
    answers.append([])
    while stream.incrementToken():
        answers[-1].append(term.toString())
    stream.end()
    stream.close()
print(json.dumps(answers))
"""


def idiom(phrase, *forms):
    return Idiom(phrase, 0.1, 5, 5, "other", False, list(forms))


def test_lucene_keeps_every_form_of_every_phrase_whole(planted, own_cache):
    found = discover(planted, top=None)
    odd = [
        idiom("drag one's feet", "dragged his feet"),
        idiom("café society", "café society"),
        idiom("take place", "took place", "take the place"),
        idiom("take the place", "take the place"),
        idiom("#1 fan, club => x\\", "#1 fan, club => x\\"),
    ]
    expected = {
        "He kicked the bucket over Red-Tape": ["he", "kick_the_bucket", "over", "red_tape"],
        "tape red": ["tape", "red"],
        "dragged his feet in café society": ["drag_ones_feet", "in", "café_society"],
        "took place, take the place": ["take_place", "take_the_place"],
    }
    odd.append(idiom("make sense", "makes sense", "makes no sense"))
    expected["makes sense, makes no sense"] = ["make_sense", "makes", "no", "sense"]
    for each in found:
        inflected = [form for form in each.forms if len(form.split()) == len(each.phrase.split())]
        expected |= {form: [each.phrase.replace(" ", "_")] for form in inflected}
    given = json.dumps([synonyms_file(found + odd), list(expected)])
    done = subprocess.run(
        [sys.executable, "-c", ANALYSE], input=given, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    assert dict(zip(expected, json.loads(done.stdout), strict=True)) == expected
