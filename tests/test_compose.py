"""docker-compose.yml with no Docker engine: Compose resolves the file, and its commands run as plain processes.

What the engine would supply is stood in for. Host names and ports become loopback's, volumes become folders, each
container gets a home of its own, and the PostgreSQL image's first start is `initdb` with the same user and password.
"""

import json
import os
import re
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path

import pytest
import requests
from prometheus_client.parser import text_string_to_metric_families

from tests import servers
from tests.conftest import ROOT
from tests.knowledge import eventually
from tests.world import World

HOST = "nell.example.org"
SECRETS = {"POSTGRES_PASSWORD": "p@ss/word:#1", "NELL_SECRET_KEY": "abcdefghij" * 6}
DOCKERFILE = (ROOT / "Dockerfile").read_text()
PROXIED = {"Host": HOST, "X-Forwarded-Proto": "https"}


def config(**variables):
    command = [servers.need("docker-compose", "conda-forge's docker-compose"), "--env-file", os.devnull]
    return subprocess.run(
        [*command, "config", "--format=json"], cwd=ROOT, env=variables, capture_output=True, text=True
    )


@pytest.mark.parametrize("secret", SECRETS)
def test_no_secret_has_a_default(secret):
    refused = config(**SECRETS | {secret: ""})
    assert (refused.returncode != 0, f"Set {secret}" in refused.stderr) == (True, True)


def test_only_the_site_is_published_and_all_that_keeps_running_is_checked():
    services = json.loads(config(**SECRETS).stdout)["services"]
    assert {
        name: [port["host_ip"] for port in each["ports"]] for name, each in services.items() if "ports" in each
    } == {"site": ["127.0.0.1"]}
    assert [name for name, each in services.items() if "test" not in each["healthcheck"]] == ["migrate"]
    assert re.findall(r"^USER (.*)", DOCKERFILE, re.MULTILINE) == ["nell"]


class Stack(ExitStack):
    def __init__(self, folder):
        super().__init__()
        self.folder, self.processes = folder, []
        self.services = json.loads(config(**SECRETS, NELL_PUBLIC_URL=f"https://{HOST}", NELL_WORKERS="1").stdout)[
            "services"
        ]
        self.postgres = servers.PostgreSQL(self.services["postgres"]["environment"]["POSTGRES_PASSWORD"])
        self.ports = dict(zip(("6379", "8000"), servers.free_ports(2), strict=True)) | {"5432": self.postgres.port}

    def up(self):
        """In the order of `depends_on`."""
        waiting = dict(self.services)
        while waiting:
            name = next(name for name, each in waiting.items() if not waiting.keys() & each.get("depends_on", {}))
            service = waiting.pop(name)
            if name == "postgres":
                self.enter_context(self.postgres)
            elif service["restart"] == "no":
                self.run(name, *service["command"])
                continue
            else:
                for replica in range(service.get("deploy", {}).get("replicas", 1)):
                    self._start(name, f"{name}-{replica}")
            eventually(lambda name=name: self.healthy(name))

    def healthy(self, name):
        assert all(process.poll() is None for process in self.processes), self.logs("*")
        _, *command = self.services[name]["healthcheck"]["test"]
        return subprocess.run(**self._local(name, command, name), capture_output=True).returncode == 0

    def run(self, name, *command):
        done = subprocess.run(**self._local(name, command, name), capture_output=True, text=True, timeout=200)
        assert done.returncode == 0, done.stderr
        return done.stdout

    def logs(self, name):
        return "".join(path.read_text() for path in self.folder.glob(f"{name}-*.log"))

    def _start(self, name, container):
        log = self.enter_context((self.folder / f"{container}.log").open("w"))
        command = self.services[name]["command"] + (["--bind", "127.0.0.1"] if name == "redis" else [])
        process = self.enter_context(subprocess.Popen(**self._local(name, command, container), stdout=log, stderr=log))
        self.callback(process.terminate)
        self.processes.append(process)

    def _local(self, name, command, container):
        service = self.services[name]
        image = dict(each.split("=") for each in re.search(r"^ENV (.*)", DOCKERFILE, re.MULTILINE)[1].split())
        given = image | {key: value for key, value in service.get("environment", {}).items() if value is not None}
        env = {key: value for key, value in os.environ.items() if not key.startswith(("NELL_", "PG", "AWS_"))}
        # The image's programs are this environment's, and so are the model and the compiled code that it caches.
        env |= {key: self._moved(name, value) for key, value in given.items() if not re.match("/cache|/opt", value)}
        program = {"nell": [sys.executable, ROOT / "manage.py"], "python": [sys.executable]}.get(command[0])
        (home := self.folder / container).mkdir(exist_ok=True)
        arguments = [self._moved(name, str(each)) for each in command[1:]]
        return {"args": [*(program or [servers.need(command[0], name)]), *arguments], "env": env, "cwd": home}

    def _moved(self, name, text):
        for volume in self.services[name].get("volumes", ()):
            if Path(text).is_relative_to(volume["target"]):
                return f"{self.folder}{text}"
        text = re.sub(r"(?<=[@/])(postgres|redis)(?=:)|^0\.0\.0\.0$", "127.0.0.1", text)
        return re.sub(r"(?:^|(?<=:))(5432|6379|8000)\b", lambda port: str(self.ports[port[0]]), text)


