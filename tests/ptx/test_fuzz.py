"""Seeded property tests. `PTXC_FUZZ_SCALE=100` runs a hundred times as many examples, and new ones."""

import contextlib
import random
import re
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.ptx import emitted, examples, run
from support.random_accesses import Accesses
from support.random_programs import Program
from support.random_routes import Routes

import ptxc
from ptxc.ir.printer import print_module
from ptxc.ir.reader import read_module
from ptxc.ir.verifier import verify

MODULES = [path.read_text() for path in sorted((Path(__file__).parent / "data").glob("*.ptx"))]
TOKEN = re.compile(r"\s+|\.?[\w$%]+|.")
WORDS = sorted({token for text in MODULES for token in TOKEN.findall(text)})
ODD_WORDS = ["0", "-1", "4294967296", "18446744073709551615", "1e999", "0f7FC00000", "_", '"', "\\", "é", "/*", "@"]
seeds = st.integers(0, 2**64).map(random.Random)


def mutated(chance):
    text = chance.choice(MODULES)
    for _ in range(chance.choice((1, 1, 2, 3))):
        pieces = text.splitlines(keepends=True) if chance.random() < 0.3 else TOKEN.findall(text)
        at, other = (chance.choice([i for i, piece in enumerate(pieces) if piece.strip()]) for _ in range(2))
        alike = [word for word in WORDS if word[0] == pieces[at][0] or (word + pieces[at]).isdigit()] or WORDS
        choices = ("", pieces[other], pieces[at] + pieces[other], chance.choice(ODD_WORDS), *chance.choices(alike, k=4))
        pieces[at] = chance.choice(choices)
        text = "".join(pieces)
    return text


def test_the_modules_that_are_mutated_are_valid():
    assert len(MODULES) >= 2 and all(ptxc.compile(text, arch="gfx1200").kernels for text in MODULES)


@settings(max_examples=examples(250))
@given(seeds, st.sampled_from(["gfx1200", "gfx942", "gfx1030"]))
def test_a_mutated_module_compiles_or_gets_a_located_diagnostic(chance, arch):
    try:
        code = ptxc.compile(mutated(chance), arch=arch, lang="ptx", cache=False, debug=chance.random() < 0.2)
    except ptxc.CompileError as error:
        assert error.diagnostics and all(found.line for found in error.diagnostics) and str(error)
    else:
        assert code.arch == arch


@settings(max_examples=examples(200))
@given(st.binary(max_size=200) | st.lists(st.sampled_from(WORDS + ODD_WORDS), max_size=40).map(" ".join))
def test_noise_raises_nothing_but_a_compile_error(noise):
    with contextlib.suppress(ptxc.CompileError):
        assert not ptxc.compile(noise, arch="gfx1200", lang="ptx", cache=False).kernels


@settings(max_examples=examples(40))
@given(seeds, st.integers(1, 8), st.sampled_from(["gfx1200", "gfx1100", "gfx1030", "gfx90a", "gfx942"]))
def test_a_random_program_agrees_with_the_interpreter(chance, blocks, arch):
    program = Program(chance, blocks)
    words = [chance.getrandbits(chance.choice((3, 32))) for _ in range(64)]
    assert run(program.text, words, arch) == [program.result(*pair) for pair in enumerate(words)], program.text


# The first three go wrong without amdgpu/workarounds/cycles.py.
@pytest.mark.parametrize("seed", [58, 59, 119, *range(1000, 1000 + examples(30))])
def test_random_routes_agree_with_the_interpreter(seed):
    chance = random.Random(seed)
    routes = Routes(chance, chance.randint(4, 14))
    words = [chance.getrandbits(32) for _ in range(64)]
    expected = [routes.result(*pair, threads=len(words)) for pair in enumerate(words)]
    assert run(routes.text, words, ("gfx1200", "gfx942", "gfx1100")[seed % 3]) == expected, routes.text


@settings(max_examples=examples(25))
@given(seeds, st.sampled_from(["gfx1200", "gfx1100", "gfx1030", "gfx90a", "gfx942"]))
def test_random_accesses_agree_with_the_interpreter(chance, arch):
    accesses, words = Accesses(chance), [chance.getrandbits(32) for _ in range(64)]
    assert run(accesses.text, words, arch) == [accesses.result(*pair) for pair in enumerate(words)], accesses.text


@settings(max_examples=examples(10))
@given(st.sampled_from(MODULES) | seeds.map(lambda chance: Program(chance, 4).text))
def test_the_ir_reads_back(source):
    text = emitted(source, "ir")
    module = read_module(text)
    verify(module)
    assert print_module(module) == text
