"""The profile counts exactly what the waves executed."""

import json
from collections import Counter

import numpy as np
import pytest
from support.clang_kernels import KERNELS, Loaded

from ptxc.sim.faults import KernelFault
from ptxc.targets import find_target

SOURCE = "counted.cpp"


def profile_of(arch, rounds, *flags, blocks=3, **options):
    """Of a launch with two waves in each block."""
    gpu, threads = Loaded(SOURCE, arch, *flags, profile=True, **options), 2 * find_target(arch).wave_size
    gpu.run("counted", blocks, threads, np.zeros(blocks * threads, np.uint32), rounds)
    return gpu.device.profile


def line_of(comment):
    (line,) = [n for n, text in enumerate((KERNELS / SOURCE).read_text().splitlines(), 1) if f"// {comment}" in text]
    return line


@pytest.mark.parametrize("arch", ["gfx1200", "gfx90a"])
def test_each_round_of_a_loop_adds_its_body(arch):
    short, long = profile_of(arch, 10, "-g"), profile_of(arch, 15, "-g")
    extra = 5 * 6  # rounds times waves
    assert (long.waves, long.wave_size) == (6, find_target(arch).wave_size)
    added = long.by_class - short.by_class
    assert [added[kind] for kind in ("vector", "shared memory", "cross-lane", "branch")] == [3 * extra, *[extra] * 3]
    assert (long.by_mnemonic - short.by_mnemonic)["v_bfrev_b32"] == 3 * extra
    assert long.memory_instructions - short.memory_instructions == extra
    assert long.waits - short.waits >= 2 * extra
    assert long.instructions - short.instructions == added.total() - added["wait"]
    lines = Counter({int(place.rpartition(":")[2]): count for place, count in long.by_line.items()})
    assert (lines[line_of("arithmetic")], lines[line_of("no-ops")]) == (3 * 15 * 6, 0)
    assert lines.total() == long.instructions


def test_the_order_and_the_grouping_of_waves_change_no_count():
    one, many = profile_of("gfx1200", 70, blocks=1), profile_of("gfx1200", 70, blocks=300, seed=4)
    assert many.by_address == Counter({address: 300 * count for address, count in one.by_address.items()})


def test_both_reports_say_that_they_are_simulated():
    profile = profile_of("gfx1200", 10, "-g")
    report = json.loads(json.dumps(profile.to_json()))
    assert (report["version"], report["simulated"], report["instructions"]) == (1, True, profile.instructions)
    assert "simulated gfx1200" in profile.render()
    assert f"{SOURCE}:{line_of('arithmetic')}" in profile.render(rows=2)


def test_without_line_tables_the_report_says_how_to_get_them():
    profile = profile_of("gfx1200", 1)
    assert not profile.by_line
    assert "-g" in profile.render()


def test_a_launch_that_faults_leaves_no_stale_profile():
    gpu = Loaded(SOURCE, "gfx1200", profile=True)
    gpu.run("counted", 1, 1, np.zeros(1, np.uint32), 1)
    with pytest.raises(KernelFault):
        gpu.run("counted", 1, 2, np.zeros(1, np.uint32), 1)
    assert gpu.device.profile is None
