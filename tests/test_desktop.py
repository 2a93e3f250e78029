"""`ltviz desktop` in a home of its own, and a launch without a usable display."""

import os
import plistlib
import shutil
import socket
import subprocess
import sys
import time
from pathlib import Path

import pytest
from PIL import Image

from ltviz.cli import desktop, main
from ltviz.core.errors import InputError
from ltviz.ui import launch

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="these use the tools of a Linux desktop")
TOOLS = ("desktop-file-validate", "update-desktop-database", "update-mime-database", "gio")
needs_tools = pytest.mark.skipif(not all(map(shutil.which, TOOLS)), reason=f"needs {', '.join(TOOLS)}")


def output(*words):
    return subprocess.run(words, capture_output=True, text=True, check=True).stdout


@pytest.fixture
def home(tmp_path, monkeypatch):
    """With a stand-in for ltviz-window, at an awkward path, that writes down its argument."""
    for name in ("XDG_DATA_HOME", "XDG_CONFIG_HOME"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("HOME", str(tmp_path))
    command = tmp_path / "Zoë’s \"$tools\" \\ 'here'" / "ltviz-window"
    command.parent.mkdir()
    command.write_text('#!/bin/sh\nprintf %s "$1" > "$HOME/part" && mv "$HOME/part" "$HOME/opened"\n')
    command.chmod(0o755)
    monkeypatch.setattr(desktop, "_window_command", lambda: command)
    (tmp_path / "week 1.ltviz").write_text("{}")
    return tmp_path


@needs_tools
def test_on_linux_a_file_of_scenes_opens_in_ltviz_until_the_entry_is_removed(home):
    share, scenes = home / ".local/share", home / "week 1.ltviz"
    assert main(["desktop"]) == main(["desktop"]) == 0
    assert output("desktop-file-validate", share / "applications/ltviz.desktop") == ""
    assert desktop.MIME_TYPE in output("gio", "info", "-a", "standard::content-type", scenes)
    assert (share / "icons/hicolor/scalable/apps/ltviz.svg").is_file()
    output("gio", "open", scenes)
    deadline = time.monotonic() + 60
    while not (home / "opened").exists() and time.monotonic() < deadline:
        time.sleep(0.02)
    assert (home / "opened").read_text() == str(scenes)

    (work := share / "ltviz/work").parent.mkdir()
    work.write_text("mine")
    assert main(["desktop", "--remove"]) == main(["desktop", "--remove"]) == 0
    assert desktop.MIME_TYPE not in output("gio", "info", "-a", "standard::content-type", scenes)
    files = [path for path in share.rglob("*") if path.is_file()]
    assert [path for path in files if "ltviz" in path.name or b"ltviz" in path.read_bytes()] == []
    assert work.read_text() == "mine"


def test_a_missing_tool_is_named(home, monkeypatch, capsys):
    monkeypatch.setenv("PATH", str(home))
    assert main(["desktop", "--remove"]) == 0
    assert main(["desktop"]) == 2 and "Install shared-mime-info" in capsys.readouterr().err


def test_on_macos_an_application_starts_the_window_and_claims_the_files(home, monkeypatch, capsys):
    monkeypatch.setattr(sys, "platform", "darwin")
    contents = home / "Applications/ltviz.app/Contents"
    assert main(["desktop"]) == main(["desktop"]) == 0
    about = plistlib.loads((contents / "Info.plist").read_bytes())
    assert about["CFBundleDocumentTypes"][0]["CFBundleTypeExtensions"] == ["ltviz"]
    with Image.open(contents / "Resources" / f"{about['CFBundleIconFile']}.icns") as icon:
        assert icon.format == "ICNS"
    output(contents / "MacOS" / about["CFBundleExecutable"], "week 1.ltviz")
    assert (home / "opened").read_text() == "week 1.ltviz"
    assert main(["desktop", "--remove"]) == 0 and not contents.parent.exists()

    contents.mkdir(parents=True)
    assert main(["desktop"]) == main(["desktop", "--remove"]) == 2
    assert "not made by this command" in capsys.readouterr().err and contents.exists()


def test_accelerate_too_is_held_to_one_thread(monkeypatch):
    monkeypatch.delenv("VECLIB_MAXIMUM_THREADS")
    assert main(["list"]) == 0 and os.environ["VECLIB_MAXIMUM_THREADS"] == "1"


@pytest.fixture
def session(tmp_path, monkeypatch):
    """The environment of a Wayland session whose compositor has gone."""
    monkeypatch.chdir(tmp_path)  # A socket's path must be short.
    monkeypatch.setattr(os, "environ", {"XDG_RUNTIME_DIR": ".", "WAYLAND_DISPLAY": "wayland-9"})
    monkeypatch.setattr(launch, "_load_plugin", lambda platform: None)
    return os.environ


@pytest.mark.parametrize("platform", ["", "wayland", "wayland;xcb"])
@pytest.mark.parametrize("socket_left", [False, True])
def test_a_stale_wayland_display_is_named(session, platform, socket_left):
    session["QT_QPA_PLATFORM"] = platform
    if socket_left:
        with socket.socket(socket.AF_UNIX) as compositor:
            compositor.bind("wayland-9")
    with pytest.raises(InputError, match="wayland-9, named by WAYLAND_DISPLAY, cannot be opened"):
        launch._check_display()


def test_wayland_is_left_for_x11_only_if_it_is_gone(session, monkeypatch):
    session["DISPLAY"] = ":9"
    monkeypatch.setattr(launch, "_check_x11", lambda display: None)
    with socket.socket(socket.AF_UNIX) as compositor:
        compositor.bind("wayland-9")
        compositor.listen()
        launch._check_display()
        assert "QT_QPA_PLATFORM" not in session
    Path("wayland-9").unlink()
    launch._check_display()
    assert session["QT_QPA_PLATFORM"] == "xcb"
