"""What the random users type and drop."""

import numpy as np
from PIL import Image

from ltviz.files.scenes.document import save_document
from tests.test_homework import LESSON

NONSENSE = [
    *(
        "",
        " ",
        "0",
        "1",
        "2",
        "3",
        "7",
        "12",
        "40",
        "-1",
        "0.5",
        "0,25",
        "1e-3",
        "1e-300",
        "1e300",
        "2^100",
        "loo",
    ),
    *(
        "nan",
        "inf",
        "1/0",
        "abc",
        "<b>x</b>",
        "$x$",
        "%s {0}",
        "机器学习",
        "+-+-",
        "9" * 500,
        "0,0; 0,0",
        "1;2;3",
    ),
    *("0,0; 1,1; 2,2; 3,3", "1e50,1; 2,1e-50; 3,3", "1,2; 3", "-1,0; 0,1; 1,0.5; 2,2; 3,1; 4,4"),
]
PROSE = [
    "Plain words",
    r"$\hat R(h) \le R(h) + \sqrt{\frac{\ln(2/\delta)}{2n}}$",
    r"Cost in \$ of $x_i^2$ and {{seed}}",
    "# Proof\n\n- first $a$\n- **second** [[VC dimension]]\n\n"
    r"$$\begin{aligned} a &= b \\ &\le \sum_i c_i \end{aligned}$$",
    r"$\begin{pmatrix} 1 & 0 \\ 0 & 1 \end{pmatrix}$ 学习",
    r"$\unknown{x}$ $\frac{$ {{nothing}} <img src='a.png'>",
]
NONSENSE += ["sin(pi*x)", "x^2 - 1/x", "x1 and not x2", "1, x, x^2", "x1*x2", "60x40", *PROSE[1:3]]


def write_files(folder):
    """Good, degenerate and broken files to drop on the window."""
    rng = np.random.default_rng(0)
    tables = {
        "plain": "x,<b>,kind,y\n"
        + "".join(f"{a},{b},{'ab'[int(a > 0)]},{a * b}\n" for a, b in rng.normal(size=(40, 2))),
        "one-row": "x,y\n1,2\n",
        "constant": "x;y;class\n" + "1,5;2;a\n" * 12,
        "extreme": "x,y\n" + "".join(f"{k}e150,{k % 3}e-150\n" for k in range(1, 15)),
        "gaps": "x,y,z\n" + "".join(f"{k},{'NA' if k % 2 else k},{k % 2 or '?'}\n" for k in range(20)),
        "texts": "label,text\n" + "spam,buy now cheap\nham,see you at lunch\n" * 10,
    }
    for name, content in tables.items():
        (folder / f"{name}.csv").write_text(content)
    Image.fromarray(rng.integers(256, size=(30, 45, 3), dtype=np.uint8)).save(folder / "color.png")
    save_document(LESSON, folder / "homework.ltviz")
    Image.new("L", (3, 2), 9).save(folder / "tiny.png")
    for name in ("broken.png", "broken.ltviz", "broken.xlsx"):
        (folder / name).write_bytes(rng.bytes(200))
