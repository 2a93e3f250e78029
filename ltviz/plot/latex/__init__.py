"""From LaTeX to outlines. The modules load ziamath and its font, so `plot/formulas.py` imports them late."""

MOVE, LINE, CURVE, CLOSE = 1, 2, 3, 79
"""matplotlib's path codes."""
