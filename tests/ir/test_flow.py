"""Dominators, post-dominators and loops of random graphs, against networkx."""

import random

import networkx as nx
import pytest

from ptxc.ir import I32, Builder, Function, ops
from ptxc.ir.analysis.flow import Flow


def random_flow(seed):
    rng, function = random.Random(seed), Function("f", [I32])
    b = Builder(function)
    blocks = [b.new_block() for _ in range(rng.randint(1, 25))]
    b.jump(blocks[0])
    for number, b.block in enumerate(blocks):
        onward = blocks[number + 1 : number + 4]
        targets = [rng.choice(onward if onward and rng.random() < 0.75 else blocks) for _ in range(rng.randint(1, 3))]
        if onward and rng.random() < 0.9:
            b.switch(function.arguments[0], targets[0], dict(enumerate(targets[1:])))
        else:
            b.terminate(ops.RETURN)
    flow = Flow(function)
    return flow, nx.DiGraph((block, target) for block in flow.blocks for target in block.successors)


def immediate_dominators(graph, root):
    return {node: above for node, above in nx.immediate_dominators(graph, root).items() if node != root}


def loops(graph, flow):
    """A loop's inner ones are those left once its header is gone."""
    for part in nx.strongly_connected_components(graph):
        if graph.subgraph(part).number_of_edges():
            yield frozenset(part)
            yield from loops(graph.subgraph(part - {min(part, key=flow.position.get)}), flow)


@pytest.mark.parametrize("seeds", [range(start, start + 50) for start in range(0, 200, 50)], ids=str)
class TestRandomGraphs:
    def test_dominators(self, seeds):
        for flow, graph in map(random_flow, seeds):
            entry, dominators = flow.blocks[0], flow.dominators
            assert dominators.idom == immediate_dominators(graph, entry)
            assert {n: set(found) for n, found in dominators.frontiers().items()} == nx.dominance_frontiers(
                graph, entry
            )
            tree = nx.DiGraph(dominators.idom.items())
            for below in graph:
                above = {block for block in graph if dominators.dominates(block, below)}
                assert above == {below, *nx.descendants(tree, below)}

    def test_post_dominators(self, seeds):
        for flow, graph in map(random_flow, seeds):
            graph.add_node("end")
            graph.add_edges_from((block, "end") for block in flow.blocks if not block.successors)
            found = {block: after or "end" for block, after in flow.ipdom.items()}
            assert found == immediate_dominators(graph.reverse(), "end")

    def test_loops(self, seeds):
        for flow, graph in map(random_flow, seeds):
            expected = set(loops(graph, flow))
            assert {frozenset(loop.blocks) for loop in flow.loop_headed_by.values()} == expected
            assert flow.loop_depth == {block: sum(block in loop for loop in expected) for block in graph}
            for loop in flow.loop_headed_by.values():
                entries = {target for _, target in nx.edge_boundary(graph, graph.nodes - loop.blocks, loop.blocks)}
                assert (loop in flow.irreducible_loops) == (entries != {loop.header})
            assert all(
                flow.position[source] < flow.position[target] or source in flow.loop_headed_by[target].blocks
                for source, target in graph.edges
            )
