"""Only the studio's own page gets in."""

import signal
import subprocess
import sys

import psutil
import pytest

from cardwright_tools.studio.guards import Guard
from studios import Running

pytestmark = pytest.mark.slow
PATHS = ("/", "/static/main.js", "/ace/ace.js", "/api/about")


@pytest.fixture(scope="module")
def studio(tmp_path_factory):
    running = Running(tmp_path_factory.mktemp("empty"))
    yield running
    running.kill()


def test_it_listens_on_loopback_alone(studio):
    sockets = psutil.Process(studio.process.pid).net_connections()
    assert [one.laddr for one in sockets if one.status == "LISTEN"] == [("127.0.0.1", studio.port)]


@pytest.mark.parametrize("path", PATHS)
def test_every_request_needs_the_token_or_its_cookie(studio, path):
    for query in ("", "?token=", "?token=wrong", "?token=%C3%A9", f"?token={studio.token[:-1]}"):
        refused = studio.request(path + query)
        assert (refused.status, refused.getheader("Set-Cookie")) == (403, None)
    assert studio.request(path, Cookie=f"cardwright-{studio.port}=wrong").status == 403
    first = studio.request(f"{path}?token={studio.token}")
    cookie, *flags = first.getheader("Set-Cookie").split("; ")
    assert first.status == studio.request(path, Cookie=cookie).status == 200
    assert {"HttpOnly", "SameSite=Strict"} <= set(flags)


@pytest.mark.parametrize("path", PATHS)
def test_a_foreign_host_or_origin_is_refused_even_with_the_token(studio, path):
    path = f"{path}?token={studio.token}"
    for host in ("cards.invalid", f"cards.invalid:{studio.port}", "127.0.0.1", ""):
        assert studio.request(path, Host=host).status == 403
    for origin in ("http://cards.invalid", "null", f"http://127.0.0.1:{studio.port + 1}"):
        assert studio.request(path, Origin=origin).status == 403
    assert studio.request(path, Origin=studio.origin).status == 200
    assert studio.request(path, Host=f"localhost:{studio.port}").status == 200


def test_a_page_of_another_port_or_another_set_is_refused(studio):
    assert studio.request("/api/about", Cookie=studio.cookie, Sec_Fetch_Site="same-site").status == 403
    assert studio.request("/api/about", Cookie=studio.cookie, X_Cardwright_Set="another").status == 403


def test_no_file_outside_the_page_is_served(studio):
    for path in ("/static/../server.py", "/static/%2e%2e/server.py", "/ace/../widget.js", "/static/shell"):
        assert studio.request(path, Cookie=studio.cookie).status in (400, 404)


def test_the_address_given_to_a_browser_works_once():
    statuses = []
    guard = Guard(lambda request, start: start("200 OK", []), 8000, "set")
    query = guard.single_use_address().partition("?")[2]
    request = {
        "HTTP_HOST": "127.0.0.1:8000",
        "PATH_INFO": "/",
        "REQUEST_METHOD": "GET",
        "QUERY_STRING": query,
    }
    for _ in range(2):
        guard(request, lambda status, *_: statuses.append(status))
    assert statuses == ["200 OK", "403 Forbidden"]


def test_a_port_in_use_and_a_missing_source_are_plain_errors(studio, cli, tmp_path):
    assert "is in use" in cli("studio", tmp_path, "--port", studio.port).err
    assert 'Did you mean "finalwar"?' in cli("studio", "finalwra").err


def test_the_page_drops_the_token_from_its_address_and_still_reloads(studio, tabs):
    page = tabs.open(studio)
    for _ in range(2):
        page.locator("#set-name", has_text="empty").wait_for()
        assert "token" not in page.url
        page.reload()


def test_ctrl_c_closes_it(start_studio, tmp_path):
    studio = start_studio(tmp_path)
    assert studio.get("about")["folder"] == str(tmp_path)
    studio.process.send_signal(signal.SIGINT)
    assert studio.process.wait(30) == 130


def test_the_server_loads_none_of_the_slow_libraries_that_its_workers_use():
    program = "import sys, cardwright_tools.studio.screens; print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", program], capture_output=True, text=True, check=True
    ).stdout
    assert {"scipy", "matplotlib"} & set(loaded.split()) == set()
