import pytest

from compositionality.errors import SettingError
from compositionality.evaluation.gold import Gold, Rated
from compositionality.evaluation.plot import draw_bins, plot_bins
from compositionality.evaluation.ratings import Report, agreement


@pytest.fixture(scope="module")
def report():
    gold = Gold(tuple(Rated(i, f"phrase {i}", i) for i in range(9)))
    metrics = {
        "chebyshev": agreement(range(9, 0, -1), -1, gold),
        "lin": agreement([None] * 9, 1, gold),
        "frequency": agreement([0] * 9, 1, gold),
    }
    # Between dollar signs, matplotlib would take a file's name for a formula.
    return Report("index:abc", r"cost $\x$.csv", 9, 0, metrics, [], [])


def test_each_metric_has_a_panel_with_its_bins(report):
    distance, missing, constant = draw_bins(report).axes
    assert distance.get_title() == "chebyshev\nSpearman 1.00, 9 of 9 scored"
    assert distance.lines[0].get_xydata().tolist() == [[3, 0.25], [7.5, 0.8125]]
    assert "should rise" in distance.get_xlabel()
    assert [text.get_text() for text in missing.texts] == ["no values"]
    assert "undefined" in constant.get_title()


@pytest.mark.parametrize(
    ("name", "start"), [("a.png", b"\x89PNG"), ("a.SVG", b"<?xml"), ("a.pdf", b"%PDF")]
)
def test_the_ending_gives_the_format(report, tmp_path, name, start):
    plot_bins(report, tmp_path / name)
    assert (tmp_path / name).read_bytes().startswith(start)


@pytest.mark.parametrize(
    ("name", "message"),
    [("a.csv", "end it in .png"), ("absent/a.png", "create the folder"), ("b.svg", "directory")],
)
def test_a_path_that_cannot_take_the_plot_is_named(report, tmp_path, name, message):
    (tmp_path / "b.svg").mkdir()
    with pytest.raises(SettingError, match=message):
        plot_bins(report, tmp_path / name)
