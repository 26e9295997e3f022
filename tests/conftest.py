"""Every test gets a NELL_HOME of its own. The database is SQLite, or with DATABASE_URL a new one on that server."""

import os
import shutil
import socket
import subprocess
import sys
from pathlib import Path
from urllib.parse import urlsplit
from uuid import uuid4

import pytest
from django.conf import settings as django_settings
from django.db import connection

ROOT = Path(__file__).parent.parent


@pytest.fixture(scope="session")
def django_db_modify_db_settings(tmp_path_factory):
    """A file even on SQLite, since jobs run in other processes."""
    database = django_settings.DATABASES["default"]
    on_sqlite = database["ENGINE"].endswith("sqlite3")
    name = tmp_path_factory.mktemp("database") / "nell.sqlite3" if on_sqlite else f"test_nell_{uuid4().hex[:12]}"
    database.setdefault("TEST", {})["NAME"] = str(name)


def pytest_configure():
    django_settings.SECRET_KEY = "for tests"
    django_settings.PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]


@pytest.fixture(autouse=True)
def home(settings, tmp_path_factory):
    settings.NELL_HOME = tmp_path_factory.mktemp("home")
    settings.REDIS_URL = ""
    return settings.NELL_HOME


class Nell:
    """The real command, in processes of its own, on the test's database and home."""

    def __init__(self, home):
        name = connection.settings_dict["NAME"]
        server = urlsplit(os.environ.get("DATABASE_URL", ""))
        url = f"sqlite:///{name}" if connection.vendor == "sqlite" else server._replace(path=f"/{name}").geturl()
        self.env = os.environ | {"NELL_HOME": str(home), "DATABASE_URL": url, "REDIS_URL": ""}
        self.started = []

    def __call__(self, *arguments, succeeds=True):
        process = self.start(*arguments)
        out, err = process.communicate(timeout=300)
        assert "Traceback" not in err, err
        assert (process.returncode == 0) == succeeds, err
        return subprocess.CompletedProcess(arguments, process.returncode, out, err)

    def start(self, *arguments):
        command = [sys.executable, ROOT / "manage.py", *map(str, arguments)]
        process = subprocess.Popen(command, env=self.env, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)
        self.started.append(process)
        return process


@pytest.fixture
def nell(transactional_db, home):
    command = Nell(home)
    yield command
    for process in command.started:
        if process.poll() is None:
            process.terminate()
            process.communicate(timeout=30)


@pytest.fixture
def redis_url(tmp_path):
    """A Redis server that is the test's own."""
    if not shutil.which("redis-server"):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("redis-server is not installed")
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    options = ["--bind", "127.0.0.1", "--port", str(port), "--save", "", "--dir", tmp_path]
    with subprocess.Popen(["redis-server", *options], stdout=subprocess.PIPE, text=True) as server:
        next(line for line in server.stdout if "Ready to accept" in line)
        yield f"redis://127.0.0.1:{port}/0"
        server.terminate()
