"""Talks to `cardwright serve`, in this process or in its own."""

import io
import itertools
import json

from cardwright_tools.serving.methods import Service, methods_of
from cardwright_tools.serving.server import serve


def request(method, params=None, identity=1):
    return json.dumps({"jsonrpc": "2.0", "id": identity, "method": method, "params": params}).encode()


class Served:
    """A service that keeps its games and states from one run of lines to the next."""

    def __init__(self, game=None, engine="reference", most_states=10**6):
        self._methods = methods_of(Service(engine, game, most_states))

    def replies_to(self, *lines):
        out = io.BytesIO()
        serve(self._methods, io.BytesIO(b"\n".join(lines)), out)
        return [json.loads(line, parse_constant=int) for line in out.getvalue().splitlines()]

    def __call__(self, method, /, **params):
        [reply] = self.replies_to(request(method, params))
        return reply["error"] if "error" in reply else reply["result"]


class Client:
    """Sends requests to a process without waiting, and picks the replies out by their ids."""

    def __init__(self, process):
        self.process, self.reports, self._replies, self._ids = process, [], {}, itertools.count(1)

    def send(self, method, /, **params):
        identity = next(self._ids)
        self.process.stdin.write(request(method, params, identity).decode() + "\n")
        self.process.stdin.flush()
        return identity

    def read(self):
        message = json.loads(self.process.stdout.readline())
        if "id" in message:
            self._replies[message["id"]] = message["error"] if "error" in message else message["result"]
        else:
            self.reports.append(message["params"])

    def has_reply(self, identity):
        return identity in self._replies

    def reply(self, identity):
        while identity not in self._replies:
            self.read()
        return self._replies[identity]

    def __call__(self, method, /, **params):
        return self.reply(self.send(method, **params))
