"""Each file of `cases/` is a small kernel, with comments that say what its code must look like and what it computes.

A `.ptx` file is the body of `support.ptx.kernel`. A `.cu` file defines the same kernel `k`, of one `unsigned *`.

    // check: PATTERN          some line of the assembly matches this regular expression
    // check-not: PATTERN      none does
    // check-3: PATTERN        exactly three do
    // check gfx942: PATTERN   any of these, on that architecture alone
    // expect: EXPRESSION      the new word of thread `t`, in Python, from its old word `x` and all the old words `w`
"""

import re
from pathlib import Path

import numpy as np
import pytest
from support.ptx import ARCHS, kernel, launch

import ptxc
from ptxc import api
from ptxc.driver.inputs import Inputs

CASES = sorted(Path(__file__).with_name("cases").iterdir())
DIRECTIVE = re.compile(r"^// (check|expect)(?:-(not|\d+))?(?: (gfx\w+))?: (.+)$", re.MULTILINE)
EDGES = [0, 1, 2, 3, 31, 32, 33, 2**19, 2**19 - 1, 2**23 - 1, 2**23, 2**24 - 1, 2**24 + 1, 2**31 - 1, 2**31, 2**32 - 1]
FLOAT_EDGES = [0x7F800000, 0xFF800000, 0x7FC00000, 0x7F800001, 0x80000001, 0x807FFFFF, 0x3F800000, 0x4F000000]


def old_words():
    """Edge values, then every magnitude at random."""
    random, count = np.random.default_rng(7), 1024 - len(EDGES) - len(FLOAT_EDGES)
    words = random.integers(2**32, size=count) >> random.integers(-8, 32, count).clip(0)
    return [*EDGES, *FLOAT_EDGES, *words.tolist()]


def as_float(word):
    return float(np.uint32(word).view(np.float32))


def as_word(number):
    with np.errstate(over="ignore"):
        return int(np.float32(number).view(np.uint32))


HELPERS = {
    "f": as_float,
    "bits": as_word,
    "signed": lambda word: word - (word >> 31 << 32),
    "flush": lambda word: word if word & 0x7F800000 else word & 0x80000000,
}


def assembly(text, path, arch):
    inputs = Inputs()
    inputs.add(text, path.name)
    listing = api.translate(inputs, api.new_job(arch, {}), "asm").text.decode()
    return [line.partition(";")[0].strip() for line in listing.splitlines()]


@pytest.mark.parametrize("arch", ARCHS)
@pytest.mark.parametrize("path", CASES, ids=lambda path: path.name)
def test_case(path, arch):
    source = path.read_text()
    directives = DIRECTIVE.findall(source)
    assert len(directives) == len(re.findall(r"^// (?:check|expect)", source, re.MULTILINE)), "one is misspelt"
    assert {only for _, _, only, _ in directives} <= {"", *ARCHS}
    directives = [(kind, count, text) for kind, count, only, text in directives if only in ("", arch)]
    assert directives

    text = kernel(source) if path.suffix == ".ptx" else source
    lines, words = assembly(text, path, arch), old_words()
    for kind, count, argument in directives:
        if kind == "check":
            found = sum(bool(re.search(argument, line)) for line in lines)
            assert found == int(count.replace("not", "0")) if count else found, f"{found} lines match {argument}"
        else:
            expression = compile(argument, path.name, "eval")
            expected = [eval(expression, {**HELPERS, "t": t, "x": x, "w": words}) % 2**32 for t, x in enumerate(words)]
            assert launch(ptxc.compile(text, arch=arch, name=path.name), words) == expected
