"""Adding, revisiting and removing, through the real command."""

import polars as pl
import pytest

from kb.models import Belief, State
from kb.ontology import updates
from tests.corpus import texts
from tests.knowledge import eventually
from tests.website import Reply, Website, html
from tests.world import World

LIMA, OSLO = "They say that Lima is a city by the sea.", "It is known that Oslo is a city in the north."


@pytest.fixture
def site(nell):
    nell.env |= {"NELL_ALLOW_PRIVATE": "127.0.0.1", "NELL_CRAWL_DELAY": "0"}
    with Website() as site:
        yield site


def test_serve_follows_a_site_and_a_folder_as_they_change(nell, site, tmp_path):
    site["/"] = html(LIMA, "lost")
    said = nell("add", site.origin, tmp_path, "--crawl", "--every", "1s").stderr
    assert f"Skipped {site / 'lost'}: The server answered 404 Not Found." in said
    assert "Files: 1 read, 1 skipped" in said
    nell.start("serve", "--port", "0")
    site["/"] = html(OSLO)
    (tmp_path / "new.txt").write_text(f"{LIMA} It is warm.")
    eventually(lambda: State.get().sequence >= 4)
    assert texts() == [OSLO, f"{LIMA} It is warm."]


def test_add_does_not_wait_for_a_site_that_asks_for_an_hour(nell, site):
    site["/"] = Reply(429, headers={"Retry-After": "3600"})
    assert "asks NELL to wait until" in nell("add", site.origin, succeeds=False).stderr


def test_add_asks_which_field_is_the_text(nell, tmp_path):
    (tmp_path / "a.csv").write_text(f"left side,right side\n{LIMA},{OSLO}\n")
    assert "--text-field 'right side'" in nell("add", tmp_path / "a.csv", succeeds=False).stderr


def test_many_files_that_are_skipped_alike_do_not_hide_another(nell, tmp_path):
    folder = tmp_path / "texts"
    folder.mkdir()
    for number in range(25):
        (folder / f"{number:02}.png").write_bytes(b"\x89PNG\r\n\x1a\n" + bytes(range(256)))
    (folder / "report.txt").touch()
    said = nell("add", folder, succeeds=False).stderr
    assert "Skipped 00.png, 01.png, 02.png and 22 more: " in said
    assert "Skipped report.txt: It is empty." in said


def test_remove_retracts_beliefs_and_leaves_no_name_in_the_store(nell, tmp_path, home):
    world = World.invent(size=12)
    ontology, corpus = world.write(tmp_path)
    updates.load(ontology.read_bytes(), ontology.name)
    nell("add", corpus)
    nell("learn", "--iterations", 1)
    city = list(world.cities)[-1]
    beliefs = Belief.objects.current().filter(subject__name=city)

    def stored():
        frames = (pl.read_parquet(path).select(pl.col(pl.String)) for path in home.glob("corpus/**/*.parquet"))
        return any(city.lower() in str(frame.rows()).lower() for frame in frames)

    assert beliefs.exists() and stored()
    nell("remove", corpus)
    assert not beliefs.exists() and not stored()
