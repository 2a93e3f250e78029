import pytest
from PySide6.QtCore import QEvent, QPoint
from PySide6.QtGui import QHelpEvent
from PySide6.QtWidgets import QApplication, QToolTip

from ltviz.api.glossary import explanations
from tests.driving import open_lab, views


@pytest.mark.parametrize(
    ("text", "terms"),
    [
        ("Degree 9 overfits: its true error is 0.3.", {"Overfitting", "True error"}),
        ("Hoeffding’s bound for ε", {"Hoeffding's inequality", "Epsilon"}),
        ("The cross-validation folds", {"Cross validation"}),
    ],
)
def test_terms_are_found_as_they_are_written(text, terms):
    assert terms <= set(explanations(text))


def test_parts_of_other_words_are_no_terms():
    assert explanations("Singapore’s unbiased ms") == {}


def test_a_name_from_the_data_is_no_term():
    assert list(explanations("“weight” and “car margin” predict “mpg” with bias")) == ["mpg", "Bias"]


def hover(widget, at):
    QApplication.sendEvent(widget, QHelpEvent(QEvent.Type.ToolTip, at, widget.mapToGlobal(at)))
    return QToolTip.text()


def test_a_hover_explains_the_finding_the_legend_and_the_readouts(window):
    session = open_lab(window, "bias-variance", view="parts")
    session.compose(type(session.view)(figures=("sweep",)))
    stage = window.page.stage
    assert "<b>Test set.</b>" in hover(stage.finding.label, QPoint(20, 10))
    assert "<b>Variance.</b>" in hover(views(window)["sweep"].viewport(), QPoint(60, 12))
    assert "<b>Bias.</b>" in hover(stage.readouts, QPoint(5, 5))
