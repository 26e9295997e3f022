import re

import pytest
from django.core.management import call_command

from kb import access, tokens
from kb.access import Role
from kb.models import Token
from nellweb.api.routes import api as ninja
from tests.cast import person, visitor

TRAINERS = ("/review", "/proposals", "/verdicts", "/sources", "/addresses", "/run", "/pause")


def needed(method, path):
    if (method, path) == ("delete", "/api/v1/sources/{id}"):
        return Role.ADMIN
    changes_ontology = (method, path) == ("post", "/api/v1/ontology")
    return Role.TRAINER if changes_ontology or path.removeprefix("/api/v1").startswith(TRAINERS) else Role.VIEWER


@pytest.mark.parametrize("public", [False, True])
@pytest.mark.parametrize("name", [None, "viewer", "trainer", "admin"])
def test_each_role_makes_its_own_calls_and_no_others(caller, knowledge, name, public):
    access.make_browsing_public(public)
    role, client = Role[name.upper()] if name else Role.STRANGER, caller(name)
    for path, operations in ninja.get_openapi_schema()["paths"].items():
        for method in operations:
            status = client.generic(method.upper(), re.sub(r"{\w+}", "99", path)).status_code
            if max(role, Role.VIEWER * public) >= needed(method, path):
                assert status in (200, 400, 404), (method, path)
            else:
                assert status == (403 if name else 401), (method, path)


def test_the_sites_sign_in_reads_and_never_writes(db):
    client = visitor("admin")
    assert client.get("/api/v1/status").status_code == 200
    assert client.post("/api/v1/pause").status_code == 401


def test_a_token_does_no_more_than_its_role_and_its_user_allow(caller):
    caller("trainer", Role.VIEWER)("post", "/pause", expect=403)
    api = caller("trainer")
    api("post", "/pause")
    access.set_role(person("trainer"), Role.VIEWER)
    api("post", "/pause", expect=403)
    access.set_role(person("trainer"), Role.STRANGER)
    api("get", "/status", expect=401)


def test_the_page_shows_a_secret_once_and_revokes_only_ones_own(db, client):
    trainer = visitor("trainer")
    secret = re.search(r'value="(nell_.*?)"', trainer.post("/tokens/", {"name": "<b>", "role": "viewer"}).text)[1]
    assert secret not in trainer.get("/tokens/").text + repr(list(Token.objects.values()))
    assert "&lt;b&gt;" in visitor("admin").get("/tokens/").text
    trainer.post("/tokens/", {"name": "more", "role": "admin"})

    def status():
        return client.get("/api/v1/status", headers={"Authorization": f"Bearer {secret}"}).status_code

    visitor("colleague").post("/tokens/", {"revoke": Token.objects.get().pk})
    assert status() == 200
    trainer.post("/tokens/", {"revoke": Token.objects.get().pk})
    assert status() == 401


def test_the_command_makes_lists_and_revokes(db, capsys):
    call_command("token", "create", person("admin").username, "--role", "viewer", "--name", "mirror")
    secret = capsys.readouterr().out.strip()
    assert tokens.caller(secret) == (person("admin"), Role.VIEWER)
    call_command("token", "list")
    number, _, *rest = capsys.readouterr().out.split()
    assert rest == ["admin", "viewer", "mirror"]
    call_command("token", "revoke", number)
    assert tokens.caller(secret) is None


@pytest.mark.parametrize(
    ("method", "path", "body", "status", "code"),
    [
        ("get", "/nowhere", None, 404, "not_found"),
        ("put", "/status", None, 405, "wrong_method"),
        ("post", "/verdicts", "{", 400, "invalid"),
        ("post", "/annotate", '{"text": "\\ud800"}', 400, "invalid"),
        ("post", "/annotate", {"text": "x" * 3_000_000}, 413, "too_large"),
        ("post", "/run", None, 400, "invalid"),
    ],
)
def test_every_error_has_one_shape(caller, method, path, body, status, code):
    error = caller("admin")(method, path, body, expect=status)["error"]
    assert (error.keys(), error["code"]) == ({"code", "message", "details"}, code)


def test_the_docs_load_nothing_from_elsewhere(db, client):
    page = client.get("/api/v1/", follow=True).text
    assert "swagger-ui-bundle.js" in page
    assert not re.search(r'(src|href)="(https?:)?//', page)
