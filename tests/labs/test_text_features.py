import math
import re
from itertools import product
from pathlib import Path

import numpy as np
import pytest

from ltviz.core.context import Context
from ltviz.core.cover import Cover
from ltviz.core.dataset import Table
from ltviz.core.errors import InputError
from ltviz.core.gesture import Gesture
from ltviz.core.memo import Memo
from ltviz.files.sources import Source
from ltviz.labs.topics.features.text_features import LAB, curves
from ltviz.model.text import neighbors
from ltviz.model.uncertainty import Gap
from tests.examples import MEMO

SCORES = ("df", "ig", "pmi", "chi2")
# Test accuracy in percent with 50, 200, 1,000 and all terms, from an independent implementation.
EXPECTED = {
    ("df", "knn"): (42.6, 65.7, 84.8, 88.8),
    ("df", "linear"): (50.0, 70.0, 86.2, 90.7),
    ("ig", "knn"): (50.1, 70.1, 86.5, 88.8),
    ("ig", "linear"): (55.7, 74.2, 88.2, 90.7),
    ("chi2", "knn"): (52.6, 71.8, 86.2, 88.8),
    ("chi2", "linear"): (55.6, 74.8, 86.6, 90.7),
    ("pmi", "knn"): (14.0, 16.3, 24.1, 88.8),
    ("pmi", "linear"): (14.0, 16.3, 23.0, 90.7),
}


def show(state=LAB.defaults, memo=None, **settings):
    state = LAB.set(state, settings)
    return LAB.present(state, LAB.result(state, Context(memo if "data" in settings else MEMO)))


def own(**columns):
    return Source("own", Table({name: np.array(values, object) for name, values in columns.items()}))


def topics(seed, *, train=90, test=60, classes=3, words=6, vocabulary=50, signal=0.3):
    """A share `signal` of the words belongs to the class. The training documents do not depend on `test`."""
    labels = np.arange(train + test) % classes
    draws = np.random.default_rng(seed).random((len(labels), words, 2))
    drawn = np.where(
        draws[..., 0] < signal, 3 * (labels[:, None] + draws[..., 1]), vocabulary * draws[..., 1]
    )
    return own(
        label=[f"c{label}" for label in labels],
        text=[" ".join(f"w{word}" for word in row) for row in drawn.astype(int).tolist()],
        split=["train"] * train + ["test"] * test,
    )


def act(state, gesture):
    return LAB.change(state, LAB.react(state, LAB.result(state, Context(MEMO)), gesture))


def accuracies(score, classifier):
    frames = (show(score=score, classifier=classifier, terms=terms) for terms in (50, 200, 1000, "all"))
    return [100 * frame.readouts["accuracy"] for frame in frames]


@pytest.mark.parametrize(("score", "classifier"), EXPECTED)
def test_the_study_is_reproduced(score, classifier):
    assert accuracies(score, classifier) == pytest.approx(EXPECTED[score, classifier], abs=2)


def test_the_manual_gives_the_current_figures():
    page = (Path(__file__).parents[2] / "docs/labs/text-features.md").read_text(encoding="utf-8")
    rows = re.findall(r"^\| `(df|ig|chi2|pmi)` \|(.*)", page, re.MULTILINE)
    assert len(rows) == 4
    for score, cells in rows:
        printed = [float(cell) for cell in re.findall(r"[\d.]+", cells)]
        assert printed[::2] == pytest.approx(accuracies(score, "knn"), abs=0.2)
        assert printed[1::2] == pytest.approx(accuracies(score, "linear"), abs=0.2)


def test_a_refusal_lists_the_views_of_a_field_together():
    with pytest.raises(InputError, match="when view is accuracy, scatter or sentence, so"):
        show(view="table", terms=5)


def test_exercise_18():
    frame = show(LAB.preset("exercise-18"))
    assert frame.readouts["chi2"] == pytest.approx(284.2863183, rel=1e-8)
    assert frame.readouts["information_gain"] == pytest.approx(0.0001105355861, rel=1e-8)
    assert frame.readouts["pointwise_mi"] == pytest.approx(2.900352965, rel=1e-8)
    assert frame.worked.endswith("= 284")


