"""A network memorizes random labels: training error goes to zero while test error goes to chance."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ltviz.files.samples import load_sample
from ltviz.labs import kit as lt
from ltviz.model.generalization.memorization import Labels, Network, Split, split, weight_count
from ltviz.model.progress import Progress

MOST_IMAGES, TEST_IMAGES = 1000, 797
CHANCE = 0.9
SWEPT_SHARES = (0.0, 1.0, 0.5, 0.25, 0.75)
_SIDE, _INK, _SHOWN = 8, 16, 16
_ROW, _GALLERY = (1, 8), (4, 4)
"""Rows and columns of images. A longer row would be unreadable in a narrow figure."""
_TILE = 14 / 12
"""A tile's height over its width."""
_RUNS_KEPT = 64
_QUICK_EPOCH = 100_000
"""With more images times units than this, the labels are shown before the first epoch has ended."""
_ERROR = lt.Axis("Images classified wrongly", -0.03, 1, percent=True)

SHARE = lt.Real(
    "share",
    "Share randomized",
    0.5,
    0,
    1,
    help="This share of the training labels is drawn at random from the ten digits.",
    digits=2,
)
WIDTH = lt.Integer("width", "Network width", 128, 1, 512, help="Units in the hidden layer.", log=True)
N = lt.Integer("n", "Training images n", 500, 10, MOST_IMAGES, help="How many images it trains on.", log=True)
EPOCHS = lt.Integer("epochs", "Epochs", 150, 1, 500, help="Gradient steps, each on all the training images.")
_LAST = 0
EPOCH = lt.Integer(
    "epoch",
    "Look at epoch",
    "last",
    1,
    EPOCHS.high,
    words={"last": _LAST},
    help="Replays the training at the chosen share.",
    view=True,
    playable=True,
)

ErrorPair = tuple[float, float]
"""On the training labels as given, and on the test images."""


@dataclass(frozen=True, eq=False)
class Digits:
    data: Split
    pictures: dict[tuple[int, int], lt.Image]
    """The first training images, by the rows and columns that they stand in."""


@dataclass(frozen=True, eq=False)
class Trained:
    digits: Digits
    history: tuple[ErrorPair, ...]
    """After each epoch so far, at the chosen share."""
    endings: dict[float, ErrorPair]
    """For each share whose training has finished, in rising order."""


@dataclass(frozen=True)
class Replay:
    """The training up to the epoch on show."""

    state: lt.State
    trained: Trained

    @cached_property
    def _errors(self) -> lt.Floats:
        return np.reshape(self.trained.history[: self.state[EPOCH] or None], (-1, 2)).T

    @property
    def training(self) -> lt.Floats:
        return np.asarray(self._errors[0])

    @property
    def test(self) -> lt.Floats:
        return np.asarray(self._errors[1])

    @property
    def data(self) -> Split:
        return self.trained.digits.data

    @property
    def weights(self) -> int:
        return weight_count(_SIDE**2, self.state[WIDTH], self.data.classes)

    @property
    def randomized(self) -> int:
        return int(self.data.randomized(self.state[SHARE]).sum())

    @property
    def fits_every_share(self) -> bool | None:
        endings = self.trained.endings
        return (
            not any(ending[0] for ending in endings.values()) if set(SWEPT_SHARES) <= set(endings) else None
        )


_READOUTS = lt.Readouts[Replay](
    lt.Readout(
        "training_error", "Training error", lambda it: float(it.training[-1]), shown=True, percent=True
    ),
    lt.Readout("test_error", "Test error", lambda it: float(it.test[-1]), shown=True, percent=True),
    lt.Readout(
        "wrong_labels",
        "Labels that are wrong",
        lambda it: float(np.mean(it.data.labels(it.state[SHARE]) != it.data.train_labels)),
        shown=True,
        percent=True,
    ),
    lt.Readout(
        "epochs_to_fit",
        "Epochs to fit them all",
        lambda it: int(it.training.argmin()) + 1 if it.training.min() == 0 else None,
        shown=True,
    ),
    lt.Readout(
        "gap", "Test minus training error", lambda it: float(it.test[-1] - it.training[-1]), percent=True
    ),
    lt.Readout("memorized", "Training error is zero", lambda it: bool(it.training[-1] == 0)),
    lt.Readout(
        "least_test_error", "Least test error in training", lambda it: float(it.test.min()), percent=True
    ),
    lt.Readout("best_epoch", "Epoch of the least test error", lambda it: int(it.test.argmin()) + 1),
    lt.Readout("epochs_done", "Epochs so far", lambda it: len(it.test)),
    lt.Readout("weights", "Weights and biases", lambda it: it.weights),
    lt.Readout("randomized", "Labels drawn at random", lambda it: it.randomized),
    lt.Readout("shares", "Shares trained to the end", lambda it: list(it.trained.endings)),
    lt.Readout(
        "training_errors",
        "Training error at each share",
        lambda it: [each[0] for each in it.trained.endings.values()],
    ),
    lt.Readout(
        "test_errors",
        "Test error at each share",
        lambda it: [each[1] for each in it.trained.endings.values()],
    ),
    lt.Readout("fits_every_share", "Training error is zero at each share", lambda it: it.fits_every_share),
)


