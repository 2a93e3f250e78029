"""What the commands share: reading their options, and printing."""

import argparse
import json
import sys
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from ltviz.core.errors import InputError, quoted

if TYPE_CHECKING:
    from ltviz.api.request import Request

READ_OPTIONS = {
    "separator": "such as , or ; or tab or space",
    "decimal": "the decimal mark: . or ,",
    "header": "yes, no, or the header's line number",
    "sheet": "a workbook's sheet, or the arrays of a mat or npz file, such as Xval,yval",
    "encoding": "such as utf-8 or cp1251",
}
ROLES = "feature, target, name, split, unused, quantity or category; may be repeated"


def request_of(arguments: argparse.Namespace) -> "Request":
    from ltviz.api.request import Request

    settings = {}
    for setting in arguments.set:
        name, equals, value = setting.partition("=")
        if not equals:
            raise InputError(f"--set takes NAME=VALUE, not {quoted(setting)}.")
        settings[name.strip()] = value
    return Request(
        arguments.target,
        arguments.preset,
        settings,
        arguments.scene,
        reading_of(arguments),
        roles_of(arguments),
    )


def reading_of(arguments: argparse.Namespace) -> dict[str, Any]:
    return {name: value for name in (*READ_OPTIONS, "transpose") if (value := getattr(arguments, name))}


def roles_of(arguments: argparse.Namespace) -> list[tuple[str, str]]:
    pairs = []
    for role in arguments.role:
        # A column's name may hold an equals sign.
        column, equals, word = role.rpartition("=")
        if not equals:
            raise InputError(f"--role takes COLUMN=WORD, not {quoted(role)}.")
        pairs.append((column.strip(), word.strip()))
    return pairs


def answer(arguments: argparse.Namespace, data: object, text: str) -> None:
    print(json.dumps(data, indent=2, allow_nan=False) if arguments.json else text, flush=True)


def warn(warnings: Iterable[str], where: str = "") -> None:
    for warning in warnings:
        print(f"ltviz: Warning{where}: {warning}", file=sys.stderr)