@pytest.mark.parametrize("score", ["df", "ig", "pmi", "chi2"])
def test_typed_tables_with_empty_cells(score):
    assert show(score=score, a=0).readouts["pointwise_mi"] == -math.inf
    for empty in ("ab", "ac", "bd", "cd", "abc"):
        frame = show(score=score, **dict.fromkeys(empty, 0))
        assert frame.readouts["chi2"] == frame.readouts["information_gain"] == 0
        assert "nan" not in frame.worked + frame.finding
    with pytest.raises(InputError, match="at least one document"):
        show(a=0, b=0, c=0, d=0)


def test_pointwise_mi_favors_rare_terms():
    assert show(LAB.preset("rare-terms")).readouts["median_frequency"] <= 2
    assert show(y_score="ig").readouts["median_frequency"] > 20
    assert show(LAB.preset("scores-agree")).readouts["shared_terms"] > 150


def test_average_pointwise_mi_says_that_it_is_smoothed():
    frame = show(view="term", score="pmi", over_classes="average")
    assert "adds one" in frame.warnings[0]
    assert "A + 1" in frame.formula
    assert math.isfinite(frame.readouts["term_score"])


def test_search_then_click_then_edit():
    state = act(LAB.set(LAB.defaults, {"search": " BIRD", "score": "chi2"}), Gesture("click", "ranking", y=0))
    readouts = show(state).readouts
    assert "bird" in readouts["term"]
    assert readouts["term_class"] == "animal"
    assert readouts["term_score"] == pytest.approx(readouts["chi2"])
    assert sum(readouts["counts"]) == readouts["train_documents"]
    assert show(act(state, Gesture("click", "shares", y=1))).readouts["term_class"] == readouts["classes"][1]
    assert show(act(state, Gesture("action", mark="edit"))).readouts["counts"] == readouts["counts"]


def test_a_click_on_a_dot_opens_its_term():
    state = LAB.preset("scores-agree")
    dots = next(mark for mark in show(state).figures[1].marks if mark.label == "Has kept terms")
    assert (
        show(
            act(state, Gesture("click", "scatter", x=dots.x[-1], y=dots.y[-1], resolution=(1e-4, 1)))
        ).readouts["term"]
        == dots.names[-1]
    )
    assert act(state, Gesture("click", "scatter", x=900, y=-5)) == state


def test_bag_of_words():
    readouts = show(sentence="The bird, the BIRD and a zzyzx").readouts
    assert dict(zip(readouts["bag_terms"], readouts["bag_counts"], strict=True)) == {
        "the": 2,
        "bird": 2,
        "and": 1,
        "a": 1,
        "zzyzx": 1,
    }
    assert readouts["bag_kept"] == 1
    assert show(sentence="").readouts["bag_size"] == 0


@pytest.mark.parametrize("classifier", ["knn", "linear"])
@pytest.mark.parametrize(
    ("texts", "telling"),
    [
        (["आज क्रिकेट की खबर", "आज संसद की खबर"], {"क्रिकेट", "संसद"}),
        (["今天的新闻：足球", "今天的新闻：股票"], {"足球", "股票"}),
    ],
)
def test_hindi_and_chinese(texts, telling, classifier):
    readouts = show(data=own(label=["x", "y"] * 10, text=texts * 10), terms=2, classifier=classifier).readouts
    assert set(readouts["top_terms"]) == telling
    assert (readouts["accuracy"], readouts["test_documents"]) == (1, 6)


@pytest.mark.parametrize(("search", "term"), [("球", "足球"), ("केट", "क्रिकेट"), ("ÉTÉ", "société")])
def test_search_and_click_in_any_script(search, term):
    data = own(label=["x", "y"] * 5, text=["足球 क्रिकेट société", "股票 संसद अंतरराष्ट्रीय"] * 5)
    state = act(LAB.set(LAB.defaults, {"data": data, "search": search}), Gesture("click", "ranking"))
    assert show(state).readouts["term"] == term


