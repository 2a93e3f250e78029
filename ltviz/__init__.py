"""Statistical learning theory that you can touch.

>>> import ltviz
>>> ltviz.run("sample-complexity", hypotheses=79200, epsilon=0.05, delta=0.01).readouts["answer"]
318
"""

from __future__ import annotations

import os
from collections.abc import Mapping
from typing import TYPE_CHECKING

from ltviz.core.errors import InputError, quoted

if TYPE_CHECKING:
    from ltviz.api.script_result import ScriptResult

__all__ = ["InputError", "run"]
__version__ = "0.4.0"


def run(
    lab: str | os.PathLike[str],
    /,
    preset: str | None = None,
    scene: int | None = None,
    *,
    separator: str | None = None,
    decimal: str | None = None,
    header: str | int | None = None,
    sheet: str | int | None = None,
    encoding: str | None = None,
    transpose: bool = False,
    roles: Mapping[str, str] | None = None,
    **fields: object,
) -> ScriptResult:
    """Run a lab, or one scene of a .ltviz file, with these fields set. Bad input raises InputError.

    A field that Python reserves takes a trailing underscore: `lambda_`. The options from `separator` to
    `transpose` say how to read the files given as data, and `roles` gives columns of `data` their roles.
    """
    from ltviz.api.request import Request

    settings = {name.removesuffix("_"): value for name, value in fields.items()}
    if transpose not in (True, False):
        raise InputError(f"transpose must be True or False, not {quoted(transpose)}.")
    if not isinstance(roles, Mapping | None):
        raise InputError(f'roles must be a dict such as {{"origin": "category"}}, not {quoted(roles)}.')
    options = {"separator": separator, "decimal": decimal, "header": header, "sheet": sheet}
    options |= {"encoding": encoding, "transpose": transpose or None}
    reading = {name: value for name, value in options.items() if value is not None}
    pairs = [(str(column), str(word)) for column, word in (roles or {}).items()]
    return Request(os.fspath(lab), preset, settings, scene, reading, pairs).run()
