"""Every test gets a NELL_HOME of its own. The database is SQLite, or with DATABASE_URL a new one on that server."""

import os
import subprocess
import sys
from pathlib import Path
from urllib.parse import urlsplit
from uuid import uuid4

import pytest
from django.conf import settings as django_settings
from django.db import connection

from tests import servers

ROOT = Path(__file__).parent.parent


@pytest.fixture(scope="session")
def django_db_modify_db_settings(tmp_path_factory):
    """A file even on SQLite, since jobs run in other processes."""
    database = django_settings.DATABASES["default"]
    on_sqlite = database["ENGINE"].endswith("sqlite3")
    name = tmp_path_factory.mktemp("database") / "nell.sqlite3" if on_sqlite else f"test_nell_{uuid4().hex[:12]}"
    database.setdefault("TEST", {})["NAME"] = str(name)
    database["CONN_MAX_AGE"] = 0  # Or the threads of each site that a test serves hold the database to the end.


def pytest_xdist_auto_num_workers():
    """One more than the cores, since many tests wait for a process or a server."""
    return min((os.cpu_count() or 1) + 1, 8)


def pytest_make_parametrize_id(val, argname):
    """An archive's bytes hold the time, and parallel workers must agree on the tests' names."""
    return argname if isinstance(val, bytes) else None


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if {"db", "transactional_db"} & set(item.fixturenames) or item.get_closest_marker("django_db"):
            item.add_marker("database")


def pytest_configure():
    os.environ.pop("NELL_STORE", None)
    django_settings.SECRET_KEY = "for tests"
    django_settings.PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]


@pytest.fixture(autouse=True)
def home(settings, tmp_path_factory):
    settings.NELL_HOME = tmp_path_factory.mktemp("home")
    settings.REDIS_URL = settings.NELL_STORE = ""
    return settings.NELL_HOME


class Nell:
    """The real command, in processes of its own. As a context, it stops those that are still running at the end."""

    def __init__(self, home, database_url=""):
        self.env = os.environ | {"NELL_HOME": str(home), "DATABASE_URL": database_url, "REDIS_URL": ""}
        self.prefix, self.started = [], []

    def __enter__(self):
        return self

    def __exit__(self, *error):
        for process in self.started:
            if process.poll() is None:
                process.terminate()
                process.communicate(timeout=30)

    def __call__(self, *arguments, succeeds=True):
        process = self.start(*arguments)
        out, err = process.communicate(timeout=300)
        assert "Traceback" not in err, err
        assert (process.returncode == 0) == succeeds, err
        return subprocess.CompletedProcess(arguments, process.returncode, out, err)

    def start(self, *arguments):
        command = [*self.prefix, sys.executable, ROOT / "manage.py", *map(str, arguments)]
        process = subprocess.Popen(command, env=self.env, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)
        self.started.append(process)
        return process


@pytest.fixture
def nell(transactional_db, home):
    """On the test's database and home."""
    name, server = connection.settings_dict["NAME"], urlsplit(os.environ.get("DATABASE_URL", ""))
    url = f"sqlite:///{name}" if connection.vendor == "sqlite" else server._replace(path=f"/{name}").geturl()
    with Nell(home, url) as command:
        yield command


@pytest.fixture
def broker():
    with servers.Redis() as server:
        yield server


@pytest.fixture
def redis_url(broker):
    return broker.url


@pytest.fixture(scope="session")
def s3_server():
    with servers.S3() as server:
        yield server


@pytest.fixture
def s3(s3_server, settings, monkeypatch):
    """Puts the test's store on S3. Commands get it there too, if `nell` is asked for after this."""
    settings.NELL_STORE = f"s3://nell/{uuid4().hex}"
    for name, value in (s3_server.env | {"NELL_STORE": settings.NELL_STORE}).items():
        monkeypatch.setenv(name, value)
    return settings.NELL_STORE
