"""Results that are kept for the next computation, within a budget of bytes."""

import sys
import threading
from collections import Counter, OrderedDict, defaultdict
from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, cached_property
from itertools import islice
from types import FunctionType, ModuleType
from typing import Any

import numpy as np

from ltviz.core.dataset import Dataset
from ltviz.core.field import Field

BUDGET = 512 * 2**20
# A long container is judged by this many of its items.
_SAMPLED = 16
_ENTRY_BYTES = 500
# These live on whether or not a result is kept, or are too small to count.
_NOT_OWNED = (Dataset, Field, type, FunctionType, ModuleType, int, float, Fraction, type(None))
_CONTAINERS = (dict, list, tuple, set, frozenset)


@dataclass(frozen=True)
class Key:
    lab: str
    work: Hashable
    arguments: Hashable

    @cached_property
    def _hash(self) -> int:
        return hash((self.lab, self.work, self.arguments))

    def __hash__(self) -> int:
        return self._hash


@dataclass(frozen=True)
class Kept:
    value: Any
    blocks: dict[int, int]
    data: Hashable


class Memo:
    """Whoever runs labs owns one, and `Context.memo` is the way in. The least recently used goes first."""

    def __init__(self, budget: int = BUDGET) -> None:
        self.budget, self.size = budget, 0
        self.lock = threading.Condition()
        """Guards all of this, and is notified when some work ends."""
        self.running: dict[Key, Any] = {}
        """The Context that is computing each of these now."""
        self._kept: OrderedDict[Key, Kept] = OrderedDict()
        self._by_work: defaultdict[Hashable, OrderedDict[Key, None]] = defaultdict(OrderedDict)
        self._holders: Counter[int] = Counter()
        self._data: dict[str, Hashable] = {}
        self._spared: dict[str, tuple[Hashable, ...]] = {}

    def use_data(self, lab: str, data: Hashable) -> None:
        """Forget what the lab worked out from other data, so that it can be freed."""
        with self.lock:
            before, self._data[lab] = self._data.get(lab, data), data
            if before != data:
                self._drop_unwanted(lab)

    def spare(self, lab: str, *data: Hashable) -> None:
        """Keep the results of all this data for now, as for two states that are compared."""
        with self.lock:
            if data != self._spared.get(lab, ()):
                self._spared[lab] = data
                self._drop_unwanted(lab)

    def blocks_of(self, lab: str) -> dict[int, int]:
        """The `memory_blocks` of all that is kept for the lab."""
        with self.lock:
            own = (kept for key, kept in self._kept.items() if key.lab == lab)
            return {block: size for kept in own for block, size in kept.blocks.items()}

    def forget(self, lab: str) -> None:
        """Drop the lab's results, and refuse those of work that is under way."""
        self.spare(lab)
        self.use_data(lab, object())

    def _is_wanted(self, lab: str, data: Hashable) -> bool:
        return data == self._data.get(lab, data) or data in self._spared.get(lab, ())

    def _drop_unwanted(self, lab: str) -> None:
        for key, kept in [*self._kept.items()]:
            if key.lab == lab and not self._is_wanted(lab, kept.data):
                self._drop(key)

    def find(self, key: Key) -> Kept | None:
        with self.lock:
            if kept := self._kept.get(key):
                self._kept.move_to_end(key)
                self._by_work[key.lab, key.work].move_to_end(key)
            return kept

    def keep(self, key: Key, value: object, data: Hashable, most: int) -> None:
        """Keep this among the `most` latest results of its work, unless the lab has moved on from `data`."""
        blocks = memory_blocks((key.arguments, value))
        with self.lock:
            if sum(blocks.values()) > self.budget or not self._is_wanted(key.lab, data):
                return
            if key in self._kept:
                self._drop(key)
            # Results share arrays, which count once.
            self.size += sum(size for block, size in blocks.items() if not self._holders[block])
            self._holders.update(blocks.keys())
            self._kept[key] = Kept(value, blocks, data)
            latest = self._by_work[key.lab, key.work]
            latest[key] = None
            while len(latest) > most:
                self._drop(next(iter(latest)))
            while self.size > self.budget:
                self._drop(next(iter(self._kept)))

    def _drop(self, key: Key) -> None:
        for block, size in self._kept.pop(key).blocks.items():
            self._holders[block] -= 1
            if not self._holders[block]:
                del self._holders[block]
                self.size -= size
        latest = self._by_work[key.lab, key.work]
        del latest[key]
        if not latest:
            del self._by_work[key.lab, key.work]


@cache
def _is_owned(kind: type) -> bool:
    return not issubclass(kind, _NOT_OWNED)


def memory_blocks(value: object) -> dict[int, int]:
    """About how many bytes the value keeps alive: each array's by its id, and all the rest under one."""
    blocks: dict[int, int] = {}
    seen, pending, rest = set(), list[tuple[Iterable[Any], float]]([([value], 1.0)]), float(_ENTRY_BYTES)
    while pending:
        items, copies = pending.pop()
        for item in items:
            kind: type = type(item)
            if kind is np.ndarray:
                whole = item.base if type(item.base) is np.ndarray else item
                blocks[id(whole)] = whole.nbytes
                rest += whole.nbytes * (copies - 1)
            elif _is_owned(kind) and id(item) not in seen:
                seen.add(id(item))
                rest += sys.getsizeof(item) * copies
                if isinstance(item, _CONTAINERS):
                    inner = item.values() if isinstance(item, dict) else item
                    pending.append((list(islice(inner, _SAMPLED)), copies * max(len(item) / _SAMPLED, 1)))
                elif hasattr(item, "__dict__"):
                    pending.append((list(vars(item).values()), copies))
    # No object has a negative id, and this one is unique for as long as `blocks` lives.
    blocks[-id(blocks)] = round(rest)
    return blocks
