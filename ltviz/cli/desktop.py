"""`ltviz desktop`: an entry in the user's menu or Applications folder, which also opens .ltviz files."""

import argparse
import os
import re
import shlex
import shutil
import sys
from contextlib import suppress
from pathlib import Path

from ltviz import __version__
from ltviz.core.errors import InputError
from ltviz.resources import RESOURCES

MIME_TYPE = "application/x-ltviz"
_KIND = "ltviz scenes"
_MIME_INFO = f"""<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="{MIME_TYPE}">
    <comment>{_KIND}</comment>
    <icon name="ltviz"/>
    <glob pattern="*.ltviz"/>
  </mime-type>
</mime-info>
"""
_BUNDLE_ID = "org.ltviz.ltviz"


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--remove", action="store_true", help="take them out again; your work stays")


def run(arguments: argparse.Namespace) -> None:
    """Add ltviz and its file type to your desktop, on Linux or macOS."""
    if (install := {"linux": _on_linux, "darwin": _on_macos}.get(sys.platform)) is None:
        raise InputError("This command is for Linux and macOS. On Windows, the installer does the same.")
    entry = install(arguments.remove)
    print(f"Removed {entry}." if arguments.remove else f"Added {entry}. A double click opens .ltviz files.")


def _window_command() -> Path:
    from importlib.metadata import distributions

    for file in (file for each in distributions(name="ltviz") for file in each.files or ()):
        if file.name == "ltviz-window":
            return Path(os.path.normpath(str(file.locate())))
    raise InputError("The command ltviz-window is not installed. Run pip install again, and then this.")


def _write(files: dict[Path, bytes]) -> None:
    from ltviz.files.atomic import replacing

    for path, content in files.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        with replacing(path) as stream:
            stream.write(content)


def _on_linux(remove: bool) -> Path:
    import subprocess

    share = Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local/share")
    entry, types = share / "applications/ltviz.desktop", share / "mime/packages/ltviz.xml"
    icon = share / "icons/hicolor/scalable/apps/ltviz.svg"
    if remove:
        for path in (entry, types, icon):
            path.unlink(missing_ok=True)
    else:
        text, picture = _desktop_entry(_window_command()), (RESOURCES / "icons/ltviz.svg").read_bytes()
        _write({entry: text.encode(), types: _MIME_INFO.encode(), icon: picture})
    with suppress(FileNotFoundError):
        # Desktops look for new icons when the theme's folder changes.
        os.utime(share / "icons/hicolor")
    for tool, package, folder in (
        ("update-mime-database", "shared-mime-info", share / "mime"),
        ("update-desktop-database", "desktop-file-utils", entry.parent),
    ):
        if not folder.is_dir():
            continue
        if not shutil.which(tool):
            raise InputError(f"The file type needs {tool}. Install {package}, and run this again.")
        if (done := subprocess.run([tool, folder], capture_output=True, text=True)).returncode:
            raise InputError(f"{tool} failed: {done.stderr.strip()}")
    return entry


def _desktop_entry(command: Path) -> str:
    """Exec is escaped twice: as a word of a command, and like every other value."""
    word = str(command)
    if not re.fullmatch(r"[\w./+-]+", word):
        word = '"' + re.sub(r'["`$\\]', r"\\\g<0>", word).replace("%", "%%") + '"'
    keys = {
        "Type": "Application",
        "Name": "ltviz",
        "Comment": "Statistical learning theory that you can touch",
        "Icon": "ltviz",
        "Exec": f"{word} %f",
        "TryExec": str(command),
        "MimeType": f"{MIME_TYPE};",
        "Categories": "Education;Math;",
        "Keywords": "machine learning;statistics;VC dimension;PCA;",
        "StartupWMClass": "ltviz",
    }
    escapes = str.maketrans({"\\": r"\\", "\n": r"\n"})
    return "[Desktop Entry]\n" + "".join(f"{key}={value.translate(escapes)}\n" for key, value in keys.items())


def _on_macos(remove: bool) -> Path:
    import platform
    import plistlib

    bundle = Path.home() / "Applications/ltviz.app"
    about, starter = bundle / "Contents/Info.plist", bundle / "Contents/MacOS/ltviz"
    if bundle.exists() and not (about.is_file() and _BUNDLE_ID.encode() in about.read_bytes()):
        raise InputError(f"{bundle} was not made by this command, so it stays as it is.")
    if remove:
        if bundle.exists():
            shutil.rmtree(bundle)
        return bundle
    properties = {
        "CFBundleName": "ltviz",
        "CFBundleIdentifier": _BUNDLE_ID,
        "CFBundlePackageType": "APPL",
        "CFBundleShortVersionString": __version__,
        "CFBundleExecutable": starter.name,
        "CFBundleIconFile": "ltviz",
        "CFBundleDocumentTypes": [
            {"CFBundleTypeName": _KIND, "CFBundleTypeExtensions": ["ltviz"], "CFBundleTypeRole": "Editor"}
        ],
        # A script has no architecture, and would be started under Rosetta.
        "LSArchitecturePriority": [platform.machine()],
        "NSHighResolutionCapable": True,
    }
    script = f'#!/bin/sh\nexec {shlex.quote(str(_window_command()))} "$@"\n'
    icon = {bundle / "Contents/Resources/ltviz.icns": (RESOURCES / "icons/ltviz.icns").read_bytes()}
    _write({about: plistlib.dumps(properties), starter: script.encode(), **icon})
    starter.chmod(0o755)
    return bundle
