"""Gives each request its turn. One thread calls the methods and writes, so neither needs a lock.

Requests are answered in order, but for `cancel`, which never waits, and for a long call that asks for
progress, which nothing waits for.
"""

from __future__ import annotations

import json
import queue
import threading
import time
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import IO

from cardwright.contract.wanted import until

from .protocol import Code, Lengthy, Message, Methods, Reply, Request, call, failure, outcome, read_messages

MOST_AT_ONCE = 64
_MOST_UNANSWERED_LINES = 10_000
_SECONDS_BETWEEN_REPORTS = 0.25


@dataclass(eq=False)
class _Line:
    is_batch: bool
    unanswered: int
    calls: list[_Call] = field(default_factory=list)


@dataclass(eq=False)
class _Call:
    request: Request
    line: _Line
    reply: Reply | None = None
    started: float = 0.0
    done: int | None = None
    total: int | None = None

    def is_settled(self) -> bool:
        return self.reply is not None

    def advance(self, done: int) -> bool:
        self.done = done
        return not self.is_settled()


def serve(methods: Methods, requests: IO[bytes], replies: IO[bytes]) -> None:
    """Returns when the requests have ended and all are answered."""
    server = _Server(methods, replies)
    answering = threading.Thread(target=server.run, daemon=True)
    answering.start()
    # Python cannot exit while another thread waits for standard input, so this one reads.
    for message in read_messages(requests):
        if not server.receive(message):
            break
    server.close()
    answering.join()
    if server.failure:
        raise server.failure


class _Server:
    def __init__(self, methods: Methods, replies: IO[bytes]) -> None:
        self.failure: BaseException | None = None
        self._methods = {**methods, "cancel": self._cancel}
        self._replies = replies
        self._inbox: queue.SimpleQueue[Callable[[], None]] = queue.SimpleQueue()
        self._room = threading.Semaphore(_MOST_UNANSWERED_LINES)
        self._waiting: deque[_Call] = deque()
        self._running: list[_Call] = []
        self._workers = 0
        self._is_open = True
        self._next_report = 0.0

    def receive(self, message: Message) -> bool:
        self._room.acquire()
        self._inbox.put(partial(self._admit, message))
        return self.failure is None

    def close(self) -> None:
        self._inbox.put(partial(setattr, self, "_is_open", False))

    def run(self) -> None:
        try:
            while self._is_open or self._running:
                self._await_news()
                while self._waiting and all(found.request.wants_progress for found in self._running):
                    self._begin(self._waiting.popleft())
                self._report()
        except BaseException as error:
            self.failure = error
            for unwanted in self._running:
                unwanted.reply = {}
            self._room.release()

    def _await_news(self) -> None:
        try:
            news = self._inbox.get(timeout=_SECONDS_BETWEEN_REPORTS if self._running else None)
        except queue.Empty:
            return
        news()

    def _admit(self, message: Message) -> None:
        line = _Line(message.is_batch, len(message.requests))
        line.calls = [_Call(request, line) for request in message.requests]
        for found in line.calls:
            if found.request.method == "cancel":
                self._begin(found)
            else:
                self._waiting.append(found)

    def _begin(self, found: _Call) -> None:
        if found.is_settled():
            return
        reply = call(self._methods, found.request)
        if not isinstance(job := reply.get("result"), Lengthy):
            self._settle(found, reply)
        elif self._workers >= MOST_AT_ONCE:
            self._settle(found, failure(Code.REFUSED, f"{MOST_AT_ONCE} long calls are running already."))
        else:
            found.started, found.total = time.monotonic(), job.total
            self._running.append(found)
            self._workers += 1
            threading.Thread(target=self._work, args=(found, job), daemon=True).start()

    def _work(self, found: _Call, job: Lengthy) -> None:
        reply: Reply = {}
        with until(found.is_settled):
            reply = outcome(lambda: job.work(found.advance))
        self._inbox.put(partial(self._finish, found, job, reply))

    def _finish(self, found: _Call, job: Lengthy, reply: Reply) -> None:
        self._workers -= 1
        if not found.is_settled():
            self._settle(found, outcome(lambda: job.finish(reply["result"])) if "result" in reply else reply)

    def _cancel(self, id: object) -> bool:
        unwanted = [
            found
            for found in (*self._running, *self._waiting)
            if found.request.wants_reply and found.request.identity == id and not found.is_settled()
        ]
        for found in unwanted:
            self._settle(found, failure(Code.CANCELLED, "The call was cancelled, and changed nothing."))
        return bool(unwanted)

    def _settle(self, found: _Call, reply: Reply) -> None:
        found.reply = {"jsonrpc": "2.0", **reply, "id": found.request.identity}
        if found in self._running:
            self._running.remove(found)
        line = found.line
        line.unanswered -= 1
        if not line.unanswered:
            if wanted := [one.reply for one in line.calls if one.request.wants_reply]:
                self._write(wanted if line.is_batch else wanted[0])
            line.calls.clear()
            self._room.release()

    def _report(self) -> None:
        if not self._running or (now := time.monotonic()) < self._next_report:
            return
        self._next_report = now + _SECONDS_BETWEEN_REPORTS
        for found in self._running:
            if found.request.wants_progress:
                about = {"done": found.done, "total": found.total, "seconds": round(now - found.started, 3)}
                params = {"id": found.request.identity, **about}
                self._write({"jsonrpc": "2.0", "method": "progress", "params": params})

    def _write(self, message: object) -> None:
        self._replies.write(json.dumps(message).encode() + b"\n")
        self._replies.flush()
