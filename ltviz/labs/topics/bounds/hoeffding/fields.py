"""The lab's controls."""

from ltviz.labs import kit as lt

EXPERIMENT = lt.Choice(
    "experiment",
    "Experiment",
    "one-coin",
    {"one-coin": "One coin", "many-coins": "Many coins", "erm": "Many hypotheses (ERM)"},
    help="One fixed coin, the worst of many, or every hypothesis of a finite class at once.",
)
N = lt.Integer(
    "n",
    "Sample size n",
    100,
    1,
    10_000,
    log=True,
    slider=(1, 1000),
    playable=True,
    help="The flips of each coin, or the training examples.",
)
EPSILON = lt.Real(
    "epsilon",
    "Deviation ε",
    0.1,
    0.001,
    1,
    digits=3,
    view=True,
    help="A share of heads at least this far from μ counts as straying.",
)
PROBABILITY = lt.Real(
    "probability",
    "Chance of heads μ",
    0.5,
    0.001,
    0.999,
    digits=2,
    help="The same for every coin.",
)
COINS = lt.Integer(
    "coins",
    "Coins M",
    100,
    1,
    100_000,
    log=True,
    slider=(1, 10_000),
    help="How many coins are flipped in each trial.",
)
SIDE = lt.Choice(
    "side",
    "Count deviations",
    "both",
    {"both": "Both ways", "below": "Below", "above": "Above"},
    more=True,
    help="One side halves the bound. The worst coin has the fewest heads, or for Above the most.",
)
HYPOTHESES = lt.Integer("hypotheses", "Hypotheses |H|", 50, 1, 2000, log=True, help="The size of the class.")
DELTA = lt.DELTA.but(slider=(0.001, 0.999), digits=2, view=True, help="Sets the band’s half-width ε.")
BAND = lt.Choice(
    "band",
    "Band made for",
    "all",
    {"all": "All of H", "one": "One hypothesis"},
    view=True,
    help="With the union bound, or without it.",
)
HYPOTHESIS_CLASS = lt.Choice(
    "hypothesis_class",
    "Hypothesis class",
    "independent",
    {"independent": "Independent", "thresholds": "Thresholds"},
    help="Hypotheses that err independently, or thresholds on a line, where neighbors err together.",
)
SAMPLE = lt.Choice(
    "sample",
    "Sample on show",
    "first",
    {"first": "First trial", "worst": "Worst trial"},
    view=True,
    more=True,
    help="The worst trial is the one with the largest gap.",
)
TRIALS = lt.TRIALS.but(slider=(100, 100_000))
LARGEST_BATCH = 2000
"""Each batch of trials has its own random stream, so another size would change what a seed gives."""
