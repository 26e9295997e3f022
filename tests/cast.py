"""The people in the tests, and a browser-less visitor for each."""

from django.contrib.auth.models import User
from django.test import Client

from kb import access
from kb.access import Role

PASSWORD = "a long enough password"
ROLES = {"admin": Role.ADMIN, "trainer": Role.TRAINER, "colleague": Role.TRAINER, "viewer": Role.VIEWER}
HTMX = {"HX-Request": "true"}


def person(name):
    if not (user := User.objects.filter(username=name).first()):
        user = User.objects.create_user(name, password=PASSWORD)
        access.set_role(user, ROLES[name])
    return user


def visitor(name=None):
    client = Client()
    if name:
        client.force_login(person(name), "django.contrib.auth.backends.ModelBackend")
    return client