def _all_digits() -> tuple[lt.Floats, Labels]:
    table = load_sample("digits")
    assert isinstance(table, lt.Table)
    return table.matrix([name for name in table.columns if name != table.y]), table.classes(table.y)[0]


def _digits(n: int, seed: int, context: lt.Context) -> Digits:
    pixels, labels = context.memo(_all_digits)
    data = split(pixels, labels, n, TEST_IMAGES, seed)
    # Dark on white, with clear room around each and for a label under it.
    images = _INK - pixels[data.rows[:_SHOWN]].reshape(-1, _SIDE, _SIDE)
    tiles = np.pad(images, ((0, _SHOWN - len(images)), (1, 5), (2, 2)), constant_values=np.nan)
    pictures = {}
    for down, across in (_ROW, _GALLERY):
        rows = np.vstack([np.hstack(list(row)) for row in np.split(tiles[: down * across], down)])
        pictures[down, across] = lt.Image("pictures", rows, (0, across, 0, _TILE * down), levels=(0, _INK))
    return Digits(data, pictures)


def _doing(share: float) -> str:
    return f"Training with {lt.percent(share)} randomized"


def _history(
    n: int, share: float, width: int, epochs: int, seed: int, context: lt.Context
) -> tuple[ErrorPair, ...]:
    """The errors after each epoch, shown as they come."""
    digits, history = context.memo(_digits, n, seed, context), list[ErrorPair]()
    stage = context.stage(
        _doing(share), 0, len({share, *SWEPT_SHARES}), lambda: Trained(digits, tuple(history), {})
    )
    if n * width > _QUICK_EPOCH:
        stage(0)
    network = Network(digits.data, share, width, seed)
    for _ in range(epochs):
        network.step()
        history.append(network.errors())
        stage(len(history) / epochs)
    return tuple(history)


def _ending(
    n: int, share: float, width: int, epochs: int, seed: int, context: lt.Context, progress: Progress
) -> ErrorPair:
    network = Network(context.memo(_digits, n, seed, context).data, share, width, seed)
    for epoch in range(epochs):
        progress(epoch / epochs)
        network.step()
    return network.errors()


def compute(inputs: lt.State, context: lt.Context) -> Trained:
    """Trains at the chosen share, measuring every epoch, and then at the others, measuring the last."""
    n, chosen, network = inputs[N], inputs[SHARE], (inputs[WIDTH], inputs[EPOCHS], inputs[lt.SEED])
    digits = context.memo(_digits, n, inputs[lt.SEED], context)
    history = context.memo(_history, n, chosen, *network, context, keep=_RUNS_KEPT)
    endings, others = {chosen: history[-1]}, [share for share in SWEPT_SHARES if share != chosen]

    def so_far() -> Trained:
        return Trained(digits, history, dict(sorted(endings.items())))

    for place, share in enumerate(others, 1):
        stage = context.stage(_doing(share), place, len(others) + 1, so_far)
        endings[share] = context.memo(_ending, n, share, *network, context, stage, keep=_RUNS_KEPT)
    return so_far()


def _error_marks(at: ArrayLike, training: ArrayLike, test: ArrayLike, *, dots: bool) -> list[lt.Mark]:
    return [
        lt.Rule("chance", "y", CHANCE, role="noise", label="Guessing"),
        lt.Line("training", at, training, role="train", label="Training error", dots=dots),
        lt.Line("test", at, test, role="test", label="Test error", dots=dots),
    ]


def _digits_figure(figure_id: str, digits: Digits, share: float, grid: tuple[int, int]) -> lt.Figure:
    data, (down, across) = digits.data, grid
    given = data.labels(share)[: down * across]
    wrong = given != data.train_labels[: down * across]
    row, column = np.divmod(np.arange(len(given)), across)
    x, y, names = column + 0.5, _TILE * row + 0.93, np.array([f"“{label}”" for label in given])
    marks = [
        lt.Bars(
            "frames",
            x[wrong],
            y[wrong] + 0.19,
            base=y[wrong] - 0.92,
            width=0.92,
            role="negative",
            opacity=0.22,
            label="Wrong label",
        ),
        digits.pictures[grid],
        lt.Text("true", x[~wrong], y[~wrong], names[~wrong].tolist(), size="large", room=(1, 0.34)),
        lt.Text(
            "wrong",
            x[wrong],
            y[wrong],
            names[wrong].tolist(),
            role="negative",
            size="large",
            bold=True,
            room=(1, 0.34),
        ),
    ]
    axes = lt.blank(0, across), lt.blank(_TILE * down, 0)
    title = "Some training images, with their labels" if grid == _GALLERY else "A row of labeled images"
    return lt.Figure(figure_id, title, *axes, marks, equal=True)