def test_other_columns_can_be_chosen():
    data = own(label=["x", "y"] * 4, text=["red"] * 8, topic=["p", "q"] * 4, body=["blue"] * 8)
    readouts = show(data=data, label="topic", text="body").readouts
    assert (readouts["classes"], readouts["top_terms"]) == (["p", "q"], ["blue"])


def test_test_documents_have_no_part_in_the_scores():
    data = own(
        label=["x", "y", "x", "y", "z", "x", ""],
        text=["red", "blue", "blue leak", "red leak", "red", "spare", "gap"],
        split=["train", "Train", "test", "test", "test", "dev", "train"],
    )
    frame = show(data=data, score="df")
    assert (frame.readouts["top_terms"], frame.readouts["accuracy"]) == (["blue", "red"], 0)
    assert len(frame.warnings) == 3


def test_the_seed_draws_the_split_only_when_there_is_no_split_column():
    seed = LAB.find("seed")
    assert not LAB.applies(LAB.defaults, seed)
    assert LAB.applies(LAB.set(LAB.defaults, {"data": own(label=["x", "y"], text=["p", "q"])}), seed)
    assert show(view="term", seed=1).readouts["counts"] != show(view="term", seed=2).readouts["counts"]


def pictures(memo, **settings):
    """The frames shown while the lab computes."""
    state, frames = LAB.set(LAB.defaults, settings), []
    LAB.result(
        state, Context(memo, lambda step: step.partial and frames.append(LAB.present(state, step.partial())))
    )
    return frames


def curve_sizes(frame):
    return [size for mark in frame.figures[1].marks if mark.key in SCORES for size in mark.x]


def test_the_chosen_setting_comes_before_the_curves():
    first = next(frame for frame in pictures(Memo(), data=topics(0), terms=17) if curve_sizes(frame))
    assert curve_sizes(first) == [17]
    assert 0 < first.readouts["accuracy"] < 1


def test_a_drag_waits_for_its_accuracy_unless_the_corpus_is_large(monkeypatch):
    memo, data = Memo(), topics(0)
    pictures(memo, data=data, terms=12)
    assert not pictures(memo, data=data, terms=13)
    monkeypatch.setattr(curves, "MOST_AWAITED", 1)
    early, whole = pictures(memo, data=data, terms=14)[0], show(data=data, terms=14)
    assert early.finding.startswith("Testing k-NN with the top 14 ")
    assert early.readouts["accuracy"] is None
    assert early.readouts["accuracy_all_terms"] == whole.readouts["accuracy_all_terms"]
    assert len(curve_sizes(early)) == len(curve_sizes(whole)) - 1


def test_a_large_corpus_is_tested_on_a_sample_and_says_how_good_that_is(monkeypatch):
    exact = show(data=topics(0, test=400), terms=17)
    monkeypatch.setattr(curves, "SAMPLE", 100)
    frame = show(data=topics(0, test=400), terms=17)
    assert frame.readouts == exact.readouts
    assert frame.warnings == [
        "The curves of k-NN use 100 of the 400 test documents, drawn at random, and are good to "
        "± 10.0 points. The readouts use all."
    ]
    monkeypatch.setattr(curves, "MOST_PAIRS", 1)
    frame = show(data=topics(0, test=400), terms=17)
    assert frame.readouts["tested_documents"] == 100
    assert frame.warnings[0].endswith("The readouts use 100, good to ± 10.0 points.")


def test_the_band_of_a_sample_covers_the_curve_of_all_test_documents(monkeypatch):
    def marks(seed, sample):
        monkeypatch.setattr(curves, "SAMPLE", sample)
        return {mark.key: mark for mark in show(data=topics(seed, test=600), terms=5).figures[1].marks}

    monkeypatch.setattr(curves, "CURVE_SIZES", ())
    pairs = [(marks(seed, 60)["interval"], marks(seed, 600)["ig"].y) for seed in range(30)]
    assert np.mean([(band.low <= truth) & (truth <= band.high) for band, truth in pairs]) >= 0.9


