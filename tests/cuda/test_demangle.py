"""From symbols to source names, and from what people type to symbols."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ptxc.symbols.demangle import find_symbol, parameter_types, source_name
from ptxc.symbols.itanium import read_linkage

NAMES = {
    "saxpy": "saxpy",
    "_Z5saxpyifPKfPf": "saxpy",
    "_ZL4initiPi": "init",
    "_ZN2nn3ops4reluEPf": "nn::ops::relu",
    "_ZN12_GLOBAL__N_16hiddenEv": "hidden",
    "_ZN37_GLOBAL__N__1f2e3d4c_7_main_cu_0a1b2c6hiddenEv": "hidden",
    "_Z4scanIfLi256EEvPT_": "scan<float, 256>",
    "_Z4stepILin3ELb1ELm7EEvv": "step<-3, true, 7>",
    "_Z4fillIPKhL4Mode1EEvT_": "fill<unsigned char const*, (Mode)1>",
    "_Z3zipIJifEEvDpT_": "zip<int, float>",
    "_Z3zipIJEEvDpT_": "zip<>",
    "_ZN2nn3mapINS_3AddIdEES2_EEvT_T0_": "nn::map<nn::Add<double>, nn::Add<double>>",
    "_Z5applyIZ4mainEUliE0_EvT_": "apply<main::{lambda#2}>",
    "_Z4callIXadL_Z5twiceiEEEvv": "call<&twice>",
    "_Z4pairISt4pairIiA3_fEEvv": "pair<std::pair<int, float[3]>>",
    "_Z4copyI6__halfTnT_Li0EEvv": "copy<__half, 0>",
    "_ZZ6kernelPfE4tile": "kernel::tile",
    "_Z3oddIXplLi1ELi2EEEvv": "odd<...>",
    "_Z99short": "_Z99short",
}
KERNELS = {
    "_Z4scanIfLi256EEvPT_": "scan<float, 256>",
    "_Z4scanIjLi128EEvPT_": "scan<unsigned int, 128>",
    "_ZN2nn4reluEPf": "nn::relu",
    "_ZN2nn4normI6__halfLb1EEEvv": "nn::norm<__half, true>",
    "_Z3sumPf": "sum",
    "_Z3sumPi": "sum",
    "_ZN3old3sumEv": "old::sum",
}


@pytest.mark.parametrize("symbol", NAMES)
def test_source_name(symbol):
    assert source_name(symbol) == NAMES[symbol]


@pytest.mark.parametrize(
    ("symbol", "types"),
    [
        ("_Z5saxpyifPKfPf", ["int", "float", "float const*", "float*"]),
        ("_Z4scanIsLi2EEvPT_S0_S1_", ["short*", "short", "short*"]),
        ("_Z1k6float4PS_m", ["float4", "float4*", "unsigned long"]),
        ("_Z1kv", []),
        ("_Z3zipIJifEEvDpT_", []),
        ("saxpy", []),
    ],
)
def test_parameter_types(symbol, types):
    assert parameter_types(symbol) == types


@pytest.mark.parametrize(
    ("symbol", "is_private", "plain"),
    [
        ("_ZL4initPi", True, "_Z4initPi"),
        ("_ZN2nnL4initEv", True, "_ZN2nn4initEv"),
        ("_Z5applyIZL3runvEUlvE_EvT_", True, "_Z5applyIZL3runvEUlvE_EvT_"),
        ("_ZN12_GLOBAL__N_11kEv", True, "_ZN12_GLOBAL__N_11kEv"),
        ("_Z4fillIL4Mode1EEvv", False, "_Z4fillIL4Mode1EEvv"),
        ("_Z6normL2Pf", False, "_Z6normL2Pf"),
    ],
)
def test_linkage(symbol, is_private, plain):
    assert read_linkage(symbol) == (is_private, plain)


@pytest.mark.parametrize(
    ("wanted", "symbols"),
    [
        ("_Z3sumPi", ["_Z3sumPi"]),
        ("scan< float,0x100u >", ["_Z4scanIfLi256EEvPT_"]),
        ("scan<uint32_t>", ["_Z4scanIjLi128EEvPT_"]),
        ("scan", ["_Z4scanIfLi256EEvPT_", "_Z4scanIjLi128EEvPT_"]),
        ("relu", ["_ZN2nn4reluEPf"]),
        ("::nn::norm<half, 1>", ["_ZN2nn4normI6__halfLb1EEEvv"]),
        ("sum", ["_Z3sumPf", "_Z3sumPi"]),
        ("scan<float, 25>", []),
        ("elu", []),
    ],
)
def test_find_symbol(wanted, symbols):
    assert find_symbol(wanted, KERNELS) == symbols


def test_a_name_that_doubles_at_each_step_stays_short():
    substitutions = "".join(f"S_IS{n}_S{n}_E" for n in "123456789ABCDEFGHIJKLMNOPQRSTUVWXY")
    assert source_name(f"_Z1kI1PIiE{substitutions}Evv") == "k<...>"


@given(st.sampled_from(sorted(NAMES)), st.integers(0, 40), st.text("_0123456789ABDEFIJKLMNPSTUXZadfilnpv", max_size=12))
def test_a_damaged_symbol_still_has_a_name(symbol, cut, inserted):
    damaged = symbol[:cut] + inserted + symbol[cut + 1 :]
    assert isinstance(source_name(damaged), str)
    assert isinstance(parameter_types(damaged), list)
    assert len(damaged) - len(read_linkage(damaged)[1]) in (0, 1)
