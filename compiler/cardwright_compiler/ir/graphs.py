"""Strongly connected components, for call graphs and for the states of a battle."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from typing import TypeVar

_Node = TypeVar("_Node", bound=Hashable)


def has_a_cycle(edges: Mapping[str, Sequence[str]]) -> bool:
    return any(group[1:] or group[0] in edges[group[0]] for group in components(edges, edges.__getitem__))


def components(roots: Iterable[_Node], edges: Callable[[_Node], Iterable[_Node]]) -> list[list[_Node]]:
    """Each component comes after all that it leads to. This is Tarjan's method, without recursion."""
    found: list[list[_Node]] = []
    lowest: dict[_Node, int] = {}
    done: set[_Node] = set()
    open_nodes: list[_Node] = []
    for root in roots:
        if root in lowest:
            continue
        path = [(root, iter(edges(root)), 0)]
        lowest[root] = 0
        open_nodes.append(root)
        while path:
            node, remaining, position = path[-1]
            for other in remaining:
                if other not in lowest:
                    lowest[other] = len(open_nodes)
                    path.append((other, iter(edges(other)), len(open_nodes)))
                    open_nodes.append(other)
                    break
                if other not in done:
                    lowest[node] = min(lowest[node], lowest[other])
            else:
                path.pop()
                if lowest[node] == position:
                    found.append(open_nodes[position:])
                    done.update(found[-1])
                    del open_nodes[position:]
                else:
                    lowest[path[-1][0]] = min(lowest[path[-1][0]], lowest[node])
    return found
