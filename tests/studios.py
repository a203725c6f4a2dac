"""A running studio, and tabs of a browser on it."""

import http.client
import json
import subprocess
import sys
from urllib.parse import urlsplit

SMALL_LAPTOP = {"width": 1280, "height": 680}


class Running:
    """The command `cardwright studio`, in a process of its own."""

    def __init__(self, *arguments, cwd=None, program=(sys.executable, "-m", "cardwright_tools")):
        command = [*program, "studio", *map(str, arguments), "--no-browser"]
        self.process = subprocess.Popen(command, stdout=subprocess.PIPE, text=True, cwd=cwd)
        self.address = self.process.stdout.readline().strip()
        parts = urlsplit(self.address)
        assert parts.hostname == "127.0.0.1", self.address
        self.port, self.origin = parts.port, f"http://{parts.netloc}"
        self.token = parts.query.removeprefix("token=")

    def request(self, path, body=None, **headers):
        """Sends just this, with no token. Gives the response, with its body as `data`."""
        connection = http.client.HTTPConnection("127.0.0.1", self.port)
        headers = {name.replace("_", "-"): value for name, value in headers.items()}
        connection.request("GET" if body is None else "POST", path, body, headers)
        response = connection.getresponse()
        response.data = response.read()
        connection.close()
        return response

    @property
    def cookie(self):
        return f"cardwright-{self.port}={self.token}"

    def get(self, route):
        return self._answer(route, None)

    def post(self, route, /, **values):
        return self._answer(route, json.dumps(values))

    def _answer(self, route, body):
        response = self.request(f"/api/{route}", body, Cookie=self.cookie)
        assert response.status == 200, response.data
        return json.loads(response.data)

    def kill(self):
        self.process.kill()
        self.process.wait()
        self.process.stdout.close()


class Tabs:
    """They share cookies and storage. `faults` gathers console errors, dialogs and outside requests."""

    def __init__(self, browser):
        self.context = browser.new_context(viewport=SMALL_LAPTOP, reduced_motion="reduce")
        self.context.set_default_timeout(60_000)
        self.faults = []

    def open(self, studio, screen=""):
        page, faults = self.context.new_page(), self.faults
        own = (f"{studio.origin}/", "data:", f"blob:{studio.origin}/")
        page.on("console", lambda message: message.type == "error" and faults.append(message.text))
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("dialog", self._answer)
        page.on("request", lambda sent: sent.url.startswith(own) or faults.append(sent.url))
        page.goto(f"{studio.address}#{screen}")
        return page

    def _answer(self, dialog):
        if dialog.type != "beforeunload":
            self.faults.append(f"dialog: {dialog.message}")
        dialog.accept()


def text_in(page):
    """What the editor holds."""
    return page.locator(".text.ace_editor").evaluate("box => box.env.editor.getValue()")


def retype(page, old, new):
    """Selects some words in the editor, and types over them."""
    editor = page.locator(".text.ace_editor")
    assert editor.evaluate("({env: {editor}}, old) => (editor.focus(), Boolean(editor.find(old)))", old)
    page.keyboard.insert_text(new)


def wait_until_saved(page):
    page.locator("#saving").get_by_text("Saved", exact=True).wait_for()


def click(page, name):
    page.get_by_role("button", name=name, exact=True).last.click()


def choose_file(page, button, path):
    with page.expect_file_chooser() as chooser:
        click(page, button)
    chooser.value.set_files(path)