def test_the_work_grows_in_proportion_to_the_corpus_and_can_be_stopped(monkeypatch):
    monkeypatch.setattr(curves, "SAMPLE", 20)
    monkeypatch.setattr(curves, "MOST_PAIRS", 1)
    pairs = []

    def counting(train, labels, test, *rest):
        pairs[-1] += train.shape[0] * test.shape[0]
        return neighbors.neighbor_votes(train, labels, test, *rest)

    monkeypatch.setattr("ltviz.model.text.classifiers.neighbor_votes", counting)
    for size in (200, 2000):
        pairs.append(0)
        show(data=topics(0, train=size, test=size))
    assert 0 < pairs[1] < 13 * pairs[0]

    def stop(step):
        if step.done > 0.5 and step.doing.startswith("Testing"):
            raise KeyboardInterrupt

    state, memo = LAB.set(LAB.defaults, {"data": topics(0)}), Memo()
    with pytest.raises(KeyboardInterrupt):
        LAB.result(state, Context(memo, stop))
    assert curve_sizes(LAB.present(state, LAB.result(state, Context(memo)))) == curve_sizes(show(state))


def numbers(frame):
    """All that the frame says but the names of classes."""
    lines = [list(mark.y) for figure in frame.figures for mark in figure.marks if mark.key in SCORES]
    named = ("classes", "term_class", "top_terms", "term")
    plain = [value for name, value in frame.readouts.items() if name not in named]
    return (
        frame.readouts["top_terms"],
        frame.readouts.get("term"),
        np.hstack([*plain, *lines]).round(9).tolist(),
    )


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize(
    "settings",
    [
        {"terms": 3},
        {"terms": 7, "score": "pmi"},
        {"terms": 3, "classifier": "linear", "score": "chi2"},
        {"view": "term", "score": "chi2", "over_classes": "average"},
        {"view": "scatter", "y_score": "ig"},
    ],
)
def test_the_order_of_documents_and_the_names_of_classes_change_nothing(monkeypatch, settings, classes):
    """Short documents and classes of one size make many ties, and the test documents are sampled."""
    monkeypatch.setattr(curves, "SAMPLE", 25)
    columns = topics(classes, classes=classes, words=2, vocabulary=12).table.columns
    order = np.random.default_rng(0).permutation(len(columns["text"]))
    changed = {name: values[order] for name, values in columns.items()}
    changed["label"] = [{"c0": "z", "c1": "b", "c2": "m"}[label] for label in changed["label"]]
    assert numbers(show(data=own(**changed), **settings)) == numbers(show(data=own(**columns), **settings))


def test_the_names_of_classes_do_not_change_a_random_split():
    columns = topics(0).table.columns
    renamed = [{"c0": "z", "c1": "b", "c2": "m"}[label] for label in columns["label"]]
    first, second = (
        show(data=own(label=each, text=columns["text"]), terms=5) for each in (columns["label"], renamed)
    )
    assert numbers(first) == numbers(second)


def test_a_verdict_agrees_with_the_readouts_and_with_many_more_test_documents(monkeypatch):
    monkeypatch.setattr(curves, "CURVE_SIZES", ())
    verdicts, covered = [], []
    for seed in range(25):
        rng, memos = np.random.default_rng(seed), (Memo(), Memo())
        shape = {"vocabulary": int(rng.choice([50, 300])), "signal": rng.choice([0, 0.15, 0.4])}
        corpora = [topics(seed, test=test, **shape) for test in (int(rng.choice([6, 60, 200])), 900)]
        for score, terms in product(SCORES, (int(rng.integers(1, 10)), int(rng.integers(10, 30)))):
            small, large = (
                show(memo=m, data=d, score=score, terms=terms) for m, d in zip(memos, corpora, strict=True)
            )
            gap, true_gap = (
                f.readouts["accuracy"] - f.readouts["accuracy_all_terms"] for f in (small, large)
            )
            margin = small.readouts["gap_margin"]
            said = ("Selecting beats" in small.finding) - ("Keeping all beats" in small.finding)
            printed = map(float, re.search(r"([\d.]+) points; chance .* (\d+\.\d)", small.finding).groups())
            assert [*printed] == pytest.approx([100 * abs(gap), 100 * margin], abs=0.051)
            assert said * gap > margin if said else abs(gap) <= max(margin, 0.02) + 1e-12
            verdicts += [said * true_gap > 0] * abs(said)
            covered += [abs(gap - true_gap) <= margin] * (small.readouts["test_documents"] > 6)
    assert len(verdicts) > 15 and np.mean(verdicts) >= 0.95
    assert np.mean(covered) >= 0.9


