"""Ways to damage bytes, text, JSON and archives."""

import copy
import io
import re
import zipfile

NUMBERS = [
    *(0, 1, -1, 2, 3, 7, 100, 10**4, 10**6, 2**31, 2**63, 10**30, 10**400, -(10**400)),
    *(0.5, -0.0, 1e-9, 1e-200, 5e-324, 1 + 1e-15, 1e18, 1e150, 1e300, -1e300, 1.7e308),
    *map(float, ("nan", "inf", "-inf")),
]
CHARACTERS = "\0\t\n\r\x1b\x85\u00a0\u2028\u202e\u0301\ufeff\ufdd0\ufdd1\ufdd2\uffff\ud800²₂٣½é学😀−×"
ARITHMETIC = [
    *"+-*/^()!,.%|<>=&~[]{}:;_ ex",
    *("**", "//", "^9^9^9", "e999", "e-999", "1/0", "0^0", "(-1)^0.5", "9999!", "pi", "inf", "nan", "1j"),
    *("sqrt(", "ln(", "log(", "exp(", "sin(", "tan(", "abs(", "max(", "choose(", "floor(", "x1", "x2", "y"),
    *(" and ", " or ", "not ", " xor ", " if ", "->", "¬", "∧", "∨", "lambda:", "'a'", "x.real", "⁹⁹⁹"),
]
MARKUP = [
    *("$", "$$", r"\[", r"\]", r"\(", r"\)", "\\", "{", "}", "{{", "}}", "[[", "]]", "|", "*", "**", "_"),
    *("\n", "\n\n", "\n- ", "\n  1. ", "- ", "# ", "&#0;", "&#xfdd2;", "&#xd800;", "&amp;", "<b>", "`", " "),
    *(r"\text{", r"\begin{aligned}", r"\end{aligned}", r"\frac", r"$\text{a $b$}", "{{seed}}", "{{no}}"),
    *(
        r" $x\hspace{99in}y$ ",
        r" $x\hspace{-99in}y$ ",
        r" $\begin{pmatrix}" + r"x\\" * 90 + r"\end{pmatrix}$ ",
    ),
]


def damaged_bytes(data, rng):
    data = bytearray(data)
    for _ in range(rng.randint(1, 3)):
        place = rng.randrange(len(data) or 1)
        new = bytes([rng.choice([rng.randrange(256), *b'09A<"'])])
        new = new if rng.random() < 0.8 else rng.choice([b"", b"\xff\xff\xff\x7f", b"\xff" * 4, bytes(4)])
        data[place : place + rng.choice([0, 1, 1, len(new), len(new), 9])] = new
    return bytes(data[: rng.randrange(len(data) + 1)] if rng.random() < 0.05 else data)


def damaged_text(text, rng, words=ARITHMETIC, longest=20_000):
    """Repeating a part, or the two ends around a part, is what finds slow patterns and deep recursion."""
    for _ in range(rng.choice([1, 1, 2, 3])):
        start = rng.randint(0, len(text))
        end = start + rng.choice([0, 0, 1, 2, 5, 20])
        before, part, after = text[:start], text[start:end], text[end:]
        word, times = rng.choice(words), rng.choice([2, 3, 10, 24, 100, 1000, longest])
        match rng.choice("wwwwccdnnnrRNs"):
            case "w":
                text = before + word + after
            case "c":
                text = before + rng.choice(CHARACTERS) + after
            case "d":
                text = before + rng.choice(["", after])
            case "n" if numbers := list(re.finditer(r"\d+(\.\d+)?", text)):
                found = rng.choice(numbers)
                text = text[: found.start()] + str(rng.choice(NUMBERS)) + text[found.end() :]
            case "r" | "R" as which:
                unit = part if which == "r" else word + rng.choice(["", " ", rng.choice(words)])
                text = before + unit * min(times, (longest - len(text)) // (len(unit) or 1)) + after
            case "N":
                opening, closing = rng.choice(["()", "{}", "[]"])
                opening = rng.choice(["", word.removesuffix(opening)]) + opening
                times = min(times, longest // (len(opening) + 2))
                text = opening * times + text + closing * times
            case _:
                text = text + word + text
    return text[:longest]


def formula(rng, leaves, forms, depth):
    """A well-formed one, which the parser lets through to what comes after it."""
    if depth <= 0:
        return rng.choice(leaves)
    return re.sub(
        "@", lambda _: formula(rng, leaves, forms, depth - rng.choice([1, 1, 3])), rng.choice(forms)
    )


def _places(value):
    """Every container with each of its keys, but only the ends of a long list."""
    if isinstance(value, dict | list):
        keys = list(value if isinstance(value, dict) else range(len(value)))
        for key in keys if isinstance(value, dict) or len(keys) < 12 else [*keys[:2], keys[-1]]:
            yield value, key
            yield from _places(value[key])


def damaged_json(value, rng, words=MARKUP):
    """Mostly with values of the right type, which get past the first checks."""
    holder = [copy.deepcopy(value)]
    for _ in range(rng.choice([1, 1, 1, 2, 3])):
        places = list(_places(holder[0])) or [(holder, 0)]
        container, key = rng.choice(places)
        old, (donor, at) = container[key], rng.choice(places)
        match rng.choice("ssssssodmt"), old:
            case "s", bool():
                container[key] = not old
            case "s", int() | float():
                container[key] = rng.choice(NUMBERS)
            case "s", str():
                container[key] = damaged_text(old, rng, rng.choice([words, ARITHMETIC]))
            case "s", list() if len(str(old)) < 5000:
                container[key] = rng.choice([old[::-1], old[:1], old[1:], old * 2, old * 90])
            case "d", _ if container is not holder:
                del container[key]
            case "m", dict() if isinstance(at, str):
                old[at] = copy.deepcopy(donor[at])
            case "o" | "m", _:
                container[key] = copy.deepcopy(donor[at])
            case _:
                container[key] = rng.choice(
                    [None, True, "", "a", [], {}, [[]], [None], {"": old}, [old], 1, -1]
                )
    return holder[0]


def damaged_part(value, rng, key):
    """The same, in one of the entries that have this key."""
    value = copy.deepcopy(value)
    container = rng.choice([container for container, at in _places(value) if at == key])
    container[key] = damaged_json(container[key], rng)
    return value


def with_damaged_member(archive, rng, damage=damaged_bytes, names=""):
    """A sound zip archive, in which one file whose name has this pattern is not."""
    file = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(archive)) as source, zipfile.ZipFile(file, "w") as copied:
        target = rng.choice([name for name in source.namelist() if re.search(names, name)])
        for name in source.namelist():
            copied.writestr(name, damage(source.read(name), rng) if name == target else source.read(name))
    return file.getvalue()