def _finding(replay: Replay) -> str:
    start = f"With {replay.randomized:,} of {len(replay.data.rows):,} labels randomized"
    if not replay.trained.history:
        return f"{start}, the network starts to train…"
    training, test = replay.training[-1], replay.test[-1]
    if training == 0:
        wrong = f"{lt.percent(test)} of new images wrong"
        return f"{start}, the network fits every training label, and gets {wrong}."
    return (
        f"{start}, training error is {lt.percent(training)} and test error {lt.percent(test)} "
        f"after {lt.count(len(replay.test), 'epoch')}."
    )


def _training_figure(replay: Replay) -> lt.Figure:
    state, test, epochs = replay.state, replay.test, np.arange(1, len(replay.test) + 1)
    lowest = np.argsort(test, kind="stable")[:1]
    more = [
        lt.Points(
            "least",
            epochs[lowest],
            test[lowest],
            role="test",
            symbol="circle",
            size=11,
            hollow=True,
            label="Lowest test error",
            reveals=True,
        ),
        lt.Rule("epoch", "x", state[EPOCH] or state[EPOCHS], role="accent", draggable=True),
    ]
    marks = [*_error_marks(epochs, replay.training, test, dots=len(test) < 10), *more]
    axis = lt.Axis("Epoch", 0, state[EPOCHS] * 1.04, integer=True)
    title = f"Training with {lt.percent(state[SHARE])} randomized"
    return lt.Figure("training", title, axis, _ERROR, marks, main=True)


def _shares_figure(state: lt.State, endings: dict[float, ErrorPair]) -> lt.Figure:
    training, test = np.reshape([*endings.values()], (-1, 2)).T
    marks = [
        *_error_marks([*endings], training, test, dots=True),
        lt.Rule("chosen", "x", state[SHARE], role="accent", draggable=True),
    ]
    axis = lt.Axis(SHARE.label, -0.03, 1.03, percent=True)
    return lt.Figure("shares", f"Each share, after {lt.count(state[EPOCHS], 'epoch')}", axis, _ERROR, marks)


def present(state: lt.State, trained: Trained) -> lt.Frame:
    replay = Replay(state, trained)
    return lt.Frame(
        _finding(replay),
        [
            _training_figure(replay),
            _shares_figure(state, trained.endings),
            _digits_figure("digits", trained.digits, state[SHARE], _ROW),
            _digits_figure("gallery", trained.digits, state[SHARE], _GALLERY),
        ],
        layout=("training shares",) * 3 + ("digits digits",),
        formula=r"h(x) = \arg\max\, (W_2\, \max(0,\, W_1 x + b_1) + b_2)",
        worked=f"{_SIDE**2} → {state[WIDTH]} → {replay.data.classes} units: "
        f"{lt.number(replay.weights)} weights for {lt.count(state[N], 'image')}",
        readouts=_READOUTS.of(replay) if trained.history else {},
        limits={"epoch": (1, state[EPOCHS])},
    )


def react(state: lt.State, trained: Trained, gesture: lt.Gesture) -> lt.Changes:
    if gesture.mark == "epoch":
        return {EPOCH: "last" if round(gesture.x) >= state[EPOCHS] else EPOCH.clamp(gesture.x)}
    # Every new share trains a network, so a drag moves in steps that it can come back to.
    return {SHARE: SHARE.clamp(round(gesture.x * 20) / 20)}


def adjust(state: lt.State, given: frozenset[lt.Field[Any]]) -> lt.Changes:
    if state[EPOCH] <= state[EPOCHS]:
        return {}
    if EPOCH in given:
        raise lt.InputError(f"epoch must be at most epochs, which is {state[EPOCHS]}, not {state[EPOCH]}.")
    return {EPOCH: "last"}


_MEMORIZING = lt.Experiment(
    hint="Raise the share of random labels, or drag a vertical line.",
    fields=(SHARE, WIDTH, N, EPOCHS, EPOCH, lt.SEED),
    figures={"training": {}, "shares": {}, "digits": {}, "gallery": {}},
    readouts=_READOUTS,
    compute=compute,
    present=present,
    react=react,
)
_OPENING = lt.View(
    ("gallery", "training"),
    controls=("share", "width", "epoch", "seed"),
    lines=("finding", "hint"),
)
LAB = lt.Lab(
    id="random-labels",
    experiments=[_MEMORIZING],
    presets=(
        lt.Preset("true-labels", "True labels", {"share": 0}),
        lt.Preset(
            "all-random",
            "Every label random",
            {"share": 1},
            replace(_OPENING, figures=("gallery", "shares"), controls=("share", "width", "seed")),
        ),
        lt.Preset("narrow", "Too narrow to memorize", {"share": 1, "width": 8}),
        lt.Preset("early-stopping", "Stopping early", {"epochs": 12}, lt.View(("training", "shares"))),
    ),
    view=_OPENING,
    adjust=adjust,
)
