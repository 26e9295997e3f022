"""The whole job in a browser, against `nell serve`, from an empty install to a download."""

import re

from playwright.sync_api import expect

from kb.models import Iteration, Label, State
from tests.cast import PASSWORD
from tests.knowledge import eventually
from tests.world import SEEDS, World

WORLD = World.invent()
LEARNING = 180_000


def define(page, name, seeds):
    page.get_by_label("Name", exact=True).fill(name)
    page.get_by_label("Seeds", exact=True).fill("\n".join(seeds[:SEEDS]))
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_text(f"Saved {name}.")).to_be_visible()


def answer(page, key):
    """Returns the question that was answered."""
    asked = page.locator("#question").inner_text()
    page.keyboard.press(key)
    expect(page.locator("#question")).not_to_have_text(asked)
    return asked


def test_from_an_empty_install_to_a_download(page, nell, tmp_path):
    server = nell.start("serve", "--port", "0")
    page.goto(next(found[0] for line in server.stderr if (found := re.search(r"http://\S+/setup/\S+", line))))
    page.get_by_label("Username").fill("owner")
    page.get_by_label("Password", exact=True).fill(PASSWORD)
    page.get_by_label("The password again").fill(PASSWORD)
    page.keyboard.press("Enter")

    page.get_by_role("link", name="Define a category").click()
    define(page, "city", list(WORLD.cities))
    for name, members in {"country": WORLD.countries, "painter": WORLD.painters}.items():
        page.get_by_role("link", name="Ontology").first.click()
        page.get_by_role("link", name="Category").click()
        define(page, name, members)

    page.get_by_role("link", name="Sources").click()
    page.get_by_label("Drop files here").set_input_files(WORLD.write(tmp_path)[1])
    page.get_by_role("button", name="Add", exact=True).click()
    expect(page.get_by_role("heading", name=f"{len(WORLD.documents)} documents")).to_be_visible(timeout=LEARNING)

    page.get_by_role("link", name="Home").click()
    expect(page.get_by_role("heading", name="Learned lately")).to_be_visible(timeout=LEARNING)
    expect(page.get_by_role("heading", name="Up to date")).to_be_visible(timeout=LEARNING)
    page.get_by_role("button", name="Pause").click()
    expect(page.get_by_role("heading", name="Paused")).to_be_visible()

    page.get_by_role("link", name="Ontology").click()
    page.get_by_role("link", name="city").click()
    page.get_by_role("main").get_by_role("link", name="Review").click()
    while not page.get_by_text("belief", exact=True).count():
        answer(page, "s")
    first = answer(page, "a")
    expect(page.locator("#approve")).to_be_focused()
    answer(page, "u")
    expect(page.locator("#question")).to_have_text(first)
    assert not Label.objects.standing().verdicts().exists()
    answer(page, "r")
    expect(page.locator("#reject")).to_be_focused()
    rejected = Label.objects.standing().verdicts().get().subject_name

    seen = State.get().sequence
    page.get_by_role("link", name="Home").click()
    page.get_by_role("button", name="Resume").click()
    eventually(lambda: State.get().last_learned >= seen)
    assert Iteration.objects.latest("number").believed > 50

    page.keyboard.press("/")
    page.keyboard.type(rejected.lower())
    expect(page.locator("#found a").first).to_contain_text(rejected)
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    page.get_by_role("link", name=first, exact=True).first.click()
    expect(page.get_by_text("A person said that it is wrong")).to_be_visible()
    page.get_by_role("link", name="Sentences that mention").click()
    expect(page.locator("mark").first).to_have_text(rejected)

    page.get_by_role("link", name="Downloads").click()
    with page.expect_download() as download:
        page.get_by_role("button", name="Download beliefs").click()
    rows = [line.split("\t") for line in download.value.path().read_text().splitlines()]
    cities = {subject for subject, predicate, *_ in rows if predicate == "city"}
    assert rejected not in cities
    assert len(cities & WORLD.cities.keys()) > 3 * SEEDS
