"""Real servers on loopback that belong to one test run, which may therefore stop and restart them."""

import json
import os
import shutil
import socket
import subprocess
import time
from contextlib import ExitStack, closing, suppress
from pathlib import Path
from secrets import token_hex
from tempfile import mkdtemp

import psycopg2
import pytest
import redis


def need(program, package):
    """Its path. Debian keeps PostgreSQL's programs off the PATH."""
    found = shutil.which(program) or max(Path("/usr/lib/postgresql").glob(f"*/bin/{program}"), default=None)
    return str(found or lack(f"{program} is not installed (the package is {package})"))


def lack(reason):
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


def free_ports(count):
    with ExitStack() as probes:
        return [probes.enter_context(socket.create_server(("127.0.0.1", 0))).getsockname()[1] for _ in range(count)]


class Server:
    """Subclasses give the `command`, and a `probe` that raises until the server answers."""

    user = None

    def __init__(self):
        self.folder, (self.port,) = Path(mkdtemp(prefix="nell-server-")), free_ports(1)

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *error):
        self.stop()
        shutil.rmtree(self.folder, ignore_errors=True)

    def start(self):
        with (log := self.folder / "log").open("a") as output:
            self.process = subprocess.Popen(self.command, stdout=output, stderr=output, cwd=self.folder, user=self.user)
        deadline = time.monotonic() + 90
        while self.process.poll() is None and time.monotonic() < deadline:
            with suppress(Exception):
                return self.probe()
            time.sleep(0.05)
        self.stop()
        pytest.fail(f"{self.command[0]} did not start:\n{log.read_text()[-3000:]}")

    def stop(self):
        self.process.kill()
        self.process.wait()


class Redis(Server):
    def __init__(self):
        program = need("redis-server", "redis-server")
        super().__init__()
        self.command = [program, "--bind", "127.0.0.1", "--port", str(self.port), "--save", ""]
        self.url = f"redis://127.0.0.1:{self.port}/0"

    def probe(self):
        with redis.from_url(self.url, retry=None) as client:
            client.ping()


class PostgreSQL(Server):
    """With the user and the database `nell`. Stopping it is a crash, which it recovers from when it starts."""

    user = "nobody" if os.geteuid() == 0 else None  # It refuses to run as root.

    def __init__(self, password="for-tests"):
        initdb, self._control = need("initdb", "postgresql"), need("pg_ctl", "postgresql")
        super().__init__()
        (self.folder / "password").write_text(password)
        if self.user:
            shutil.chown(self.folder, self.user)
        self._run(initdb, "-D", "data", "-U", "nell", "--pwfile=password", "-A", "scram-sha-256", "-E", "UTF8", "-N")
        self.command = [need("postgres", "postgresql"), "-D", "data", "-F", "-k", "", "-h", "127.0.0.1"]
        self._run(*self.command[:1], "--single", "-F", "-D", "data", "postgres", input=b"CREATE DATABASE nell")
        self.command += ["-p", str(self.port)]
        self._password, self.url = password, f"postgres://nell:{password}@127.0.0.1:{self.port}/nell"

    def probe(self):
        self.query("SELECT 1")

    def query(self, sql):
        address = {"host": "127.0.0.1", "port": self.port, "user": "nell", "password": self._password}
        with closing(psycopg2.connect(dbname="nell", **address)) as connection, connection.cursor() as cursor:
            cursor.execute(sql)
            return cursor.fetchall()

    def stop(self):
        if self.process.poll() is None:
            self._run(self._control, "stop", "-D", "data", "-m", "immediate")
            self.process.wait()

    def _run(self, *command, input=None):
        subprocess.run(command, input=input, cwd=self.folder, user=self.user, check=True, capture_output=True)


class S3(Server):
    """SeaweedFS, with the bucket `nell`. `env` tells a client all that it would otherwise look for elsewhere."""

    def __init__(self):
        program = need("weed", "conda-forge's seaweedfs")
        super().__init__()
        key, secret = "nell", token_hex()
        identity = {"name": key, "credentials": [{"accessKey": key, "secretKey": secret}], "actions": ["Admin"]}
        (self.folder / "s3.json").write_text(json.dumps({"identities": [identity]}))
        parts = [f"{part}.port{kind}" for part in ("s3", "master", "volume", "filer") for kind in ("", ".grpc")]
        ports = dict(zip(parts, free_ports(len(parts)), strict=True))
        self._ports = list(ports.values())
        options = ports | {"ip": "127.0.0.1", "dir": self.folder, "s3": "true", "s3.config": "s3.json"}
        options |= {"master.telemetry": "false", "master.peers": "none", "s3.port.iceberg": 0}
        options |= {"master.volumeSizeLimitMB": 64, "volume.max": 30, "volume.minFreeSpace": 0}
        options |= {"s3.localSocket": "s3.sock", "filer.localSocket": "filer.sock"}
        self.command = [program, "server", *(f"-{name}={value}" for name, value in options.items())]
        self.env = {
            "AWS_ENDPOINT_URL": f"http://127.0.0.1:{ports['s3.port']}",
            "AWS_ACCESS_KEY_ID": key,
            "AWS_SECRET_ACCESS_KEY": secret,
            "AWS_DEFAULT_REGION": "us-east-1",
            "AWS_EC2_METADATA_DISABLED": "true",
        }

    def stop(self):
        super().stop()
        for port in self._ports:  # It has no option for where these go.
            for leftover in Path("/tmp").glob(f"seaweedfs-*-grpc-{port}.sock"):
                leftover.unlink()

    def probe(self):
        from botocore.config import Config
        from botocore.session import Session

        endpoint, key, secret, region, _ = self.env.values()
        given = {"endpoint_url": endpoint, "aws_access_key_id": key, "aws_secret_access_key": secret}
        client = Session().create_client("s3", region, config=Config(retries={"max_attempts": 0}), **given)
        if not client.list_buckets()["Buckets"]:
            client.create_bucket(Bucket="nell")
        client.put_object(Bucket="nell", Key="probe", Body=b"It takes writes.")
