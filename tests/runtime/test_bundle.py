"""Offload bundles, also against clang's own tool where it is installed."""

import shutil
import struct
import subprocess

import pytest
from support.runtime_kernels import SAXPY, compiled

import ptxc

ARCHITECTURES = ("gfx1200", "gfx942")
BUNDLER = next(filter(None, (shutil.which(f"clang-offload-bundler{suffix}") for suffix in ("-22", ""))), None)
needs_bundler = pytest.mark.skipif(BUNDLER is None, reason="clang-offload-bundler is not installed")


@pytest.fixture(scope="module")
def parts():
    return [compiled(SAXPY, arch).hsaco for arch in ARCHITECTURES]


def test_round_trip(parts):
    assert [code.hsaco for code in ptxc.read_code_objects(ptxc.make_bundle(parts))] == parts


def test_a_device_loads_its_own_part_or_says_what_there_is(parts):
    bundle = ptxc.make_bundle(parts)
    assert ptxc.open_device("sim:gfx942").load(bundle).kernels["saxpy"].wave_size == 64
    with pytest.raises(ptxc.DeviceError, match="is for gfx1200, gfx942, but sim:gfx1100 runs gfx1100"):
        ptxc.open_device("sim:gfx1100").load(bundle)


def test_an_empty_or_repeated_bundle_is_refused(parts):
    with pytest.raises(ptxc.UsageError, match="at least one"):
        ptxc.make_bundle([])
    with pytest.raises(ptxc.UsageError, match="gfx1200 has two"):
        ptxc.make_bundle([*parts, parts[0]])


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda data: data[:28], "truncated"),
        (lambda data: data[:-1], "truncated"),
        (lambda data: data[:24] + struct.pack("<Q", 2**60) + data[32:], "truncated"),
        (lambda data: data.replace(b"hipv4-amdgcn", b"hipv4-nvptx6"), "no code object for an AMD GPU"),
        (lambda data: b"CCOB" + data, "compressed"),
    ],
)
def test_bad_bundles_are_explained(parts, damage, message):
    with pytest.raises(ptxc.CodeObjectError, match=message):
        ptxc.read_code_objects(damage(ptxc.make_bundle(parts)))


@needs_bundler
def test_clangs_bundler_writes_the_same_bytes(parts, tmp_path):
    targets = ["host-x86_64-unknown-linux-gnu", *(f"hipv4-amdgcn-amd-amdhsa--{arch}" for arch in ARCHITECTURES)]
    for target, content in zip(targets, [b"", *parts], strict=True):
        (tmp_path / target).write_bytes(content)
    options = ["-type=o", "-bundle-align=4096", f"-targets={','.join(targets)}", "-output=bundle"]
    subprocess.run([BUNDLER, *options, *(f"-input={target}" for target in targets)], cwd=tmp_path, check=True)
    assert (tmp_path / "bundle").read_bytes() == ptxc.make_bundle(parts)
