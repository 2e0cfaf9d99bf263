"""Usage: generate.py SEED COUNT FMT_VERSION

Prints COUNT random brace sites for compare.cc. For a {fmt} older than 12, it leaves out the specs
whose text has changed since; docs/cpp.md lists them.
"""

import random
import sys

seed, count, version = map(int, sys.argv[1:])
current = version >= 120000
rng = random.Random(seed)
SIGNED = ["signed char", "short", "int", "long", "long long", "int128"]
UNSIGNED = ["unsigned char", "unsigned short", "unsigned", "unsigned long long", "uint128"]
REAL = ["float", "double", "double", "long double"]
TEXT = ["std::string", "std::string_view", "const char *"]
TYPES = SIGNED + UNSIGNED + 3 * REAL + 2 * TEXT + ["bool", "char", "const void *", "Point"]


def maybe(choices, chance=0.3):
    return rng.choice(choices) if rng.random() < chance else ""


def spec_for(kind):
    """An @ stands for a nested field."""
    align = maybe([fill + side for fill in ["", "", "*", "0", "<", "é", "界"] for side in "<>^"])
    width = maybe(["1", "5", "12", "30", "@"], 0.5)
    precision = maybe([".0", ".1", ".2", ".6", ".17", ".40", ".@"], 0.5)
    sign = maybe("+- ") if kind in SIGNED + REAL else ""
    flags = maybe("#") + (maybe("0") if current or not align else "")
    if kind in REAL + ["Point"]:
        letter = maybe("eEfFgGaA" if current else "eEfFgG", 0.6)
        if not current:
            letter = "" if kind == "long double" else letter
            precision = "" if kind == "long double" else precision
            flags = flags.replace("#", "")
            align = align or ("" if flags else ">")
        return align + sign + flags + width + precision + letter
    if kind in TEXT:
        debug = maybe("s?" if current else "s")
        return align + width + (precision if current else "") + debug
    if kind == "const void *":
        return align + width + maybe("p")
    if kind in ("bool", "char") and rng.random() < 0.6:
        return align + width + maybe("s" if kind == "bool" else "c?" if current else "c")
    if kind == "char" and not current:
        return ""
    return align + sign + flags + width + maybe("dxXobB", 1 if kind in ("bool", "char") else 0.6)


def site():
    values, text, numbered = [], "", rng.random() < 0.3

    def take(value):
        values.append(value)
        return str(len(values) - 1) if numbered else ""

    for _ in range(rng.choice([0, 1, 1, 2, 3, 4, 8])):
        kind = rng.choice(TYPES)
        index = take(f"any<{kind}>()")
        for _ in range(rng.choice([1, 1, 2]) if numbered else 1):
            spec = maybe([":" + spec_for(kind)], 0.8)
            while "@" in spec:
                spec = spec.replace("@", "{" + take("amount()") + "}", 1)
            text += rng.choice(["", " ", "{{", "}}", "%d", "1$ é"]) + "{" + index + spec + "}"
    declared = "".join(f"const auto v{i} = {value}; " for i, value in enumerate(values))
    names = "".join(f", v{i}" for i in range(len(values)))
    return f'[] {{ {declared}SITE("{text}|"{names}); }},'


for _ in range(count):
    print(site())
