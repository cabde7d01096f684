"""The comparison with the host is sharp enough: each of these plausible slips in the simulator makes it fail."""

import numpy as np
import pytest
from support.clang_kernels import Loaded
from support.host_comparison import SOURCE, needs_elf_host, wrong_cases

from ptxc.sim import floats, isa, program

pytestmark = needs_elf_host


def rounds_twice(mode, a, b, c):
    return a * b + c


# The instruction, the case that must notice, and what the instruction does instead.
BUGS = [
    ("v_fmac_f64", "fma_f64", rounds_twice),
    ("v_fmac_f32", "fma_f32", rounds_twice),
    ("v_add_f32", "add_f32", lambda mode, a, b: floats.flush(a + b)),
    ("v_rndne_f32", "round_f32", lambda a: np.floor(a + 0.5)),
    ("v_div_fixup_f32", "divide_f32", lambda quotient, denominator, numerator: quotient),
    ("v_lshlrev_b32", "shift_u32", lambda count, a: a << count),
    ("v_ashrrev_i64", "shift_u64", lambda count, a: a.view(np.uint64) >> (count & 63).astype(np.uint64)),
    ("v_subb_co_u32", "add_u64", lambda a, b, borrow: (a - b, a < b)),
    ("v_cmp_lg_f32", "compare_f32", np.not_equal),
    ("v_mul_hi_i32", "multiply_u32", lambda a, b: a.view(np.uint32).astype(np.uint64) * b.view(np.uint32) >> 32),
]


@pytest.fixture
def plant(monkeypatch):
    def replace(name, compute):
        monkeypatch.setitem(isa.OPERATIONS, name, isa.OPERATIONS[name]._replace(compute=compute))
        program._build.cache_clear()

    yield replace
    program._build.cache_clear()


@pytest.mark.parametrize(("name", "case", "compute"), BUGS, ids=[name for name, _, _ in BUGS])
def test_a_wrong_instruction_is_noticed(plant, name, case, compute):
    assert not wrong_cases(Loaded(SOURCE, "gfx942"), [case])
    plant(name, compute)
    assert wrong_cases(Loaded(SOURCE, "gfx942"), [case])
