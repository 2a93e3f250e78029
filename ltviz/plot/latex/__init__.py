"""From LaTeX to outlines. These modules load ziamath and its font, so `plot/formulas.py` imports them late."""
