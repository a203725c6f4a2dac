"""Visiting and rewriting IR of any shape."""

from __future__ import annotations

from collections.abc import Callable, Container, Iterable, Iterator, Mapping
from itertools import chain
from operator import is_not
from typing import Any, TypeVar, cast

from .nodes import Body, Call, EachAbility, Expr, Function, If, Invoke, Local, Node, Statement

_Node = TypeVar("_Node", bound=Node)
_Root = TypeVar("_Root", bound=Node | Body)
_CALLERS = frozenset((Call, Invoke, EachAbility))


def children(node: Any) -> Iterator[Any]:
    for name in node.facts.children:
        child = getattr(node, name)
        if isinstance(child, tuple):
            yield from child
        elif child is not None:
            yield child


def walk(root: object) -> Iterator[Any]:
    """Every node at or under a node or a tuple of nodes, in source order."""
    if type(root) is Function:
        if (walked := getattr(root, "walked", None)) is None:
            walked = tuple(_walk([*root.parameters, *root.body][::-1]))
            object.__setattr__(root, "walked", walked)
        return chain((root,), walked)
    if not isinstance(root, tuple | list):
        return _walk([root])
    return (
        chain.from_iterable(map(walk, root)) if root and type(root[0]) is Function else _walk([*root][::-1])
    )


def _walk(stack: list[Any]) -> Iterator[Any]:
    while stack:
        node = stack.pop()
        yield node
        for name in node.facts.children[::-1]:
            child = getattr(node, name)
            if type(child) is tuple:
                stack += child[::-1]
            elif child is not None:
                stack.append(child)


def defined(node: Node) -> list[Local]:
    """The locals to which this node itself gives a value."""
    found = flattened(getattr(node, name) for name in node.facts.defines)
    return [local for local in found if local is not None]


def operands(node: Node) -> list[Any]:
    """Its children, but for the locals that it defines."""
    names = (name for name in node.facts.children if name not in node.facts.defines)
    return [child for child in flattened(getattr(node, name) for name in names) if child is not None]


def with_children(node: _Node, change: Callable[[Any], Any], but_for: Container[str] = ()) -> _Node:
    """A node whose children went through `change`, which may give a tuple in place of a statement."""
    changed = {}
    for name in node.facts.children:
        if name in but_for:
            continue
        old = getattr(node, name)
        if type(old) is tuple:
            made = [change(child) for child in old]
            if any(map(is_not, made, old)):
                new = flattened(made)
                if len(new) != len(old) or any(map(is_not, new, old)):
                    changed[name] = new
        elif old is not None and (new := change(old)) is not old:
            changed[name] = new
    if not changed:
        return node
    fields = node.__match_args__
    return type(node)(*[changed[name] if name in changed else getattr(node, name) for name in fields])


def flattened(items: Iterable[Any]) -> tuple[Any, ...]:
    found: list[Any] = []
    for item in items:
        if type(item) is tuple:
            found += item
        else:
            found.append(item)
    return tuple(found)


def rewrite(root: _Root, change: Callable[[Any], Any]) -> _Root:
    """Applies `change` to every node, children first."""

    def visit(child: Any) -> Any:
        return change(with_children(child, visit) if child.facts.children else child)

    return cast(_Root, flattened(map(visit, root)) if isinstance(root, tuple) else visit(root))


def bodies(node: Any) -> list[tuple[str, Body]]:
    """The statements directly under a node, by the field that holds them."""
    if isinstance(node, If):
        return [("then", node.then), ("otherwise", node.otherwise)]
    return [("body", node.body)] if "body" in node.facts.children else []


def callees(root: Function | Body | Statement | Expr) -> list[str]:
    if (called := getattr(root, "called", None)) is None:
        called = tuple({node.function: None for node in walk(root) if type(node) in _CALLERS})
        if type(root) is Function:
            object.__setattr__(root, "called", called)
    return list(called)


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
