"""Proposals in the site, and `nell start` from a folder to the first beliefs."""

import json
import re

import pytest
from playwright.sync_api import expect

from kb.models import Predicate
from kb.ontology import updates
from kb.proposals import offers
from tests.cast import HTMX, PASSWORD, visitor
from tests.knowledge import load
from tests.offering import category, offer, relation, waiting
from tests.world import World

WORLD = World.invent()
LEARNING = 180_000


@pytest.fixture
def trainer(db):
    load()
    offer(
        category("river", "Nile", "Po, Italy", parents=("place",)),
        relation("capital", "city", "country", ("Lima", "Peru")),
    )
    return visitor("trainer")


def test_the_form_starts_from_the_proposal_and_accepts_what_the_trainer_made_of_it(trainer):
    address = f"/proposals/{offers.named('river').key}/"
    form = trainer.get(address).context["form"]
    assert (form["seeds"].value(), form["parents"].value()) == ('Nile\n"Po, Italy"', ("place",))
    assert "contradicts" in trainer.post(address, {"name": "stream", "seeds": "Paris"}).text
    trainer.post(address, {"name": "stream", "seeds": "Nile\nElbe"})
    assert [seed.subject for seed in updates.current().seeds if seed.predicate == "stream"] == ["Nile", "Elbe"]
    assert trainer.get(address).url == "/predicates/stream/"


def test_one_key_rejects_and_the_answer_is_listed_with_its_undo(trainer):
    toast = trainer.post("/proposals/answer/", {"reject": offers.named("capital").key}, headers=HTMX).text
    assert waiting() == ["river"]
    undo = re.search(r"/history/\d+/undo/", toast)[0]
    assert undo in trainer.get("/proposals/?show=answered").text
    trainer.post(undo)
    assert waiting() == ["river", "capital"]


def test_the_queue_shows_a_proposal_with_its_seeds(trainer):
    page = trainer.get("/review/").text
    assert all(part in page for part in ("Add the category “river”", "Po, Italy", "a kind of place", "Edit it first"))


def test_from_a_folder_to_beliefs_and_a_relation_without_typing_a_seed(page, nell, tmp_path):
    server = nell.start("start", WORLD.write(tmp_path)[1], "--port", "0")
    page.goto(next(found[0] for line in server.stderr if (found := re.search(r"http://\S+/setup/\S+", line))))
    assert "proposal" in next(line for line in server.stderr if line.startswith("NELL has"))
    page.get_by_label("Username").fill("owner")
    page.get_by_label("Password", exact=True).fill(PASSWORD)
    page.get_by_label("The password again").fill(PASSWORD)
    page.keyboard.press("Enter")

    for name in ("city", "country"):
        page.get_by_role("checkbox", name=name, exact=True).check()
    unticked = page.get_by_role("group", name="Seeds of city").get_by_role("checkbox").first
    unticked.uncheck()
    left_out = unticked.get_attribute("value")
    page.get_by_role("button", name="Learn the ticked categories").click()
    expect(page.get_by_text("Added")).to_be_visible()
    seeds = [seed.subject for seed in updates.current().seeds if seed.predicate == "city"]
    assert (len(seeds), left_out in seeds) == (11, False)

    expect(page.get_by_role("heading", name="Up to date")).to_be_visible(timeout=LEARNING)
    assert Predicate.objects.get(name="city").believed_count > 30
    listed = {each["name"]: each for each in json.loads(nell("proposals", "--json").stdout)}
    assert set(map(tuple, listed["cityInCountry"]["seeds"])) <= WORLD.cities.items()
    page.get_by_role("link", name="Proposals", exact=True).click()
    row = page.get_by_role("listitem").filter(has_text="cityInCountry")
    row.get_by_text("The text says this of").click()
    expect(row.locator("mark").first).to_be_visible()
    page.keyboard.press("a")
    expect(page.get_by_text("Added cityInCountry")).to_be_visible()
    expect(row).to_have_count(0)
    page.keyboard.press("u")
    expect(row).to_have_count(1)
