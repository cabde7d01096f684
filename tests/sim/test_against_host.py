"""The same C++ expressions, built by clang for each GPU generation and for this CPU, give the same bits."""

import pytest
from support.clang_kernels import GENERATIONS, Loaded
from support.host_comparison import CASES, SOURCE, needs_elf_host, wrong_cases

pytestmark = needs_elf_host


@pytest.mark.parametrize("arch", GENERATIONS)
@pytest.mark.parametrize("uniform", [False, True], ids=["vector", "scalar"])
def test_expressions(arch, uniform):
    assert len(CASES) > 70
    assert wrong_cases(Loaded(SOURCE, arch), uniform=uniform, count=200 if uniform else 1000) == []


@pytest.mark.sweep
@pytest.mark.parametrize("arch", GENERATIONS)
@pytest.mark.parametrize("flags", ["-O0", "-O1", "-Os", "-mwavefrontsize64", "-mcode-object-version=4"])
def test_expressions_built_otherwise(arch, flags):
    loaded = Loaded(SOURCE, arch, flags)
    assert wrong_cases(loaded, uniform=False, count=20_000) + wrong_cases(loaded, uniform=True, count=2000) == []
