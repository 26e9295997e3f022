import pytest
from django.test import Client

from kb import tokens
from tests import atlas
from tests.cast import person


class Caller(Client):
    """Calls the API with a token, or as a stranger."""

    def __init__(self, name=None, role=None):
        self.secret = name and tokens.create(person(name), "test", role)
        super().__init__(headers={"Authorization": f"Bearer {self.secret}"} if name else {}, enforce_csrf_checks=True)

    def __call__(self, method, path, body=None, expect=200, **query):
        sent = {"content_type": "application/json", "data": body} if body is not None else {}
        response = getattr(self, method)(f"/api/v1{path}", query_params=query, **sent)
        assert response.status_code == expect, response.content
        return response.json()

    def every(self, path, **query):
        items, cursor = [], ""
        while cursor is not None:
            page = self("get", path, cursor=cursor, **query)
            items, cursor = items + page["items"], page["next"]
        return items


@pytest.fixture
def caller(db):
    return Caller


@pytest.fixture
def knowledge(db):
    atlas.add_text()
    atlas.furnish()


@pytest.fixture
def api(caller, knowledge):
    return caller("trainer")
