"""JSON-RPC 2.0, one message a line. Any bytes get a reply, and the server goes on."""

from __future__ import annotations

import inspect
import json
import math
from collections.abc import Callable, Mapping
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


def serve(methods: Methods, requests: IO[bytes], replies: IO[bytes]) -> None:
    while line := requests.readline(MOST_LINE_BYTES + 1):
        reply: object
        if len(line) > MOST_LINE_BYTES:
            while line and not line.endswith(b"\n"):
                line = requests.readline(MOST_LINE_BYTES)
            reply = _failure(Code.INVALID_REQUEST, f"A line may hold {MOST_LINE_BYTES >> 20} MB at most.")
        else:
            reply = answer(methods, line)
        if reply is not None:
            replies.write(json.dumps(reply).encode() + b"\n")
            replies.flush()


def answer(methods: Methods, line: bytes) -> Reply | list[Reply] | None:
    """None for a blank line and for notifications, which get no reply."""
    if not line.strip():
        return None
    try:
        message = json.loads(line.decode("utf-8-sig"), parse_float=_finite, parse_constant=_finite)
    except (ValueError, RecursionError) as error:
        return _failure(Code.PARSE_ERROR, f"This line is not JSON in UTF-8: {error}.")
    if isinstance(message, list) and message:
        return [reply for request in message if (reply := _answer_one(methods, request))] or None
    return _answer_one(methods, message)


def _finite(text: str) -> float | int:
    """Many languages have one type of number, and write 3 as 3.0."""
    number = float(text)
    if not math.isfinite(number):
        raise ValueError(f"{text[:20]} is not a finite number")
    return int(number) if number.is_integer() and abs(number) <= 2**53 else number


def _answer_one(methods: Methods, request: object) -> Reply | None:
    if not isinstance(request, dict):
        return _failure(Code.INVALID_REQUEST, "A request is a JSON object.")
    identity = request.get("id")
    if isinstance(identity, bool | list | dict):
        return _failure(Code.INVALID_REQUEST, 'An "id" is a number or a text.')
    name, params = request.get("method"), request.get("params")
    if request.get("jsonrpc") != "2.0" or not isinstance(name, str):
        reply = _failure(Code.INVALID_REQUEST, 'A request needs "jsonrpc": "2.0" and a "method".')
    elif not isinstance(params, dict | list | None):
        reply = _failure(Code.INVALID_REQUEST, '"params" is an object or an array.')
    else:
        reply = _call(methods, name, params or {})
        if "id" not in request:
            return None
    return {**reply, "id": identity}


def _call(methods: Methods, name: str, params: dict[str, Any] | list[Any]) -> Reply:
    if name not in methods:
        return _failure(Code.METHOD_NOT_FOUND, f'There is no method "{name}". {suggest(name, methods)}')
    signature = inspect.signature(methods[name])
    try:
        given = signature.bind(*params) if isinstance(params, list) else signature.bind(**params)
    except TypeError as error:
        return _failure(Code.INVALID_PARAMS, f"{name} takes ({', '.join(signature.parameters)}): {error}.")
    try:
        return {"jsonrpc": "2.0", "result": methods[name](*given.args, **given.kwargs)}
    except CompileError as error:
        diagnostics = [found.to_json() for found in error.diagnostics]
        return _failure(Code.COMPILE_ERROR, str(error), data={"diagnostics": diagnostics})
    except IllegalAction as error:
        return _failure(Code.ILLEGAL_ACTION, str(error))
    except UsageError as error:
        return _failure(Code.INVALID_PARAMS, str(error))
    except Error as error:
        return _failure(Code.REFUSED, str(error))
    except Exception as error:
        return _failure(Code.INTERNAL_ERROR, f"Cardwright has a bug ({type(error).__name__}: {error}).")


def _failure(code: Code, message: str, **more: object) -> Reply:
    return {"jsonrpc": "2.0", "error": {"code": int(code), "message": message, **more}, "id": None}
