"""The views that these labs open on."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Any

from ltviz.labs import kit as lt


def plain_view(*figures: str, controls: tuple[str, ...] | None = None) -> lt.View:
    """These figures, without the formula and its numbers."""
    return lt.View(figures, controls=controls, lines=("finding", "readouts", "about", "hint"))


def controls_but(
    experiments: Sequence[lt.Experiment[Any]], folded: Collection[lt.Field[Any]]
) -> tuple[str, ...]:
    """The controls that usually show, less those to fold away."""
    usual = (each for part in experiments for each in part.fields if not each.more and each not in folded)
    return tuple(dict.fromkeys(each.name for each in usual))


def with_everything(*presets: lt.Preset) -> list[lt.Preset]:
    """Examples that show the lab's whole page, however little it opens on."""
    return [replace(preset, view=lt.View()) for preset in presets]
