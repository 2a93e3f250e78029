"""Started by a double click or under pythonw, nobody sees what is printed."""

import ctypes
import sys
from unittest.mock import Mock

import pytest
from PySide6.QtWidgets import QMessageBox

import ltviz
from ltviz.cli import main, windowed


@pytest.fixture
def dialogs(qapp, monkeypatch):
    shown = []
    monkeypatch.setattr(QMessageBox, "exec", lambda box: shown.append((box.text(), box.detailedText())))
    return shown


def lose_console(monkeypatch):
    monkeypatch.setattr(sys, "stdout", None)
    monkeypatch.setattr(sys, "stderr", None)


@pytest.mark.parametrize(
    ("word", "status", "message"),
    [
        ("missing.ltviz", 2, "Cannot open missing.ltviz"),
        ("damaged.ltviz", 2, "damaged.ltviz"),
        ("--nothing", 2, "unrecognized arguments: --nothing"),
        ("--version", 0, ltviz.__version__),
    ],
)
@pytest.mark.parametrize("start", [main, windowed])
def test_what_keeps_the_window_from_opening_comes_as_a_dialog(
    start, word, status, message, dialogs, monkeypatch, tmp_path
):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "damaged.ltviz").write_text('{"format":')
    if start is main:
        lose_console(monkeypatch)
    assert start([word]) == status
    ((text, details),) = dialogs
    assert message in text and not details


def test_a_crash_at_the_start_comes_as_a_dialog_with_its_traceback(dialogs, monkeypatch):
    monkeypatch.setattr("ltviz.ui.application.run_window", lambda request: {}["theme"])
    lose_console(monkeypatch)
    assert windowed([]) == 1
    ((text, details),) = dialogs
    assert text == "ltviz could not start (KeyError: 'theme')." and "Traceback" in details


def test_windows_itself_says_that_qt_cannot_be_loaded(monkeypatch):
    monkeypatch.setattr(ctypes, "windll", windll := Mock(), raising=False)
    with monkeypatch.context() as patch:
        patch.setitem(sys.modules, "PySide6.QtWidgets", None)
        patch.setattr(sys, "platform", "win32")
        assert windowed([]) == 2
    assert "Qt cannot be loaded" in windll.user32.MessageBoxW.call_args.args[1]


def test_the_other_commands_never_wait_for_a_click(dialogs, monkeypatch, tmp_path):
    lose_console(monkeypatch)
    assert main(["run", "shattering", "--save", str(tmp_path / "a.ltviz")]) == 0
    assert main(["run", "nowhere"]) == 2
    assert (tmp_path / "a.ltviz").exists() and not dialogs
