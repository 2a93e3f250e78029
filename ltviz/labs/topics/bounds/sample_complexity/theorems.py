"""What each bound says, assumes and looks like."""

from dataclasses import dataclass
from typing import Literal

from ltviz.labs import kit as lt


@dataclass(frozen=True)
class Theorem:
    name: str
    short: str
    role: lt.Role
    limits: Literal["error", "gap", "excess risk"]
    needs: Literal["size", "dimension", "growth"]
    """What it reads of the class: |H|, the VC dimension, or the growth function that follows from that."""
    assumes: str
    promise: str
    """Completes the finding. This and the templates below are filled with the case's numbers."""
    formula: str
    worked: str
    """The right-hand side of the formula."""
    worked_for: Literal["n", "epsilon", "delta"] = "n"
    """What stands on the left."""
    conditions: str = ""

    @property
    def two_sided(self) -> bool:
        return self.promise == _BOTH_SIDES


_CONSISTENT = "any hypothesis with no training errors has true error at most {epsilon}"
_BOTH_SIDES = "every hypothesis’s true error is within {epsilon} of its training error"
_REALIZABLE_VC = "Finite d, target in H, no training errors"
_AGNOSTIC = "Finite H, any target, loss in [0, 1]"
_AGNOSTIC_VC = "Finite d, any target, 0–1 loss"
_CONFIDENCE_TERM, _CAPACITY_TERM = r"4\log_2\frac{2}{\delta}", r"8d\,\log_2\frac{13}{\varepsilon}"

