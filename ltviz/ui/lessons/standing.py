"""The words for how questions went."""

from collections import Counter

STANDINGS = {
    "first try": "right at first try",
    "solved": "solved with help",
    "earlier": "solved earlier",
    "written": "written",
    "shown": "shown",
}


def ended(standings: Counter[str]) -> int:
    return sum(standings[each] for each in STANDINGS)


def in_words(standings: Counter[str], questions: int) -> list[str]:
    counts = [(standings[each], words) for each, words in STANDINGS.items()]
    counts.append((standings["tried"], "tried and open"))
    counts.append((questions - sum(amount for amount, _ in counts), "to do"))
    return [f"{amount} {words}" for amount, words in counts if amount > 0]
