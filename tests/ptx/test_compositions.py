"""Instructions give the same bits in company as alone. `support.compositions` says how that is tried."""

import pytest
from support.compositions import THREADS, Forest, Leaf, Step, Tree, differences, together
from support.ptx import examples

OTHER_ARCHS = ("gfx1100", "gfx1030", "gfx950", "gfx1150", "gfx90a")


def seeds(first, count, *marks):
    return [pytest.param(seed, marks=marks) for seed in range(first, first + count)]


@pytest.mark.parametrize("seed", [*seeds(0, examples(2)), *seeds(10_000, 100, pytest.mark.sweep)])
def test_random_trees(seed):
    assert list(differences(Forest(seed, 40).trees, ["gfx1200", "gfx942", OTHER_ARCHS[seed % len(OTHER_ARCHS)]])) == []


@pytest.mark.parametrize("arch", ["gfx1200", "gfx1100", "gfx942"])
@pytest.mark.parametrize(("kind", "one", "signalling"), [("f32", 0x3F800000, 0x7F800001), ("f16", 0x3C00, 0x7C01)])
def test_two_maxima_skip_a_signalling_nan_anywhere(arch, kind, one, signalling):
    maximum = Step(f"max.{kind} {{0}}, {{1}}, {{2}};", kind, (kind, kind))
    a, b, c = (
        Leaf(kind, "varying", tuple(signalling if t % 3 == i else one for t in range(THREADS))) for i in range(3)
    )
    low = Leaf(kind, "constant", (0,) * THREADS)
    trees = [
        Tree(maximum, (Tree(maximum, (a, b)), c)),
        Tree(maximum, (Tree(maximum, (a._replace(), b._replace())), low)),
    ]
    assert set(together(trees, arch).flat) == {one}
