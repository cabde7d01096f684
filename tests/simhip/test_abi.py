"""Our declarations of HIP's ABI against AMD's, and the provider's exports against our declarations."""

import ctypes
import re

import pytest
from support.programs import shell
from support.simulated_hip import FOR_AMD, ROCM, needs_provider, needs_rocm_headers, provider

from ptxc.native import hip_abi
from ptxc.native.api.c_sources import generated_files
from ptxc.native.build import NATIVE
from ptxc.native.simhip.calls import HANDLERS

STRUCTURES = {name: kind for name, kind in hip_abi.TYPES.items() if hasattr(kind, "_fields_")}
OUR_OWN = {"hipAnyNodeParams", "hipDim3"}
FUNCTIONS = {prototype.name for prototype in hip_abi.PROTOTYPES}


def test_enumerators_and_sizes_are_those_of_hip_python():
    theirs = pytest.importorskip("rocm.bindings.hip")
    for enum, values in hip_abi.ENUMS.items():
        renamed = {"hipDeviceAttributePciDomainID": "hipDeviceAttributePciDomainId"}
        assert {name: getattr(getattr(theirs, enum), renamed.get(name, name)) for name in values} == values
    for name in STRUCTURES.keys() - OUR_OWN:
        assert getattr(theirs, name)().c_sizeof() == ctypes.sizeof(STRUCTURES[name]), name


@needs_provider
@needs_rocm_headers
def test_constants_layouts_and_prototypes_are_those_of_rocms_headers(tmp_path):
    facts = [f"(long long){name} == {value}ll" for name, value in hip_abi.CONSTANTS.items()]
    for name in STRUCTURES.keys() - OUR_OWN - {"hipLaunchAttributeValue"}:
        kind = STRUCTURES[name]
        facts.append(f"sizeof({name}) == {ctypes.sizeof(kind)}")
        fields = {"kernel" if field == "as" else field: getattr(kind, field).offset for field, _ in kind._fields_}
        facts += [f"offsetof({name}, {field}) == {offset}" for field, offset in fields.items()]
    lines = ["#include <hip/hip_runtime_api.h>", "#include <stddef.h>", "#define hipLimit_t enum hipLimit_t"]
    checks = "\n".join([*lines, *(f'_Static_assert({fact}, "");' for fact in facts)])
    declarations = "".join(
        f"{result} {name}({', '.join(parameters) or 'void'});\n" for name, result, parameters in hip_abi.PROTOTYPES
    )
    (tmp_path / "abi.c").write_text(f"{checks}\n{declarations}")
    shell(f"$NVCC -c abi.c {FOR_AMD} -I{ROCM}/include", tmp_path)


@needs_provider
def test_the_provider_exports_all_that_the_runtime_calls():
    sources = "".join(path.read_text() for path in (NATIVE / "cudart").glob("*.c"))
    named = set(re.findall(r"\b(hip[A-Z]\w+)[(,]", sources + generated_files()["forwarded.c"]))
    called = named - vars(hip_abi.hip).keys()
    library = ctypes.CDLL(provider())
    assert len(called) > 100
    assert [name for name in called | FUNCTIONS if not hasattr(library, name)] == []


def test_each_function_has_a_handler_but_those_that_share_between_processes():
    assert HANDLERS.keys() <= FUNCTIONS
    assert all(re.search("Ipc|Export|Import|GetError", name) for name in FUNCTIONS - HANDLERS.keys())


def test_the_model_names_only_constants_and_types_that_exist():
    sources = "".join(path.read_text() for path in (NATIVE / "simhip").rglob("*.py"))
    assert set(re.findall(r"\bhip\.(\w+)", sources)) <= vars(hip_abi.hip).keys()
