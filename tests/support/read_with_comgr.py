"""read_with_comgr.py LIBRARY BUNDLE ISA: what ROCm's code object manager finds, by the calls that HIP makes of it.

A script, because comgr brings an LLVM and a C++ library of its own that may clash with those of the test's process.
"""

import ctypes
import json
import sys
from pathlib import Path

Handle = ctypes.c_uint64
EXECUTABLE, FAT_BINARY = 0x8, 0x10


class Place(ctypes.Structure):
    _fields_ = (("isa", ctypes.c_char_p), ("size", ctypes.c_size_t), ("offset", ctypes.c_uint64))


class Comgr:
    def __init__(self, path):
        self.library = ctypes.CDLL(path)

    def call(self, name, *arguments):
        status = getattr(self.library, f"amd_comgr_{name}")(*arguments)
        if status:
            sys.exit(f"amd_comgr_{name} returned {status}")

    def get(self, name, *arguments):
        self.call(name, *arguments, ctypes.byref(result := Handle()))
        return result

    def text(self, name, handle):
        self.call(name, handle, ctypes.byref(size := ctypes.c_size_t()), None)
        self.call(name, handle, ctypes.byref(size), text := ctypes.create_string_buffer(size.value))
        return text.value.decode()

    def data(self, kind, content):
        self.call("set_data", handle := self.get("create_data", kind), ctypes.c_size_t(len(content)), content)
        return handle

    def field(self, node, key):
        return self.text("get_metadata_string", self.get("metadata_lookup", node, key))

    def items(self, node, key):
        if self.library.amd_comgr_metadata_lookup(node, key, ctypes.byref(found := Handle())):
            return []
        count = self.get("get_metadata_list_size", found).value
        return [self.get("index_list_metadata", found, ctypes.c_size_t(index)) for index in range(count)]


def main(library, bundle_path, isa):
    comgr, bundle, place = Comgr(library), Path(bundle_path).read_bytes(), Place(isa.encode())
    comgr.call("lookup_code_object", comgr.data(FAT_BINARY, bundle), ctypes.byref(place), ctypes.c_size_t(1))
    code = comgr.data(EXECUTABLE, bundle[place.offset : place.offset + place.size])
    kernels = {}
    for kernel in comgr.items(comgr.get("get_data_metadata", code), b"amdhsa.kernels"):
        comgr.get("symbol_lookup", code, comgr.field(kernel, b".symbol").encode())
        kernels[comgr.field(kernel, b".name")] = [
            [int(comgr.field(argument, b".offset")), int(comgr.field(argument, b".size"))]
            for argument in comgr.items(kernel, b".args")
            if not comgr.field(argument, b".value_kind").startswith("hidden")
        ]
    print(json.dumps({"size": place.size, "isa": comgr.text("get_data_isa_name", code), "kernels": kernels}))


if __name__ == "__main__":
    main(*sys.argv[1:])
