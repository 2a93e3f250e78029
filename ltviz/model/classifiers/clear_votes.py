"""The votes of nearest neighbors that 32 bits suffice to decide, which is nearly all of them."""

import numpy as np

from ltviz.model.arrays import Bools, Floats, Rows, blocks

_EPSILON = float(np.finfo(np.float32).eps)
# Rows of distances that are longer than this are partitioned before they are sorted.
_SHORT = 256


def clear_winners(x: Floats, codes: Rows, at: Floats, k: int) -> tuple[Rows, Bools]:
    """The leading class at each place, and whether it is beyond rounding and ties. k is less than len(x)."""
    center, count = x.mean(axis=0), int(codes.max()) + 1
    centered, places = x - center, at - center
    unit = max(np.abs(centered).max(), np.abs(places).max(initial=0), 1e-300)
    centered, places = centered / unit, places / unit
    own, others = (np.einsum("ij,ij->i", each, each) for each in (places, centered))
    terms = np.vstack([-2 * centered.T, others, np.ones(len(x))], dtype=np.float32)
    factors = np.vstack([places.T, np.ones(len(at)), own], dtype=np.float32)
    # The product's rounding, a class's code in the last bits, and what the exact vote counts as a tie.
    doubt = 4 * (x.shape[1] + 4 + 2 * count) * _EPSILON * (own + others.max())
    doubt += 1e-13 * x.shape[1] * np.abs(center).max() / unit + 1e-30
    if k == 1:
        nearest = np.empty((count, len(at)))
        for code, least in enumerate(nearest):
            members = terms.T[codes == code]
            for rows in blocks(len(at), len(members) // 2):
                least[rows] = (members @ factors[:, rows]).min(axis=0)
        leading = nearest <= nearest.min(axis=0) + doubt
        return _only(leading)
    near, mask = np.empty((k + 1, len(at)), np.float32), (1 << (count - 1).bit_length()) - 1
    for rows in blocks(len(at), len(x) // 2):
        squares = factors[:, rows].T @ terms
        bits = squares.view(np.int32)
        bits &= ~mask
        bits |= codes.astype(np.int32)
        if len(x) > _SHORT:
            squares.partition(k)
            squares = squares[:, : k + 1]
        squares.sort()
        near[:, rows] = squares[:, : k + 1].T
    voters = near[:k].view(np.int32) & mask
    if k == 2:
        # Of two voters that disagree, the nearer wins.
        return voters[0].astype(np.intp), np.diff(near, axis=0).min(axis=0) > doubt
    votes = np.array([(voters == code).sum(axis=0) for code in range(count)])
    won, alone = _only(votes == votes.max(axis=0))
    return won, alone & (near[k] - near[k - 1] > doubt)


def _only(leading: Bools) -> tuple[Rows, Bools]:
    """From (classes, m), the leader where there is just one, and where that is."""
    alone = leading.sum(axis=0) == 1
    return (np.arange(len(leading)) @ leading) * alone, alone
