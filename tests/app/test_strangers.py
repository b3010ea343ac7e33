"""A service with no key answers to its own names, and to no other site's page."""

import pytest
import yaml

from app.config import Config
from app.service.refusals import RefusalError
from app.service.strangers import Doorkeeper
from compositionality.errors import SettingError
from tests.app.conftest import ROOT

OTHER = "https://other.example"
ASKED = [
    ("GET", "/concordance?phrase=red+tape", None),
    ("GET", "/", None),
    ("POST", "/compositionality", b'{"phrase": "red tape"}'),
    ("POST", "/annotate/file", b"It is red tape."),
]


@pytest.mark.parametrize(
    ("headers", "code"),
    [
        ({}, None),
        ({"Host": "LocalHost:PORT", "Origin": "http://localhost:PORT"}, None),
        ({"Host": "[::1]:9000"}, None),
        ({"Origin": OTHER, "Sec-Fetch-Site": "same-origin"}, None),
        ({"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"}, None),
        ({"Host": "other.example"}, "unknown_host"),
        ({"Host": "192.0.2.1:PORT"}, "unknown_host"),
        ({"Host": "localhost.other.example:PORT"}, "unknown_host"),
        ({"Host": "127.0.0.1.other.example:PORT"}, "unknown_host"),
        ({"Host": "other.example", "X-Forwarded-For": "127.0.0.1"}, "unknown_host"),
        ({"Host": "other.example:PORT", "Sec-Fetch-Site": "same-origin"}, "unknown_host"),
        ({"Origin": OTHER}, "foreign_origin"),
        ({"Origin": "null"}, "foreign_origin"),
        ({"Origin": "http://127.0.0.1:1"}, "foreign_origin"),
        ({"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "image"}, "foreign_origin"),
    ],
    ids=str,
)
def test_a_loopback_server_refuses_other_hosts_and_origins(server, headers, code):
    port = server.url.rpartition(":")[2]
    headers = {name: value.replace("PORT", port) for name, value in headers.items()}
    for method, path, body in ASKED:
        # The first leaves its answer in the cache, which must be guarded too.
        assert server.http.request(method, path, content=body).status_code == 200
        answer = server.http.request(method, path, content=body, headers=headers)
        assert answer.status_code == (403 if code else 200)
        assert not code or answer.json()["error"]["code"] == code


def refusal(host, *, origin="", at="127.0.0.1", prefix="", **settings):
    headers = {b"host": host.encode(), b"origin": origin.encode()}
    try:
        Doorkeeper(Config(**settings)).check({"server": (at, 8000), "root_path": prefix}, headers)
    except RefusalError as error:
        return error.problem.error.code
    return None


def test_the_manuals_proxy_may_pass_its_name_but_no_page_may_pass_the_proxy_by():
    assert not refusal("tools.example", origin="https://tools.example", prefix="/idioms")
    assert refusal("other.example:8000", prefix="/idioms") == "unknown_host"
    assert refusal("tools.example", origin=OTHER, prefix="/idioms") == "foreign_origin"


def test_named_hosts_and_origins_are_let_in():
    named = {"allowed_hosts": "Tools.example, second.example:8443"}
    assert not refusal("tools.example:81", **named)
    assert not refusal("second.example", **named)
    assert not refusal("127.0.0.1:8000", origin="https://tools.example", **named)
    assert refusal("other.example", **named) == "unknown_host"
    assert not refusal("other.example", allowed_hosts="*")
    assert not refusal("localhost", origin=OTHER, cors_origins=OTHER)
    assert not refusal("machine.example:8000", at="192.0.2.1")
    with pytest.raises(SettingError, match="whole names"):
        Config(allowed_hosts="https://tools.example")


def test_compose_answers_on_its_published_port_and_within_but_to_no_other_name():
    services = yaml.safe_load((ROOT / "docker-compose.yml").read_text())["services"]
    names = services["api"]["environment"]["COMPOSITIONALITY_ALLOWED_HOSTS"].partition("$")[0]
    replica = {"at": "192.0.2.3", "allowed_hosts": names}
    for host in ("127.0.0.1:8000", "localhost:8000", "api:8000", "192.0.2.3:8000"):
        assert not refusal(host, origin=f"http://{host}", **replica)
    assert refusal("other.example:8000", **replica) == "unknown_host"
    assert refusal("localhost:8000", origin="http://localhost:1", **replica) == "foreign_origin"