def test_a_few_documents_that_all_go_one_way_prove_nothing():
    assert not Gap.of_misses(np.ones(4), np.zeros(4)).clear
    # McNemar's statistic for 30 against 14 discordant documents is 16 / √44.
    gap = Gap.of_misses(
        np.repeat([1.0, 0, 1, 0], [30, 14, 20, 136]), np.repeat([0.0, 1, 1, 0], [30, 14, 20, 136])
    )
    assert 2 * gap.size / gap.margin == pytest.approx(16 / math.sqrt(44))


def test_the_titles_of_the_examples_hold():
    few, pointwise = (show(LAB.preset(name)).readouts for name in ("few-terms", "pointwise-fails"))
    assert few["accuracy_all_terms"] - few["accuracy"] + few["gap_margin"] < 0.05
    assert few["accuracy"] - pointwise["accuracy"] > 0.5


@pytest.mark.parametrize("settings", [{"view": "table"}, {"term": "flowers", "score": "pmi"}])
def test_a_cover_leaves_the_counts_alone_on_show(settings):
    figures = Cover("?").over(show(**settings)).figures
    keys = {mark.key for figure in figures for mark in figure.marks}
    assert "counts" in keys and not keys & {"totals", "percents", "scores", "positive", "negative"}


@pytest.mark.parametrize("view", ["accuracy", "term", "scatter", "sentence"])
def test_identical_documents(view):
    frame = show(data=own(label=["x", "y"] * 5, text=["red"] * 10), view=view)
    assert frame.readouts["top_terms"] == ["red"]
    assert frame.readouts.get("accuracy", 0.5) == 0.5


@pytest.mark.parametrize(
    ("columns", "cause"),
    [
        ({"label": ["x"] * 4, "text": ["red"] * 4}, "two classes"),
        ({"label": ["x", "y"], "text": ["red", "blue"]}, "none to test on"),
        ({"label": ["x", "y"] * 2, "text": ["the", "?!"] * 2}, "no words"),
        ({"label": ["x", "y"], "text": ["red", "blue"], "split": ["train", "dev"]}, "says test"),
        ({"label": list(map(str, range(300))), "text": ["red"] * 300}, "200 classes"),
        ({"label": ["x"] * 200_001, "text": ["red"] * 200_001}, "200,000 documents"),
    ],
)
def test_unusable_corpora(columns, cause):
    with pytest.raises(InputError, match=cause):
        show(data=own(**columns))


@pytest.mark.parametrize(
    ("settings", "cause"),
    [({"term": "the"}, "stop word"), ({"term": "z\ud800"}, "not among"), ({"term_class": "x"}, "animal")],
)
def test_unknown_terms_and_classes(settings, cause):
    with pytest.raises(InputError, match=cause):
        show(**settings)


def test_a_rank_that_only_spelling_decides_is_called_a_tie():
    texts = np.array(["ant bee cat", "dog", "dog", "ant", "dog"], object)
    labels, split = np.array(list("abbab"), object), np.array(["train"] * 3 + ["test"] * 2, object)
    data = Source("own", Table({"label": labels, "text": texts, "split": split}))
    assert "ties for ranks 2 to 4" in show(data=data, score="df", term="bee").finding
    assert "has rank 1" in show(data=data, score="df", term="dog").finding
    assert "Ranks 2 to 4 tie" in show(data=data, score="df", terms=2).worked
    assert not show(data=data, score="df", terms=1).worked
