import os

from ltviz.resources import RESOURCES

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
# On Windows the offscreen platform has no fonts of its own, and warns.
os.environ.setdefault("QT_QPA_FONTDIR", str(RESOURCES / "fonts"))
for library in ("OPENBLAS", "OMP", "MKL"):
    os.environ.setdefault(f"{library}_NUM_THREADS", "1")