THEOREMS = {
    "realizable": Theorem(
        name="Realizable",
        short="Realizable",
        role="c0",
        limits="error",
        needs="size",
        assumes="Finite H, target in H, no training errors",
        promise=_CONSISTENT,
        formula=r"n \geq \frac{1}{\varepsilon}\left(\ln|H| + \ln\frac{1}{\delta}\right)",
        worked="(ln {size} + ln(1/{delta})) / {epsilon}",
    ),
    "hoeffding": Theorem(
        name="Hoeffding, one-sided",
        short="Hoeffding",
        role="c1",
        limits="gap",
        needs="size",
        assumes=_AGNOSTIC,
        promise="no hypothesis’s true error exceeds its training error by more than {epsilon}",
        formula=r"n \geq \frac{1}{2\varepsilon^2}\left(\ln|H| + \ln\frac{1}{\delta}\right)",
        worked="(ln {size} + ln(1/{delta})) / (2·{epsilon}²)",
    ),
    "hoeffding-two-sided": Theorem(
        name="Hoeffding, two-sided",
        short="Two-sided",
        role="c2",
        limits="gap",
        needs="size",
        assumes=_AGNOSTIC,
        promise=_BOTH_SIDES,
        formula=r"n \geq \frac{1}{2\varepsilon^2}\left(\ln|H| + \ln\frac{2}{\delta}\right)",
        worked="(ln {size} + ln(2/{delta})) / (2·{epsilon}²)",
    ),
    "erm": Theorem(
        name="ERM",
        short="ERM",
        role="c3",
        limits="excess risk",
        needs="size",
        assumes="Finite H, loss in [0, 1], least training error",
        promise="the training error’s minimizer has true error within {epsilon} of the best in H",
        formula=r"n \geq \frac{2}{\varepsilon^2}\left(\ln|H| + \ln\frac{2}{\delta}\right)",
        worked="2·(ln {size} + ln(2/{delta})) / {epsilon}²",
    ),
    "binomial": Theorem(
        name="Exact binomial",
        short="Binomial",
        role="truth",
        limits="error",
        needs="size",
        assumes="Finite H, 0–1 loss, at most k training errors",
        promise="any hypothesis with {errors} has true error at most {epsilon}",
        formula=r"\delta \geq |H|\cdot P(\mathrm{Binomial}(n, \varepsilon) \leq k)",
        worked="{size} · P(Binomial({n}; {epsilon}) ≤ {k})",
        worked_for="delta",
    ),
    "blumer": Theorem(
        name="Blumer, sum",
        short="Blumer",
        role="c4",
        limits="error",
        needs="dimension",
        assumes=_REALIZABLE_VC,
        promise=_CONSISTENT,
        formula=rf"n \geq \frac{{1}}{{\varepsilon}}\left({_CONFIDENCE_TERM} + {_CAPACITY_TERM}\right)",
        worked="(4·log₂(2/{delta}) + 8·{d}·log₂(13/{epsilon})) / {epsilon}",
    ),
    "blumer-max": Theorem(
        name="Blumer, maximum",
        short="Blumer max",
        role="c5",
        limits="error",
        needs="dimension",
        assumes=_REALIZABLE_VC,
        promise=_CONSISTENT,
        formula=rf"n \geq \frac{{1}}{{\varepsilon}}\max\left({_CONFIDENCE_TERM},\ {_CAPACITY_TERM}\right)",
        worked="max(4·log₂(2/{delta}), 8·{d}·log₂(13/{epsilon})) / {epsilon}",
    ),
    "vc": Theorem(
        name="VC",
        short="VC",
        role="c6",
        limits="gap",
        needs="growth",
        assumes=_AGNOSTIC_VC,
        promise=_BOTH_SIDES,
        formula=r"\varepsilon \geq \sqrt{\frac{8}{n}\ln\frac{4\,m(2n)}{\delta}}",
        worked="√(8/{n} · ln(4·{m_2n}/{delta}))",
        worked_for="epsilon",
    ),
    "lower": Theorem(
        name="Lower bound",
        short="Lower",
        role="ink",
        limits="error",
        needs="dimension",
        assumes="Worst case, deterministic learner; d ≥ 2, ε ≤ 1/8, δ ≤ 0.01",
        promise="",
        formula=r"n \geq \max\left(\frac{d-1}{32\,\varepsilon},\ "
        r"\frac{1-\varepsilon}{\varepsilon}\ln\frac{1}{\delta}\right)",
        worked="max(({d} − 1)/32, (1 − {epsilon})·ln(1/{delta})) / {epsilon}",
        conditions="d ≥ 2, ε ≤ 1/8 and δ ≤ 0.01",
    ),
    "rademacher-penalty": Theorem(
        name="Rademacher penalty",
        short="Rademacher",
        role="c7",
        limits="gap",
        needs="growth",
        assumes=_AGNOSTIC_VC,
        promise=_BOTH_SIDES,
        formula=r"\varepsilon \geq \sqrt{\frac{2\ln(2n\,m(n))}{n}} + \sqrt{\frac{2}{n}\ln\frac{1}{\delta}}"
        r" + \frac{1}{n}",
        worked="√(2·ln(2·{n}·{m_n})/{n}) + √(2·ln(1/{delta})/{n}) + 1/{n}",
        worked_for="epsilon",
    ),
    "parrondo": Theorem(
        name="Parrondo–Van den Broek",
        short="Parrondo",
        role="c8",
        limits="gap",
        needs="growth",
        assumes=_AGNOSTIC_VC,
        promise=_BOTH_SIDES,
        formula=r"\varepsilon \geq \sqrt{\frac{1}{n}\left(2\varepsilon + \ln\frac{6\,m(2n)}{\delta}\right)}",
        worked="√((2·{epsilon} + ln(6·{m_2n}/{delta})) / {n})",
        worked_for="epsilon",
    ),
    "devroye": Theorem(
        name="Devroye",
        short="Devroye",
        role="c9",
        limits="gap",
        needs="growth",
        assumes=_AGNOSTIC_VC + ", n ≥ 3",
        promise=_BOTH_SIDES,
        formula=r"\varepsilon \geq \sqrt{\frac{1}{2n}\left(4\varepsilon(1+\varepsilon)"
        r" + \ln\frac{4\,m(n^2)}{\delta}\right)}",
        worked="√((4·{epsilon}·(1 + {epsilon}) + ln(4·{m_n2}/{delta})) / (2·{n}))",
        worked_for="epsilon",
        conditions="n ≥ 3",
    ),
}
