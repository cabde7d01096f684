"""The rules of docs/architecture.md that a program can check."""

import ast
import functools
import math
from pathlib import Path

import networkx
import pytest

import ptxc
from ptxc import passes
from ptxc.conformance.coverage import covering_spellings
from ptxc.ptx.forms import all_forms, forms_matching

PACKAGE = Path(ptxc.__file__).parent
MODULES = {
    ".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts): path for path in sorted(PACKAGE.rglob("*.py"))
}
# Each imports only from its own layer and those before it.
LAYERS = (
    "version errors diagnostics targets options job support",
    "symbols grammar",
    "ir objects",
    "ptx passes sim",
    "cuda amdgpu",
    "driver",
    "runtime",
    "api raw_kernel reports native",
    "conformance porting cc",
    "cli",
    "__init__ __main__",
)
LAYER_OF = {name: index for index, names in enumerate(LAYERS) for name in names.split()}
# What a package must not import, although the layers would let it.
STRANGERS = {
    "ptx": "passes sim",
    "passes": "ptx sim",
    "sim": "ir ptx passes",
    "cuda": "amdgpu passes sim",
    "amdgpu": "cuda ptx sim",
}


def imported_names(node, module, for_types=False):
    """Each dotted name that is imported anywhere under the node, and whether only annotations need it."""
    if isinstance(node, ast.Import):
        yield from ((alias.name, for_types) for alias in node.names)
    elif isinstance(node, ast.ImportFrom):
        start = [*(module.split(".")[: -node.level] if node.level else []), *filter(None, [node.module])]
        yield from ((".".join([*start, alias.name]), for_types) for alias in node.names)
    guarded = node.body if isinstance(node, ast.If) and ast.unparse(node.test).endswith("TYPE_CHECKING") else []
    for child in ast.iter_child_nodes(node):
        if not isinstance(child, ast.expr):
            yield from imported_names(child, module, for_types or child in guarded)


def defining_module(name):
    candidates = (name, f"{name}.__init__", (owner := name.rpartition(".")[0]), f"{owner}.__init__")
    return next((candidate for candidate in candidates if candidate in MODULES), name)


def imports_in(sources):
    """(importer, imported, for_types). A package's own module is called `PACKAGE.__init__`."""
    return [
        (module, defining_module(name), for_types)
        for module, text in sources.items()
        for name, for_types in imported_names(ast.parse(text), module)
    ]


@functools.cache
def all_imports():
    return imports_in({module: path.read_text() for module, path in MODULES.items()})


def top(module):
    return module.split(".")[1]


def wrong_way(imports):
    return [
        (importer, imported)
        for importer, imported, _ in imports
        if imported in MODULES
        and (
            LAYER_OF[top(imported)] > LAYER_OF[top(importer)]
            or top(imported) in STRANGERS.get(top(importer), "").split()
        )
    ]


def package_cycles(imports):
    """Among the parts of any package. Modules of one folder may need each other, and below the top, so may types."""
    graph = networkx.DiGraph()
    for importer, imported, for_types in imports:
        if imported in MODULES and importer != imported and not (for_types and top(importer) == top(imported)):
            paths = importer.split("."), imported.split(".")
            depth = [one == other for one, other in zip(*paths, strict=False)].index(False) + 1
            graph.add_edge(*(".".join(path[:depth]) for path in paths))
    cycles = (sorted(parts) for parts in networkx.strongly_connected_components(graph) if len(parts) > 1)
    return [parts for parts in cycles if any(part not in MODULES or part.count(".") == 1 for part in parts)]


def test_every_package_has_a_layer():
    assert {top(module) for module in MODULES} == LAYER_OF.keys()


def test_few_modules_are_at_the_top():
    assert len(list(PACKAGE.glob("*.py"))) <= 10


def test_imports_run_one_way():
    assert wrong_way(all_imports()) == []


def test_packages_form_no_cycle():
    assert package_cycles(all_imports()) == []


@pytest.mark.parametrize(
    ("rule", "module", "text"),
    [
        (wrong_way, "ptxc.options", "def f():\n    from ptxc.runtime.discovery import devices"),
        (wrong_way, "ptxc.ir.edit", "if TYPE_CHECKING:\n    from ..passes import ssa"),
        (wrong_way, "ptxc.sim.loader", "import ptxc.ir"),
        (wrong_way, "ptxc.conformance.suite", "import ptxc"),
        (package_cycles, "ptxc.diagnostics.span", "def f():\n    from ptxc.support import files"),
        (package_cycles, "ptxc.cuda.clang.messages", "from ptxc.cuda.nvidia import nvcc"),
    ],
)
def test_a_planted_import_is_noticed(rule, module, text):
    assert rule([*all_imports(), *imports_in({module: text})]) != []


def test_only_the_worker_imports_llvm():
    assert {module for module, name, _ in all_imports() if name.startswith("llvmlite")} == {"ptxc.amdgpu.worker"}


@pytest.mark.parametrize(("earlier", "later", "reason"), passes.ORDER, ids=lambda item: getattr(item, "__name__", ""))
def test_passes_keep_their_order(earlier, later, reason):
    assert passes.PIPELINE.index(earlier) < passes.PIPELINE.index(later), reason


def test_every_public_name_exists():
    assert all(getattr(ptxc, name) for name in ptxc.__all__)


@pytest.mark.sweep
def test_every_spelling_has_one_owner():
    for form in all_forms():
        has_millions = math.prod(len(slot.choices) + slot.optional for slot in form.slots) > 10**6  # `ld` and `st`
        sample = (one.text for one in covering_spellings(form, "SPACE", "T")) if has_millions else None
        for spelling in sample or form.spellings():
            counts = [count for match in forms_matching(spelling) for count in match.counts[:32]]
            assert counts and len(counts) == len(set(counts)), spelling
