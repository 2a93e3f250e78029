from itertools import groupby

from ltviz.core.markup import blocks


def linked_terms(text):
    terms = (run.term for block in blocks(text) for run in block.runs)
    return [term for term, _ in groupby(terms) if term]
