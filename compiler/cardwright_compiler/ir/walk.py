"""Visiting and rewriting IR of any shape."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import fields
from functools import cache
from typing import Any, TypeVar

from .nodes import Body, Call, EachAbility, Expr, Function, Invoke, Statement

_Node = TypeVar("_Node")
_CHILD_TYPES = ("Expr", "Local", "Body", "Case", "Group")


def _fields_of(cls: type) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """All the fields of a class, and those that hold IR."""
    found = fields(cls)
    return tuple(f.name for f in found), tuple(
        f.name for f in found if any(t in str(f.type) for t in _CHILD_TYPES)
    )


_layout: Callable[[type], tuple[tuple[str, ...], tuple[str, ...]]] = cache(_fields_of)


def children(node: object) -> Iterator[Any]:
    for name in _layout(type(node))[1]:
        child = getattr(node, name)
        if isinstance(child, tuple):
            yield from child
        elif child is not None:
            yield child


def walk(root: object) -> Iterator[Any]:
    """Every node at or under a node or a tuple of nodes, in source order."""
    stack = list(reversed(root)) if isinstance(root, tuple | list) else [root]
    while stack:
        node = stack.pop()
        yield node
        for name in reversed(_layout(type(node))[1]):
            child = getattr(node, name)
            if type(child) is tuple:
                stack += reversed(child)
            elif child is not None:
                stack.append(child)


def with_children(node: _Node, change: Callable[[Any], Any]) -> _Node:
    """A node whose children went through `change`, which may give a tuple in place of a statement."""
    names, holding = _layout(type(node))
    changed = {}
    for name in holding:
        old = getattr(node, name)
        if type(old) is tuple:
            new = flattened(map(change, old))
            if len(new) != len(old) or any(a is not b for a, b in zip(new, old, strict=True)):
                changed[name] = new
        elif old is not None and (new := change(old)) is not old:
            changed[name] = new
    if not changed:
        return node
    return type(node)(*[changed[name] if name in changed else getattr(node, name) for name in names])


def flattened(items: Iterable[Any]) -> tuple[Any, ...]:
    found: list[Any] = []
    for item in items:
        if type(item) is tuple:
            found += item
        else:
            found.append(item)
    return tuple(found)


def rewrite(node: _Node, change: Callable[[Any], Any]) -> _Node:
    """Applies `change` to every node, children first."""

    def visit(child: Any) -> Any:
        return change(with_children(child, visit))

    rewritten: _Node = flattened(map(visit, node)) if isinstance(node, tuple) else visit(node)  # type: ignore[assignment]
    return rewritten


def callees(root: Function | Body | Statement | Expr) -> list[str]:
    return list(
        dict.fromkeys(node.function for node in walk(root) if isinstance(node, Call | Invoke | EachAbility))
    )


def reachable(roots: Iterable[str], edges: Callable[[str], Iterable[str]]) -> list[str]:
    found = list(dict.fromkeys(roots))
    seen = set(found)
    for name in found:
        fresh = [other for other in dict.fromkeys(edges(name)) if other not in seen]
        seen.update(fresh)
        found += fresh
    return found


def spread(seeds: Iterable[str], calls: Mapping[str, Iterable[str]]) -> set[str]:
    """The seeds, and every function that can call one of them."""
    callers: dict[str, list[str]] = {}
    for name, called in calls.items():
        for callee in called:
            callers.setdefault(callee, []).append(name)
    return set(reachable(seeds, lambda name: callers.get(name, ())))
