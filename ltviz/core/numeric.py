"""Fields that hold a number and get a slider with a box to type in."""

import math
from abc import abstractmethod
from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass, field
from decimal import Decimal
from fractions import Fraction

from ltviz.core.field import Field, Json, T
from ltviz.core.state import State
from ltviz.core.typed import read_exact, read_ln, write_exact
from ltviz.core.wording import number

Limits = tuple[float, float]
_SWEEP_STEPS = 60


@dataclass(frozen=True, eq=False)
class Ranged(Field[T]):
    """A number from `low` to `high`, both included."""

    low: float
    high: float
    _: KW_ONLY
    log: bool = False
    """The slider is logarithmic. If `low` is 0, its left end is 0 and the rest follows `slider`."""
    slider: Limits | None = None
    """The part of the range that the slider covers, when typing may go further."""
    playable: bool = False
    """The control gets play and step buttons, and the sweep can be exported as a GIF."""

    @abstractmethod
    def clamp(self, position: float) -> T:
        """The nearest allowed value to a dragged position, rounded as a person would."""

    @abstractmethod
    def position(self, value: T) -> float:
        """The inverse of `clamp`."""

    def describe(self) -> dict[str, Json]:
        return super().describe() | {"min": self.low, "max": self.high}

    def is_swept(self, state: State) -> bool:
        """Play prefers it to the other playable fields."""
        return False

    def span(self, limits: Limits | None) -> Limits:
        """The slider's ends: a frame's current limits if there are any."""
        return limits or self.slider or (self.low, self.high)

    def at(self, share: float, limits: Limits | None = None) -> T:
        """The value at this share of the slider's length."""
        low, high = self.span(limits)
        if share <= 0:
            return self.clamp(0 if self.log and self.low == 0 else low)
        if self.log and low > 0:
            return self.clamp(low * (high / low) ** share)
        return self.clamp(low + (high - low) * share)

    def share(self, value: T, limits: Limits | None = None) -> float:
        """The inverse of `at`."""
        low, high = self.span(limits)
        position = min(max(self.position(value), low), high)
        if high <= low:
            return 0.0
        if self.log and low > 0:
            return math.log(position / low) / math.log(high / low)
        return (position - low) / (high - low)

    def sweep(self, limits: Limits | None = None) -> list[T]:
        """The values that playing goes through."""
        return list(dict.fromkeys(self.at(step / _SWEEP_STEPS, limits) for step in range(_SWEEP_STEPS + 1)))

    def neighbor(self, value: T, direction: int, limits: Limits | None = None) -> T | None:
        """The next value of the sweep, upward for 1 and downward for -1. None at the end."""
        here = self.position(value)
        beyond = (
            each for each in self.sweep(limits)[::direction] if (self.position(each) - here) * direction > 0
        )
        return next(beyond, None)


@dataclass(frozen=True, eq=False)
class Integer(Ranged[int]):
    kind = "integer"
    _: KW_ONLY
    words: Mapping[str, int] = field(default_factory=dict)
    """Words that stand for values outside the range, such as {"loo": 0}."""

    def parse(self, raw: object) -> int:
        if isinstance(raw, str) and raw.strip().lower() in self.words:
            return self.words[raw.strip().lower()]
        try:
            value = read_exact(raw, whole=True)
        except ValueError as cause:
            raise self.refusal(raw, cause) from None
        if value.denominator != 1 or not self.low <= value <= self.high:
            raise self.refusal(raw)
        return int(value)

    def dump(self, value: int) -> Json:
        return next((word for word, meaning in self.words.items() if meaning == value), value)

    def allowed(self) -> str:
        words = "".join(f", or {word}" for word in self.words)
        return f"a whole number from {number(int(self.low))} to {number(int(self.high))}{words}"

    def clamp(self, position: float) -> int:
        return round(min(max(position, self.low), self.high))

    def position(self, value: int) -> float:
        return self.high if value in self.words.values() else value

    def sweep(self, limits: Limits | None = None) -> list[int]:
        low, high = self.span(limits)
        short = high - low <= 2 * _SWEEP_STEPS
        return list(range(int(low), int(high) + 1)) if short else super().sweep(limits)


