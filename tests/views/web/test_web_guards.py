"""Who is let in. The app is called in this process, so no socket is opened and no worker starts."""

import asyncio

import httpx
import pytest

from mazeimg.views.web import app
from mazeimg.views.web.guards import Access

SHARED = Access(frozenset({"localhost", "desk"}), "sesame")


def ask(path="/", method="GET", access=Access(), **headers):  # noqa: B008
    async def request():
        transport = httpx.ASGITransport(app.create(access, app.Limits()))
        async with httpx.AsyncClient(transport=transport, base_url="http://localhost:8765") as client:
            named = {name.replace("_", "-"): value for name, value in headers.items()}
            return await client.request(method, path, headers=named)

    return asyncio.run(request())


@pytest.mark.parametrize("host", ["localhost:8765", "LOCALHOST", "127.0.0.1:9000", "[::1]:8765"])
def test_this_machines_names_are_let_in(host):
    assert ask(host=host).status_code == 200


@pytest.mark.parametrize("host", ["other.test", "localhost.other.test:8765", "192.0.2.1", "[", ""])
def test_other_names_are_not(host):
    assert ask(host=host).status_code == 403


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({}, 201),
        ({"origin": "http://localhost:8765", "sec_fetch_site": "same-origin"}, 201),
        ({"origin": "http://other.test"}, 403),
        ({"origin": "http://localhost:9999"}, 403),
        ({"origin": "null"}, 403),
        ({"sec_fetch_site": "cross-site"}, 403),
    ],
)
def test_only_our_own_page_may_send(headers, status):
    assert ask("/api/pictures", "POST", **headers).status_code == status


def test_a_link_from_another_site_opens_the_page():
    assert ask(sec_fetch_site="cross-site").status_code == 200


@pytest.mark.parametrize("path", ["/", "/js/main.js", "/api/pictures", "/?token=", "/?token=sésame"])
def test_a_shared_server_demands_its_token(path):
    response = ask(path, access=SHARED)
    assert response.status_code == 401
    assert "set-cookie" not in response.headers


def test_the_token_is_taken_from_the_address_a_cookie_or_a_header():
    cookie, *attributes = ask("/?token=sesame", access=SHARED).headers["set-cookie"].split("; ")
    assert {"HttpOnly", "SameSite=Strict"} <= set(attributes)
    assert ask(access=SHARED, cookie=cookie, host="192.0.2.1:8765").status_code == 200
    assert ask(access=SHARED, authorization="Bearer sesame", host="desk:8765").status_code == 200
    assert ask(access=SHARED, cookie=cookie, host="other.test").status_code == 403


@pytest.mark.parametrize("path", ["/%2e%2e/app.py", "/js/..%2f..%2fapp.py", "/%00"])
def test_only_the_pages_own_files_are_served(path):
    assert ask(path).status_code == 404


@pytest.mark.parametrize("path", ["/", "/missing"])
def test_every_answer_forbids_other_sources_and_inline_code(path):
    headers = ask(path).headers
    assert headers["content-security-policy"].startswith("default-src 'none'; script-src 'self';")
    assert "unsafe" not in headers["content-security-policy"]
    assert headers["x-content-type-options"] == "nosniff"
