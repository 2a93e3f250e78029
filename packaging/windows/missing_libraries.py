"""Fails if the bundled Python needs a library that neither it nor Windows has: missing_libraries.py FOLDER.

The tests cannot show this, since Wine has libraries of its own, such as msvcp140, that Windows lacks.
"""

import re
import sys
from pathlib import Path

import pefile

OF_WINDOWS_10 = re.compile(
    r"(api-ms-win-.*|advapi32|authz|bcrypt|bcryptprimitives|cabinet|comctl32|comdlg32|crypt32|d3d9|d3d11"
    r"|d3d12|dwmapi|dwrite|dxgi|gdi32|icuuc|imm32|iphlpapi|kernel32|mpr|mscms|msi|msvcrt|netapi32|ntdll"
    r"|ole32|oleaut32|psapi|rpcrt4|setupapi|shell32|shlwapi|uiautomationcore|user32|userenv|uxtheme"
    r"|version|winmm|ws2_32|wtsapi32)\.dll"
)


def imported_by(binary: Path) -> set[str]:
    with pefile.PE(binary, fast_load=True) as image:
        table = image.OPTIONAL_HEADER.DATA_DIRECTORY[pefile.DIRECTORY_ENTRY["IMAGE_DIRECTORY_ENTRY_IMPORT"]]
        if not table.Size:
            return set()
        entries = image.parse_import_directory(table.VirtualAddress, table.Size, dllnames_only=True)
        return {entry.dll.decode().lower() for entry in entries}


def main(folder: Path) -> str | None:
    binaries = [path for path in folder.rglob("*") if path.suffix in (".dll", ".pyd", ".exe")]
    bundled = {path.name.lower() for path in binaries}
    needs = {
        (path, name) for path in binaries for name in imported_by(path) if not OF_WINDOWS_10.fullmatch(name)
    }
    for source in (folder / "Lib/site-packages/ltviz").rglob("*.py"):
        modules = re.findall(r"PySide6\.(Qt\w+)", source.read_text(encoding="utf-8"))
        needs |= {(source, f"{module.lower()}.pyd") for module in modules}
    missing = [
        f"{path.relative_to(folder)} needs {name}" for path, name in sorted(needs) if name not in bundled
    ]
    return "\n".join(missing) or None


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])))
