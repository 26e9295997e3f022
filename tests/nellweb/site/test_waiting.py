import sqlite3
import threading

import pytest
from django.db import connection

from nellweb.site.references import token
from tests.cast import visitor
from tests.knowledge import claim, iterate, load, statuses


def test_a_verdict_outwaits_a_job_that_holds_the_database(transactional_db):
    if connection.vendor != "sqlite":
        pytest.skip("only SQLite's writers poll")
    load()
    iterate({"Lima city": 0.9})
    trainer = visitor("trainer")
    job = sqlite3.connect(connection.settings_dict["NAME"], check_same_thread=False)
    job.execute("BEGIN IMMEDIATE")
    threading.Timer(0.3, job.close).start()
    trainer.post("/verdicts/", {"no": token(claim("Lima city"))})
    assert statuses()["Lima city"] == "rejected"
    assert connection.connection.execute("PRAGMA busy_timeout").fetchone() == (60_000,)
