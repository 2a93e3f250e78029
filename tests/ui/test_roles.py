"""Changing columns' roles, typing features and choosing a test table, by mouse."""

from PySide6.QtTest import QTest
from PySide6.QtWidgets import QCheckBox, QComboBox, QFileDialog, QLabel, QLineEdit, QMenu, QTableView

from ltviz.ui.data.table_dialog import TableDialog
from tests import driving
from tests.driving import LEFT, dialog, open_lab, settle, value, wait_until

ROWS = "".join(
    f"{k},{k * 7 % 11 + 0.5},{k % 3 * 10},{k * k % 13 + 0.25},{k % 5 + k / 9}\n" for k in range(1, 31)
)
CELLS = "id,a,zone,b,c\n" + ROWS


def about(window):
    settle(window)
    return window.page.stage.findChild(QLabel, "about").text()


def previewing(window):
    preview = dialog(window, TableDialog)
    wait_until(lambda: preview.table is not None)
    return preview


def click_role(preview, column, word):
    view = preview.findChild(QTableView)
    QTest.mouseClick(view.viewport(), LEFT, pos=view.visualRect(view.model().index(0, column)).center())
    menu = dialog(view, QMenu)
    action = next(each for each in menu.actions() if each.text().startswith(word))
    QTest.mouseClick(menu, LEFT, pos=menu.actionGeometry(action).center())
    wait_until(lambda: preview.table is not None)


def use(window, preview):
    driving.press(preview, "Use this table")
    driving.finish_waiting(window)


def test_a_click_changes_a_role_and_keeps_the_target_and_the_test_table(window, tmp_path):
    session = open_lab(window, "regularization", model="columns")
    driving.paste_cells(window, CELLS)
    assert about(window) == "Predicts “c” (a guess) from “a”, “zone” and “b”. Leaves out “id”."
    session.change({session.lab.named["y"]: "b"})
    (tmp_path / "later.csv").write_text(CELLS)
    tests = driving.control(window, QComboBox, "test_data")
    tests.setCurrentText("Open a file…")
    tests.activated.emit(tests.currentIndex())
    driving.choose_file(dialog(window, QFileDialog), tmp_path / "later.csv")
    use(window, previewing(window))

    settle(window)
    driving.press(window.page.stage, "Column roles…")
    click_role(preview := previewing(window), 2, "Category")
    click_role(preview, 1, "Unused")
    use(window, preview)
    assert (
        about(window) == "Predicts “b” from “zone” and “c”; tested on “later.csv”. Leaves out “id” and “a”."
    )
    assert session.frame.readouts["features"] == ["zone = 10", "zone = 20", "c"]
    window.menus.actions["Undo"].trigger()
    assert "from “a”, “zone” and “c”" in about(window)


def test_features_can_be_typed(window):
    open_lab(window, "regularization", model="columns")
    driving.paste_cells(window, CELLS)
    driving.type_into(driving.control(window, QLineEdit, "features typed"), "a, max(a, b)")
    assert value(window, "features") == ["a", "max(a, b)"] and "“max(a, b)”" in about(window)


def test_a_table_is_transposed_in_the_preview(window):
    preview = TableDialog("gene,p,q,r\nabc,1.5,2,3\nxyz,4,5.5,6\n", window)
    preview.open()
    previewing(window).findChild(QCheckBox, "transpose").click()
    assert previewing(window).table.columns["xyz"].tolist() == [4, 5.5, 6]


def test_the_box_for_features_does_not_suggest_the_target(window):
    open_lab(window, "feature-selection", data="auto")
    suggestion = driving.control(window, QLineEdit, "features typed").placeholderText()
    assert suggestion == "Type, such as cylinders, cylinders^2"