@dataclass(frozen=True, eq=False)
class Real(Ranged[float]):
    kind = "real"
    _: KW_ONLY
    digits: int = 3
    """Significant digits kept when dragging: of the value on a log slider, of the range otherwise."""

    def parse(self, raw: object) -> float:
        try:
            value = float(raw if isinstance(raw, float) else read_exact(raw)) + 0.0
        except ValueError as cause:
            raise self.refusal(raw, cause) from None
        except OverflowError:
            raise self.refusal(raw) from None
        if not self.low <= value <= self.high:
            raise self.refusal(raw)
        return value

    def dump(self, value: float) -> Json:
        return value

    def text(self, value: float) -> str:
        return write_exact(Fraction(repr(value)))

    def allowed(self) -> str:
        return f"a number from {number(self.low, 6)} to {number(self.high, 6)}"

    def clamp(self, position: float) -> float:
        low, high = self.span(None)
        position = float(min(max(position, self.low), self.high))
        size = abs(position) if self.log else (high - low) * 0.999
        if size > 0 and self.low < position < self.high:
            position = round(position, self.digits - 1 - math.floor(math.log10(size)))
        return float(min(max(position, self.low), self.high)) + 0.0

    def position(self, value: float) -> float:
        return value


@dataclass(frozen=True, eq=False)
class Stepped(Real):
    """A view of a sweep over `steps`, which dragging picks from. Any other typed value is an input too."""

    _: KW_ONLY
    steps: tuple[float, ...]
    view: bool = True

    def is_input(self, value: float) -> bool:
        return value not in self.steps

    def clamp(self, position: float) -> float:
        place = min(max(position, self.steps[0]), self.steps[-1])
        if self.log:
            return min(self.steps, key=lambda step: abs(math.log(step / place)))
        return min(self.steps, key=lambda step: abs(step - place))


@dataclass(frozen=True)
class Magnitude:
    """A count that may be far too large for a float, such as 2^6400."""

    text: str = field(compare=False)
    """As typed. A file holds 2^33 in digits, and it must read back as the same setting."""
    ln: float
    exact: int | None
    """The count itself, unless it has hundreds of digits."""


@dataclass(frozen=True, eq=False)
class Count(Ranged[Magnitude]):
    """A whole number kept as typed. `low`, `high`, `slider` and dragged positions are in bits: log₂ of it."""

    kind = "count"

    def parse(self, raw: object) -> Magnitude:
        if isinstance(raw, Magnitude):
            return raw
        huge = isinstance(raw, int) and raw.bit_length() > 1000
        text = f"{Decimal(raw):.17e}" if huge and isinstance(raw, int) else str(raw).strip()
        try:
            ln = read_ln(text)
            exact = read_exact(text, whole=True) if ln < 700 else None
        except ValueError as cause:
            raise self.refusal(raw, cause) from None
        if (exact and exact.denominator != 1) or not self.low <= ln / math.log(2) <= self.high * (1 + 1e-12):
            raise self.refusal(raw)
        return Magnitude(text, ln, None) if exact is None else Magnitude(text, math.log(exact), int(exact))

    def dump(self, value: Magnitude) -> Json:
        return value.exact if value.exact is not None and value.exact < 2**53 else value.text

    def text(self, value: Magnitude) -> str:
        """A long power, which a file holds in digits, is a power again."""
        if value.exact and value.text.isdigit() and len(value.text) > 6:
            for base in (10, 2):
                if base ** (power := round(value.ln / math.log(base))) == value.exact:
                    return f"{base}^{power}"
        return value.text

    def allowed(self) -> str:
        return f"a whole number from {self._ends[0]} to {self._ends[1]}"

    def describe(self) -> dict[str, Json]:
        return super().describe() | {"min": self._ends[0], "max": self._ends[1]}

    @property
    def _ends(self) -> tuple[Json, Json]:
        return self.dump(self.clamp(self.low)), self.dump(self.clamp(self.high))

    def clamp(self, position: float) -> Magnitude:
        bits = min(max(position, self.low), self.high)
        return self.parse(f"2^{round(bits)}" if bits > 20 else round(float(f"{2**bits:.2g}")))

    def position(self, value: Magnitude) -> float:
        return value.ln / math.log(2)


@dataclass(frozen=True, eq=False)
class Seed(Integer):
    """The random seed. Its control is a box with a Resample button."""

    kind = "seed"
