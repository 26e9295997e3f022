import pytest
from django.contrib.auth.models import User

from kb import access
from kb.access import Role
from nellweb.site.accounts import password_path, setup_path
from tests.cast import PASSWORD, person, visitor

pytestmark = pytest.mark.django_db

FIRST = {"username": "owner", "password1": PASSWORD, "password2": PASSWORD}


def test_the_setup_link_makes_one_admin_and_then_stops_working():
    link, first = setup_path(), visitor()
    assert first.post(link, FIRST, follow=True).request["PATH_INFO"] == "/"
    assert access.role_of(User.objects.get()) == Role.ADMIN
    assert visitor().post(link, FIRST | {"username": "second"}).status_code == 404
    assert User.objects.count() == 1
    assert setup_path() is None


def test_a_wrong_setup_link_does_nothing():
    assert visitor().post("/setup/0123456789abcdef/", FIRST).status_code == 404
    assert not User.objects.exists()


def test_signing_in_leads_on_to_the_page_that_was_wanted():
    person("admin")
    client = visitor()
    door = client.get("/ontology/").url
    assert "do not match" in client.post(door, {"username": "admin", "password": "wrong"}).text
    assert client.post(door, {"username": "admin", "password": PASSWORD}).url == "/ontology/"
    client.post("/sign-out/")
    assert client.get("/ontology/").status_code == 302


def test_a_password_link_works_once():
    link, chosen = password_path(person("viewer")), dict.fromkeys(["new_password1", "new_password2"], "quite another")
    assert visitor().post(link, chosen).url == "/"
    assert person("viewer").check_password("quite another")
    assert visitor().get(link).status_code == 404
