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


def test_five_wrong_passwords_lock_that_name_and_no_other():
    client = visitor()
    person("admin"), person("trainer")
    for _ in range(5):
        client.post("/sign-in/", {"username": "trainer", "password": "wrong"})
    assert client.post("/sign-in/", {"username": "trainer", "password": PASSWORD}).status_code == 429
    assert client.post("/sign-in/", {"username": "admin", "password": PASSWORD}).status_code == 302


def test_a_weak_password_is_refused():
    assert "too common" in visitor().post(setup_path(), FIRST | {"password1": "password", "password2": "password"}).text


def test_an_admin_invites_someone_and_can_take_their_access_away():
    admin, newcomer = visitor("admin"), visitor()
    link = admin.post("/people/", {"username": "newcomer", "role": "trainer"}).context["link"]
    newcomer.post(link, dict.fromkeys(["new_password1", "new_password2"], PASSWORD))
    assert newcomer.get("/review/").status_code == 200
    admin.post(f"/people/{User.objects.get(username='newcomer').pk}/role/", {"role": "no access"})
    assert newcomer.get("/").status_code == 302


def test_the_only_admin_cannot_step_down():
    response = visitor("admin").post(f"/people/{person('admin').pk}/role/", {"role": "viewer"}, follow=True)
    assert "only admin" in response.text
    assert access.role_of(person("admin")) == Role.ADMIN
