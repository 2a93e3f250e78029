import os

from ltviz.resources import RESOURCES

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
# On Windows the offscreen platform has no fonts of its own, and warns.
os.environ.setdefault("QT_QPA_FONTDIR", str(RESOURCES / "fonts"))
for limit in ("OPENBLAS_NUM", "OMP_NUM", "MKL_NUM", "VECLIB_MAXIMUM"):
    os.environ.setdefault(f"{limit}_THREADS", "1")
