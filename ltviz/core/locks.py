"""What a construction question leaves to the student."""

from collections.abc import Mapping
from contextlib import suppress

from ltviz.core.errors import InputError
from ltviz.core.points import PointList
from ltviz.core.scene import Scene
from ltviz.core.state import State


def default_unlocked(scene: Scene, solution: Mapping[str, object]) -> tuple[str, ...]:
    """The fields that the solution touches. Any lock also bars the examples, buttons and handoffs."""
    lab = scene.lab
    free = set(map(lab.find, solution))
    with suppress(InputError):
        solved = lab.set(scene.state, solution)
        free.update(each for each in solved.differences(scene.state) if lab.applies(solved, each))
        # Deleting a point also sets what belongs to it, such as its label.
        for points in [each for each in free if isinstance(each, PointList)]:
            free.update(lab.change(solved, {points: solved[points][:-1]}).differences(solved))
    return tuple(each.name for each in lab.fields if each in free and not each.framing)


def within_locks(scene: Scene, built: State) -> State:
    """The student's values for the unlocked fields, and for the rest what the lab makes of the scene's own.

    Raises InputError.
    """
    if scene.unlocked is None:
        return built
    lab = scene.lab
    claimed = scene.state.merged({each: built[each] for each in lab.fields if not scene.is_locked(each)})
    # Setting a field that does not apply would select its mode, past the lock on that.
    free = [each for each in lab.fields if not scene.is_locked(each) and lab.applies(claimed, each)]
    changed = lab.change(
        scene.state, {each: built[each] for each in free if built[each] != scene.state[each]}
    )
    return changed.merged({each: built[each] for each in free})
