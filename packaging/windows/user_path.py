"""The installer's edit of the user's PATH: user_path.py add|remove FOLDER.

NSIS cuts strings at 1,024 characters, so it cannot do this without losing the end of a long PATH.
"""

import sys
import winreg
from contextlib import suppress

action, folder = sys.argv[1:]
with winreg.CreateKey(winreg.HKEY_CURRENT_USER, "Environment") as key:
    path, kind = "", winreg.REG_EXPAND_SZ
    with suppress(FileNotFoundError):
        path, kind = winreg.QueryValueEx(key, "Path")
    entries = [entry for entry in path.split(";") if entry.lower() != folder.lower()] if path else []
    if action == "add":
        entries.append(folder)
    if entries:
        winreg.SetValueEx(key, "Path", 0, kind, ";".join(entries))
    elif path:
        winreg.DeleteValue(key, "Path")
