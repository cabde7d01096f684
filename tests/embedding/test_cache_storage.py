"""The cache's files, when things go wrong and when many processes share them."""

import contextlib
import hashlib
import os
import signal
from pathlib import Path

import pytest
from support.embedding import finish, needs_linux, run_script, start_script, stored, storing

import ptxc
from ptxc.driver.cache import memory
from ptxc.driver.cache.disk import Disk

BLOCK = 4096
NOBODY = 65534


def key_of(number):
    return hashlib.sha256(str(number).encode()).hexdigest()


def build(number):
    memory.clear()
    return ptxc.compile(storing(number), arch="gfx1200")


@pytest.fixture
def folder(monkeypatch, tmp_path):
    monkeypatch.setenv("PTXC_CACHE", "on")
    monkeypatch.setenv("PTXC_CACHE_DIR", str(tmp_path / "cache"))
    return tmp_path / "cache" / "compiled"


@pytest.mark.parametrize(
    "damage",
    [
        lambda data, other: b"",
        lambda data, other: data[:-1],
        lambda data, other: bytes(len(data)),
        lambda data, other: data[:2000] + bytes([data[2000] ^ 1]) + data[2001:],
        lambda data, other: data.replace(b"cache 1", b"cache 2"),
        lambda data, other: other,
    ],
    ids=["empty", "truncated", "zeroed", "one bit", "newer format", "another entry"],
)
def test_a_damaged_entry_is_compiled_again_and_mended(folder, damage):
    expected = build(1).hsaco
    (entry,) = folder.glob("*.entry")
    build(2)
    (other,) = set(folder.glob("*.entry")) - {entry}
    entry.write_bytes(damaged := damage(entry.read_bytes(), other.read_bytes()))
    assert build(1).hsaco == expected
    assert entry.read_bytes() != damaged
    assert expected in Disk(str(folder), 0).get(entry.stem)


def test_the_entries_used_longest_ago_go_first(tmp_path):
    disk = Disk(str(tmp_path), 5 * BLOCK)
    for number in range(5):
        disk.put(key_of(number), b"x")
        os.utime(tmp_path / f"{key_of(number)}.entry", (number, number))
    disk.get(key_of(0))
    disk.put(key_of(5), b"x")
    disk.put(key_of(6), bytes(5 * BLOCK))  # it could never fit, so it must not empty the cache
    assert [number for number in range(7) if disk.get(key_of(number))] == [0, 3, 4, 5]


def test_the_bound_holds_after_it_is_lowered_or_the_ledger_is_lost(tmp_path):
    for number in range(20):
        Disk(str(tmp_path), 2**20).put(key_of(number), b"x")
    Disk(str(tmp_path), 10 * BLOCK).put(key_of(20), b"x")
    assert len(list(tmp_path.glob("*.entry"))) == 8
    (tmp_path / "ledger").unlink()
    Disk(str(tmp_path), 5 * BLOCK).put(key_of(21), b"x")
    assert len(list(tmp_path.glob("*.entry"))) == 4


def test_memory_is_bounded_by_count_and_by_size():
    for number in range(1000):
        memory.put(number, b"x")
    assert (memory.get(0), memory.get(999)) == (None, b"x")
    memory.put("first", bytes(40 * 2**20))
    memory.put("second", bytes(40 * 2**20))
    assert (memory.get("first"), len(memory.get("second"))) == (None, 40 * 2**20)
    memory.clear()


def test_processes_write_read_trim_and_clear_at_once(tmp_path):
    body = """
        import hashlib, random, shutil
        from ptxc.driver.cache.disk import Disk
        disk, hits = Disk("cache", 40 * 4096), 0
        sys.stdin.readline()
        for turn in range(1000):
            number = random.randrange(30)
            key, content = hashlib.sha256(bytes([number])).hexdigest(), bytes([number]) * (1 + number * 500)
            found = disk.get(key)
            assert found in (None, content)
            hits += found is not None
            disk.put(key, content)
            if turn == 500:
                shutil.rmtree("cache", ignore_errors=True)
        print(hits)
    """
    scripts = [start_script(tmp_path, body) for _ in range(4)]
    for script in scripts:
        print(file=script.stdin, flush=True)
    assert all(int(finish(script)) > 0 for script in scripts)
    assert not list(tmp_path.glob("cache/*.tmp"))


@needs_linux
def test_a_killed_writer_leaves_no_entry_and_its_remains_are_trimmed(folder, tmp_path):
    build(2)
    script = start_script(tmp_path, "os.replace = lambda *paths: os.kill(os.getpid(), signal.SIGKILL)\nbuild(1)")
    script.communicate()
    assert script.returncode == -signal.SIGKILL
    assert (len(list(folder.glob("*.entry"))), len(list(folder.glob(".*.tmp")))) == (1, 1)
    assert stored(build(1)) == 1
    Disk(str(folder), BLOCK).put(key_of(0), b"x")
    assert {path.name for path in folder.iterdir()} == {"ledger", f"{key_of(0)}.entry"}


@needs_linux
def test_a_full_disk(folder, tmp_path):
    folder.mkdir(parents=True)
    (folder / "ledger").symlink_to("/dev/full")
    assert stored(build(1)) == 1
    (folder / "ledger").unlink()
    fills_up_in_mid_entry = f"""
        import resource
        from ptxc.driver.cache.disk import Disk
        resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))
        Disk({str(folder)!r}, 2**20).put("0" * 64, bytes(5000))
    """
    run_script(tmp_path, fills_up_in_mid_entry, "-B")
    assert [path.name for path in folder.iterdir()] == ["ledger"]


@contextlib.contextmanager
def without_privilege():
    """Permissions mean nothing to root."""
    user = os.geteuid()
    os.seteuid(user or NOBODY)
    try:
        yield
    finally:
        os.seteuid(user)


@needs_linux
def test_a_read_only_folder_still_gives_hits(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    disk = Disk(".", 2**20)
    disk.put(key_of(1), b"kept")
    for path in (*tmp_path.iterdir(), tmp_path):
        path.chmod(0o555)
    with without_privilege():
        disk.put(key_of(2), b"lost")
        assert (disk.get(key_of(1)), disk.get(key_of(2))) == (b"kept", None)
    tmp_path.chmod(0o755)


def test_a_folder_that_cannot_be_made_leaves_the_memory_cache(folder, monkeypatch):
    Path(folder.parent).write_text("a file is in the way")
    expected = build(1)
    monkeypatch.delattr("ptxc.driver.pipeline.translate")
    assert stored(ptxc.compile(storing(1), arch="gfx1200")) == stored(expected) == 1
