"""The installed program, as a student meets it. .ci/test-windows runs this with the portable zip's Python.

The tests run in order, and the last one uninstalls.
"""

import ctypes
import json
import os
import subprocess
import sys
import time
import winreg
from contextlib import contextmanager, suppress
from ctypes import wintypes
from pathlib import Path

import pytest

import ltviz
from ltviz.api.options import FORMATS
from ltviz.labs.catalog import CATALOG
from tests.files import test_formats as formats

INSTALLER = os.environ["LTVIZ_INSTALLER"]
INSTALLED = Path(os.environ["LOCALAPPDATA"], "Programs/ltviz")
PORTABLE = Path(sys.executable).parents[1]
PYTHONW = INSTALLED / "python/pythonw.exe"
WORK = Path(os.environ["APPDATA"], "ltviz")
SHORTCUT = Path(os.environ["APPDATA"], "Microsoft/Windows/Start Menu/Programs/ltviz.lnk")
LISTING = r"Software\Microsoft\Windows\CurrentVersion\Uninstall\ltviz"
FILE_KEYS = (".ltviz", r"ltviz.scenes\shell\open\command")
LONG_PATH = ";".join(rf"%USERPROFILE%\program {k}" for k in range(100))
USER32, WM_CLOSE = ctypes.windll.user32, 0x10


def setting(key, name=""):
    with suppress(FileNotFoundError), winreg.OpenKey(winreg.HKEY_CURRENT_USER, key) as opened:
        return winreg.QueryValueEx(opened, name)[0]


def change_setting(key, name, value, kind=winreg.REG_SZ):
    with winreg.CreateKey(winreg.HKEY_CURRENT_USER, key) as opened:
        winreg.SetValueEx(opened, name, 0, kind, value)


def wait_for(condition, seconds=300):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, "timed out"
        time.sleep(0.2)
    return found


def shown(title):
    window = USER32.FindWindowW(None, title)
    return USER32.IsWindowVisible(window) and window


@contextmanager
def window(title, status=0):
    """Waits for it to appear. Afterward it is closed, and its process must end with this status."""
    handle, process = wait_for(lambda: shown(title)), wintypes.DWORD()
    USER32.GetWindowThreadProcessId(handle, ctypes.byref(process))
    opened = ctypes.windll.kernel32.OpenProcess(0x100400, False, process)  # To wait, and to ask.
    try:
        yield
    finally:
        USER32.PostMessageW(handle, WM_CLOSE, 0, 0)
        ctypes.windll.kernel32.WaitForSingleObject(opened, 120_000)
    ctypes.windll.kernel32.GetExitCodeProcess(opened, ctypes.byref(ended := wintypes.DWORD()))
    assert ended.value == status


def command(*words, folder=INSTALLED, **options):
    run = subprocess.run([folder / "ltviz.exe", *words], capture_output=True, encoding="utf-8", **options)
    assert run.returncode == 0, run.stderr
    return run.stdout


@pytest.fixture(scope="module")
def double_click():
    # Windows lays the user's file types over the machine's. Wine reads only the machine's.
    for key in FILE_KEYS:
        winreg.SetValue(winreg.HKEY_CLASSES_ROOT, key, winreg.REG_SZ, setting(rf"Software\Classes\{key}"))
    return os.startfile


@pytest.fixture(scope="module")
def lecture():
    path = Path.home() / "Documents/Week 3 – ε & δ 第三.ltviz"
    command("run", "sample-complexity", "--save", path)
    return path


def test_the_command_is_on_the_path_under_an_awkward_user_name():
    assert " " in Path.home().name and not Path.home().name.isascii()
    assert str(INSTALLED) in setting("Environment", "Path").split(";")
    assert command("--version").strip() == f"ltviz {setting(LISTING, 'DisplayVersion')}"
    assert subprocess.run([INSTALLED / "ltviz.exe", "run", "nowhere"], capture_output=True).returncode == 2


def test_another_python_on_the_computer_changes_nothing(tmp_path):
    (tmp_path / "numpy.py").write_text("raise SystemExit(9)")
    (tmp_path / "a.xls").write_bytes(formats.XLS)
    other = {"PYTHONPATH": str(tmp_path), "PYTHONHOME": str(tmp_path)}
    assert command("table", "a.xls", cwd=tmp_path, env=os.environ | other).startswith("3 rows")


def test_every_module_comes_compiled_and_its_licenses_with_it():
    sources = (INSTALLED / "python/Lib").rglob("*.py")
    tag = sys.implementation.cache_tag
    assert [s for s in sources if not (s.parent / f"__pycache__/{s.stem}.{tag}.pyc").exists()] == []
    notices = (INSTALLED / "NOTICES.txt").read_text(encoding="utf-8")
    assert all(name in notices for name in ("PySide6_Essentials", "libheif", "numpy", "openssl"))
    assert "LESSER GENERAL PUBLIC LICENSE" in (INSTALLED / "licenses/LGPL-3.0.txt").read_text()


