"""Gathers the licenses of everything in the bundle.

notices.py conda PREFIX          copies its packages' licenses into PREFIX/licenses
notices.py bundle BUNDLE PREFIX  writes BUNDLE/NOTICES.txt and BUNDLE/licenses
"""

import json
import re
import shutil
import sys
from collections.abc import Iterator
from importlib.metadata import Distribution, distribution, distributions
from pathlib import Path

HERE = Path(__file__).parent
LICENSE_FILE = re.compile(r"licen[cs]e|copying|notice", re.IGNORECASE)
FROM_DEBIAN = {
    "LGPL-3.0.txt": "/usr/share/common-licenses/LGPL-3",
    "GPL-3.0.txt": "/usr/share/common-licenses/GPL-3",
    "NSIS.txt": "/usr/share/doc/nsis/copyright",
}


def conda_packages(prefix: Path) -> Iterator[dict[str, str]]:
    """Except pip, which micromamba always adds and the bundle leaves out."""
    packages = (json.loads(path.read_bytes()) for path in sorted(prefix.glob("conda-meta/*.json")))
    return (package for package in packages if package["name"] != "pip")


def keep_conda_licenses(prefix: Path) -> None:
    for package in conda_packages(prefix):
        source = Path(package["extracted_package_dir"], "info/licenses")
        if package["license"] != "blessing":  # SQLite is in the public domain.
            shutil.copytree(source, prefix / "licenses" / package["name"])


def terms(wheel: Distribution) -> str:
    about = wheel.metadata
    classified = [line.split(" :: ")[-1] for line in about.get_all("Classifier", []) if "License ::" in line]
    return about.get("License-Expression") or ", ".join(classified) or about["License"].splitlines()[0]


def copy_licenses(wheel: Distribution, folder: Path) -> None:
    """A wheel that has no license file states its author and terms in its metadata."""
    listed = [
        file for file in wheel.files or () if LICENSE_FILE.search(str(file)) and ".py" not in file.suffix
    ]
    listed = [file for file in listed if "Commercial" not in file.name]
    for file in listed or [file for file in wheel.files or () if file.name == "METADATA"]:
        inside = [part for part in file.parts if part != "licenses" and not part.endswith(".dist-info")]
        (target := folder.joinpath(wheel.name, "-".join(inside))).parent.mkdir(exist_ok=True)
        shutil.copyfile(file.locate(), target)


def write_notices(bundle: Path, prefix: Path) -> None:
    folder = shutil.copytree(prefix / "licenses", bundle / "licenses")
    for name, source in FROM_DEBIAN.items():
        shutil.copyfile(source, folder / name)
    rows = [(each["name"], each["version"], each["license"]) for each in conda_packages(prefix)]
    wheels = [*distributions(path=[str(bundle / "python/Lib/site-packages")]), distribution("distlib")]
    for wheel in wheels:
        if wheel.name != "ltviz":
            copy_licenses(wheel, folder)
            rows.append((wheel.name, wheel.version, terms(wheel)))
    rows.sort(key=lambda row: row[0].lower())
    table = "\n".join(f"  {name:20}{version:14}{license}" for name, version, license in rows)
    qt = next(wheel.version for wheel in wheels if wheel.name == "shiboken6")
    text = (HERE / "NOTICES.txt").read_text(encoding="utf-8").format(table=table, qt=qt)
    (bundle / "NOTICES.txt").write_text(text, encoding="utf-8", newline="\r\n")


if __name__ == "__main__":
    {"conda": keep_conda_licenses, "bundle": write_notices}[sys.argv[1]](*map(Path, sys.argv[2:]))
