"""JSON-RPC 2.0, one message a line. Any bytes become requests, and any exception a reply."""

from __future__ import annotations

import inspect
import json
import math
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from enum import IntEnum
from typing import IO, Any

from cardwright import CompileError, Error, IllegalAction
from cardwright.contract.errors import UsageError
from cardwright.contract.names import suggest

MOST_LINE_BYTES = 16 << 20

Methods = Mapping[str, Callable[..., object]]
Reply = dict[str, Any]


class Code(IntEnum):
    PARSE_ERROR = -32700
    INVALID_REQUEST = -32600
    METHOD_NOT_FOUND = -32601
    INVALID_PARAMS = -32602
    INTERNAL_ERROR = -32603
    REFUSED = -32000
    ILLEGAL_ACTION = -32001
    COMPILE_ERROR = -32002
    CANCELLED = -32800


@dataclass
class Lengthy:
    """What a method gives when it may take long. Its `work` runs in another thread, and changes nothing.

    The work may call its argument with how much of the `total` is done, and stop when that gives False.
    `finish` makes the result of what the work gave, unless the call was cancelled.
    """

    work: Callable[[Callable[[int], bool]], Any]
    finish: Callable[[Any], object] = lambda found: found
    total: int | None = None


@dataclass
class Request:
    identity: object = None
    method: str = ""
    params: dict[str, Any] | list[Any] = field(default_factory=dict)
    wants_reply: bool = True
    wants_progress: bool = False
    fault: Reply | None = None


@dataclass
class Message:
    requests: list[Request]
    is_batch: bool = False


def read_messages(lines: IO[bytes]) -> Iterator[Message]:
    while line := lines.readline(MOST_LINE_BYTES + 1):
        if len(line) > MOST_LINE_BYTES:
            while line and not line.endswith(b"\n"):
                line = lines.readline(MOST_LINE_BYTES)
            yield Message([_invalid(f"A line may hold {MOST_LINE_BYTES >> 20} MB at most.")])
        elif line.strip():
            yield _message(line)


def _message(line: bytes) -> Message:
    try:
        found = json.loads(line.decode("utf-8-sig"), parse_float=_finite, parse_constant=_finite)
    except (ValueError, RecursionError) as error:
        fault = failure(Code.PARSE_ERROR, f"This line is not JSON in UTF-8: {error}.")
        return Message([Request(fault=fault)])
    if isinstance(found, list) and found:
        return Message(list(map(_request, found)), is_batch=True)
    return Message([_request(found)])


def _finite(text: str) -> float | int:
    """Many languages have one type of number, and write 3 as 3.0."""
    number = float(text)
    if not math.isfinite(number):
        raise ValueError(f"{text[:20]} is not a finite number")
    return int(number) if number.is_integer() and abs(number) <= 2**53 else number


def _request(found: object) -> Request:
    if not isinstance(found, dict):
        return _invalid("A request is a JSON object.")
    identity, name, params = found.get("id"), found.get("method"), found.get("params")
    if isinstance(identity, bool | list | dict):
        return _invalid('An "id" is a number or a text.')
    if found.get("jsonrpc") != "2.0" or not isinstance(name, str):
        return _invalid('A request needs "jsonrpc": "2.0" and a "method".', identity)
    if not isinstance(params, dict | list | None):
        return _invalid('"params" is an object or an array.', identity)
    progress = params.pop("progress", None) if isinstance(params, dict) else None
    request = Request(identity, name, params or {}, "id" in found, progress is True)
    if not isinstance(progress, bool | None):
        request.fault = failure(Code.INVALID_PARAMS, '"progress" is true or false.')
    return request


def _invalid(message: str, identity: object = None) -> Request:
    return Request(identity, fault=failure(Code.INVALID_REQUEST, message))


def call(methods: Methods, request: Request) -> Reply:
    name, params = request.method, request.params
    if request.fault:
        return request.fault
    if name not in methods:
        return failure(Code.METHOD_NOT_FOUND, f'There is no method "{name}". {suggest(name, methods)}')
    signature = inspect.signature(methods[name])
    try:
        given = signature.bind(*params) if isinstance(params, list) else signature.bind(**params)
    except TypeError as error:
        return failure(Code.INVALID_PARAMS, f"{name} takes ({', '.join(signature.parameters)}): {error}.")
    return outcome(lambda: methods[name](*given.args, **given.kwargs))


def outcome(work: Callable[[], object]) -> Reply:
    try:
        return {"result": work()}
    except CompileError as error:
        diagnostics = [found.to_json() for found in error.diagnostics]
        return failure(Code.COMPILE_ERROR, str(error), data={"diagnostics": diagnostics})
    except IllegalAction as error:
        return failure(Code.ILLEGAL_ACTION, str(error))
    except UsageError as error:
        return failure(Code.INVALID_PARAMS, str(error))
    except Error as error:
        return failure(Code.REFUSED, str(error))
    except Exception as error:
        return failure(Code.INTERNAL_ERROR, f"Cardwright has a bug ({type(error).__name__}: {error}).")


def failure(code: Code, message: str, **more: object) -> Reply:
    return {"error": {"code": int(code), "message": message, **more}}