def test_the_services_learn_from_a_folder_and_serve_it_behind_a_tls_proxy(tmp_path):
    (tmp_path / "texts").mkdir()
    world = World.invent(size=20)
    world.write(tmp_path / "texts")
    with Stack(tmp_path) as stack:
        stack.up()

        def get(path, **headers):
            return requests.get(f"http://127.0.0.1:{stack.ports['8000']}{path}", headers=headers, allow_redirects=False)

        def metrics():
            families = text_string_to_metric_families(get("/metrics", **PROXIED, Authorization=f"Bearer {token}").text)
            return {(each.name, *each.labels.values()): each.value for family in families for each in family.samples}

        stack.run("scheduler", "nell", "ontology", "load", "/texts/ontology.yaml")
        stack.run("scheduler", "nell", "add", "/texts/corpus.jsonl")
        assert "no issues (0 silenced)" in stack.run("site", "nell", "check", "--deploy", "--fail-level", "WARNING")
        assert get("/sign-in/", Host=HOST).headers["Location"] == f"https://{HOST}/sign-in/"
        assert get("/metrics", **PROXIED).status_code == 401

        setup = re.search(rf"https://{HOST}(/setup/\S+)", stack.logs("site"))[1]
        form = get(setup, **PROXIED)
        assert "Secure" in form.headers["Set-Cookie"] and "Strict-Transport-Security" in form.headers
        csrf = re.search(r"csrftoken=(\w+)", form.headers["Set-Cookie"])[1]
        fields = {"csrfmiddlewaretoken": csrf, "username": "ada", "password1": "seven-seas", "password2": "seven-seas"}
        headers = PROXIED | {"Origin": f"https://{HOST}", "Cookie": f"csrftoken={csrf}"}
        assert requests.post(form.url, fields, headers=headers, allow_redirects=False).status_code == 302
        token = stack.run("site", "nell", "token", "create", "ada").strip()

        eventually(lambda: metrics()["nell_beliefs", "believed"])
        assert metrics()["nell_documents",] == len(world.documents)
        assert re.search(r"^\S+ \S+ INFO \S+ index job \d+, attempt 1, .*: done$", stack.logs("worker"), re.MULTILINE)
        assert stack.logs("site").count(setup) == 1
        assert not list(tmp_path.glob("*/nell-data/*"))

        stack.postgres.stop()
        assert (get("/health").status_code, get("/health").json()["database"]) == (503, False)
        stack.postgres.start()
        assert get("/health").json() == {"database": True, "store": True, "broker": True}
    assert [process.returncode for process in stack.processes] == [0] * 5
    assert "Traceback" not in stack.logs("site")
