"""The diagnostic codes: E for input and options, P for PTX, C for CUDA, T for the target, B for binaries."""

import importlib

from ptxc.diagnostics.code import Code


def all_codes() -> dict[str, Code]:
    """Every code of every catalogue file, by id."""
    import pkgutil

    areas = [importlib.import_module(f"{__name__}.{m.name}") for m in pkgutil.iter_modules(__path__)]
    codes = [value for area in areas for value in vars(area).values() if isinstance(value, Code)]
    return {code.id: code for code in sorted(codes, key=lambda code: code.id)}
