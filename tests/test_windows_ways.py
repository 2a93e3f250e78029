"""What Windows does differently. Each test also runs elsewhere, where it is simulated."""

import ctypes
import os
import subprocess
import sys
from pathlib import Path
from unittest.mock import Mock

from ltviz.cli import main
from ltviz.ui.application import switch_threads_often

ROOT = Path(__file__).parent.parent


def test_a_closed_pipe_ends_a_command_in_silence():
    reading, writing = os.pipe()
    os.close(reading)
    command = [sys.executable, "-m", "ltviz", "list"]
    run = subprocess.run(command, cwd=ROOT, stdout=writing, stderr=subprocess.PIPE)
    os.close(writing)
    assert (run.returncode, run.stderr) == (1, b"")


def test_windows_reports_a_closed_pipe_as_an_invalid_argument(capsys, monkeypatch):
    monkeypatch.setattr("ltviz.cli.answer", Mock(side_effect=OSError(22, "Invalid argument")))
    with monkeypatch.context() as patch:
        patch.setattr(sys, "stdout", None)
        for platform, said in (("win32", ""), ("linux", "ltviz: [Errno 22] Invalid argument\n")):
            patch.setattr(sys, "platform", platform)
            assert main(["list"]) == 1 and capsys.readouterr().err == said


def test_exporting_over_an_open_file_says_to_close_it(capsys, monkeypatch, tmp_path):
    (output := tmp_path / "a.csv").write_text("earlier")
    if sys.platform != "win32":
        monkeypatch.setattr(Path, "replace", Mock(side_effect=PermissionError(13, "Access is denied")))
    with output.open():
        assert main(["export", "sample-complexity", "-o", str(output)]) == 2
    assert "open in another program" in capsys.readouterr().err
    assert output.read_text() == "earlier" and list(tmp_path.iterdir()) == [output]


def test_saving_outwaits_a_virus_scanner(monkeypatch, tmp_path):
    replace = Path.replace

    def refuse_once(draft, target):
        monkeypatch.setattr(Path, "replace", replace)
        raise PermissionError(13, "The file is being used by another process")

    monkeypatch.setattr(Path, "replace", refuse_once)
    assert main(["run", "shattering", "--save", str(tmp_path / "a.ltviz")]) == 0
    assert [path.name for path in tmp_path.iterdir()] == ["a.ltviz"]


def test_threads_wait_a_whole_tick_of_a_one_millisecond_clock(monkeypatch):
    monkeypatch.setattr(ctypes, "windll", windll := Mock(), raising=False)
    monkeypatch.setattr(sys, "setswitchinterval", set_interval := Mock())
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", "win32")
        switch_threads_often()
    # Python cuts the interval to whole microseconds, and then on Windows to whole milliseconds.
    assert int(1e6 * set_interval.call_args.args[0]) // 1000 == 1
    windll.winmm.timeBeginPeriod.assert_called_once_with(1)


def test_threads_start_while_an_export_loads_matplotlib():
    script = """
import threading, time
from ltviz.ui.application import prepare_process
prepare_process()
export = threading.Thread(target=__import__, args=["matplotlib.ft2font"])
export.start()
while export.is_alive():
    threading.Thread(target=int).start()
    time.sleep(0.0003)
"""
    environment = os.environ | {"QT_QPA_PLATFORM": "offscreen"}
    run = subprocess.run([sys.executable, "-c", script], cwd=ROOT, env=environment, timeout=120)
    assert run.returncode == 0
