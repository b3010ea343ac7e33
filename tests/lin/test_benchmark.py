"""The benchmark's figures, on a thesaurus whose overlap is known."""

from benchmarks import lin
from compositionality.text.tags import Tag


def entry(word, similar):
    rows = "".join(f"{other}\t0.1\n" for other in similar)
    return f"({word} (desc 12.5) (sims\n{rows}))\n"


def test_the_benchmark_measures_overlap_and_agreement(
    matched, matched_index, parsed_index, tmp_path, capsys
):
    index = matched.index
    terms = index.thesaurus.entries(Tag.ADJECTIVE, index.vocabulary.ids(["blue"]))[0][0]
    ours = [index.vocabulary[term] for term in terms if term >= 0]
    # Names and phrases take no place among his ten, which only our first word is in.
    his = ['"navy blue"', "Prussian", *(letter * 3 for letter in "abcdefghi"), *ours]
    for name in lin.FILES.values():
        (tmp_path / name).write_text(entry('"a few"', ["two"]) + entry("blue", his))
    (tmp_path / "gold.tsv").write_text("reject tape\t0\nblue car\t4\npaint the car\t4\nzorb q\t4\n")
    options = ["--gold", tmp_path / "gold.tsv", "--thesaurus", tmp_path]
    lin.main([str(argument) for argument in (matched_index, parsed_index, *options)])

    first = capsys.readouterr().out.split("\n# ")[1]
    assert "Spearman 1.000 [1.00, 1.00], 3 of 4 rows scored" in first
    assert f"in his first ten: {1 / len(ours):.1%}" in first
    assert "anywhere in his entry: 100.0%" in first
    same = list(lin.against_each_other(index, index))
    assert same
    assert all(line.count("100%") == 3 for line in same)