@pytest.mark.parametrize("lab", CATALOG)
def test_every_lab_is_drawn_by_the_command(lab, tmp_path):
    command("export", lab, "-o", tmp_path / "é.png", "--dpi", "60")
    assert (tmp_path / "é.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize("ending", FORMATS)
def test_every_format_is_written_by_the_command(ending, tmp_path):
    command("export", "sample-complexity", "--dpi", "60", "-o", output := tmp_path / f"ε δ.{ending}")
    signs = {"pdf": b"%PDF", "svg": b"<svg", "png": b"PNG", "csv": b",", "gif": b"GIF89a"}
    assert signs[ending] in output.read_bytes()[:500]


@pytest.mark.parametrize(
    ("name", "contents", "takes"),
    [
        ("a.mat", formats.mat(X=formats.X), "table"),
        ("a.xls", formats.XLS, "table"),
        ("a.ods", formats.ods("".join(formats.ods_row(k * k, 1, 2) for k in range(4))), "table"),
        ("a.heic", formats.HEIC, "picture"),
    ],
    ids=["MATLAB", "xls", "ods", "HEIC"],
)
def test_the_readers_with_a_process_of_their_own_need_no_console(name, contents, takes, tmp_path):
    (tmp_path / name).write_bytes(contents)
    script = (
        "import sys, pathlib, ltviz.files.own_data as own; assert sys.stdout is None;"
        "data = own.from_path(pathlib.Path(sys.argv[1]), sys.argv[2]);"
        "pathlib.Path('read').write_text(type(data).__name__)"
    )
    run = subprocess.run(
        [PYTHONW, "-I", "-c", script, name, takes], cwd=tmp_path, creationflags=subprocess.DETACHED_PROCESS
    )
    assert run.returncode == 0 and (tmp_path / "read").read_text().lower() == takes


def test_the_start_menu_opens_the_window():
    os.startfile(SHORTCUT)
    with window("ltviz"):
        wait_for(WORK.exists)


def test_a_double_click_opens_the_file(double_click, lecture):
    double_click(lecture)
    with window(f"{lecture.name} – ltviz"):
        assert not shown("ltviz")


def test_a_double_click_on_a_damaged_file_says_so(double_click, tmp_path):
    (tmp_path / "a.ltviz").write_text("{")
    double_click(tmp_path / "a.ltviz")
    with window("ltviz", status=2):
        pass


def test_the_portable_zip_runs_where_it_is_unpacked(lecture):
    assert json.loads(command("run", lecture, "--json", folder=PORTABLE))["lab"] == "sample-complexity"
    subprocess.run([PORTABLE / "ltviz-window.exe", lecture.name], cwd=lecture.parent, check=True)
    with window(f"{lecture.name} – ltviz"):
        pass


def test_nothing_is_replaced_or_removed_while_the_program_runs(double_click, lecture):
    double_click(lecture)
    with window(f"{lecture.name} – ltviz"):
        assert subprocess.run([INSTALLER, "/S"]).returncode == 2
        # With _?= the uninstaller runs in place, so that it can be waited for.
        assert subprocess.run(f'"{INSTALLED}\\ltviz-uninstall.exe" /S _?={INSTALLED}').returncode == 2
    assert command("list")


def kept_work():
    return {path: path.read_bytes() for path in WORK.rglob("*") if path.is_file()}


def test_an_upgrade_leaves_nothing_of_the_older_version_and_keeps_the_work():
    (dropped := INSTALLED / "python/Lib/site-packages/ltviz/dropped.py").touch()
    (INSTALLED / "python/Lib/site-packages/ltviz/__init__.py").write_text("__version__ = '0.1.0'")
    change_setting(LISTING, "DisplayVersion", "0.1.0")
    change_setting("Environment", "Path", f"{INSTALLED};{LONG_PATH}", winreg.REG_EXPAND_SZ)
    before = kept_work()
    subprocess.run([INSTALLER, "/S"], check=True)
    assert not dropped.exists() and before and kept_work() == before
    assert command("--version").split()[1] == setting(LISTING, "DisplayVersion") == ltviz.__version__
    assert setting("Environment", "Path") == f"{LONG_PATH};{INSTALLED}"


def test_uninstalling_removes_all_but_the_students_work(lecture):
    (stray := INSTALLED / "saved here.ltviz").write_bytes(lecture.read_bytes())
    before = kept_work()
    subprocess.run(setting(LISTING, "QuietUninstallString"), check=True)
    wait_for(lambda: setting(LISTING, "DisplayName") is None)
    assert list(INSTALLED.iterdir()) == [stray] and not SHORTCUT.exists()
    assert not any(setting(rf"Software\Classes\{key}") for key in FILE_KEYS)
    assert setting("Environment", "Path") == LONG_PATH
    assert kept_work() == before and lecture.exists()
