"""Keys, focus and accessibility, in a browser, on a knowledge base that holds still."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from kb.models.training import Topic
from kb.training import answers
from learners.snapshot import concept_id
from nellweb.management.server import serving
from nellweb.site.references import claim_url
from tests import atlas
from tests.cast import person, visitor
from tests.knowledge import claim, statuses


@pytest.fixture
def visit(page):
    atlas.add_text()
    atlas.furnish()
    with serving("127.0.0.1", 0) as address:
        session = visitor("admin").cookies["sessionid"].value
        page.context.add_cookies([{"name": "sessionid", "value": session, "url": address}])
        yield lambda path: page.goto(address + path[1:])


def test_a_list_is_worked_by_keys_and_focus_stays_in_place(page, visit):
    visit("/predicates/city/")
    lima = page.get_by_role("listitem").filter(has_text="Lima")
    for key in "jjr":
        page.keyboard.press(key)
    expect(lima).to_contain_text("rejected")
    expect(lima.get_by_role("button", name="Reject")).to_be_focused()
    expect(page.locator("#count-rejected")).to_have_text("1")
    page.keyboard.press("u")
    expect(lima).not_to_contain_text("rejected")
    expect(lima.get_by_role("button", name="Reject")).to_be_focused()

    for key in "jxjx":
        page.keyboard.press(key)
    page.get_by_role("button", name="Approve selected").click()
    expect(page.get_by_text("Approved: 2 beliefs.")).to_be_visible()
    assert statuses()["Cusco city"] == statuses()[f"{atlas.MARKUP}Oslo city"] == "approved"

    page.get_by_role("button", name="Reject: Cusco").click()
    page.get_by_role("button", name="Replace it").click()
    expect(page.get_by_text("Rejected: Cusco is a city.")).to_be_visible()
    expect(page.get_by_role("button", name="Reject: Cusco")).to_be_focused()

    page.get_by_label("Name starts with").press_sequentially("mor")
    expect(page.locator("#list li")).to_have_count(1)
    expect(page.get_by_label("Name starts with")).to_be_focused()


def test_a_drift_is_rejected_in_one_step_and_a_blocked_claim_allowed_with_one_key(page, visit):
    before = statuses()
    visit(claim_url(claim("Mordor city")))
    expect(page.get_by_text("Denies it")).to_be_visible()
    page.get_by_role("link", name="Trace what leaned on it").click()
    page.get_by_label("Select all").check()
    page.get_by_role("button", name="Reject selected").click()
    expect(page.get_by_text("Rejected: 3 beliefs.")).to_be_visible()
    page.keyboard.press("u")
    expect(page.get_by_text("Undone.")).to_be_visible()
    assert statuses() == before

    visit("/blocked/")
    page.keyboard.press("b")
    expect(page.get_by_text("Nothing is blocked")).to_be_visible()


def test_a_rejection_names_the_right_category_by_keyboard(page, visit):
    visit("/review/?predicate=city")
    while (asked := page.locator("#question").inner_text()) != "Mordor is a city":
        page.keyboard.press("s")
        expect(page.locator("#question")).not_to_have_text(asked)
    page.keyboard.press("c")
    page.keyboard.type("coun\n")
    expect(page.locator("#question")).not_to_have_text(asked)
    assert (statuses()["Mordor city"], statuses()["Mordor country"]) == ("rejected", "approved")
    assert page.evaluate("document.activeElement.closest('#session') !== null")
    page.keyboard.press("u")
    expect(page.locator("#question")).to_have_text(asked)


def test_names_are_split_and_merged_on_the_concepts_page(page, visit):
    visit(f"/concepts/{concept_id('Cusco')}")
    page.get_by_role("button", name="Split off Qosqo").click()
    expect(page.locator("#names")).to_contain_text("No: “Cusco” and “Qosqo” name the same thing")
    page.get_by_label("Merge with another name").press_sequentially("qui")
    page.get_by_role("button", name="Merge with Quito").click()
    page.get_by_role("button", name="Undo: “Cusco” and “Quito”").click()
    expect(page.locator("#names")).not_to_contain_text("Quito")
    page.get_by_role("group", name="neighbourhood").get_by_role("link", name="Peru", exact=True).click()
    expect(page.get_by_role("heading", level=1)).to_have_text("Peru")


@pytest.mark.parametrize(("scheme", "width"), [("light", 1280), ("dark", 360)])
def test_axe_finds_no_serious_fault_and_nothing_overflows(page, visit, scheme, width):
    for name, true in {"trainer": True, "colleague": False}.items():
        answers.answer(Topic.of(claim("Lima city")), true, person(name), channel="audit")
    page.emulate_media(color_scheme=scheme)
    page.set_viewport_size({"width": width, "height": 800})
    paths = ["/", "/search/?q=l", "/predicates/cityIn/edit/"]
    paths += [f"/predicates/city/{tab}" for tab in ("", "features/", "accuracy/", "edit/")]
    paths += [f"/{each}/" for each in ("ontology", "review", "audits", "blocked", "history", "sources", "downloads")]
    paths += ["/disputes/", "/people/", "/sign-in/"]
    paths += [claim_url(claim(words)) for words in ("Monaco city", "Lima cityIn Peru")]
    faults = {}
    for path in [*paths, f"/concepts/{concept_id('Peru')}", f"/documents/{atlas.DOCUMENT.key}/?end=23"]:
        visit(path)
        found = Axe().run(page, options={"resultTypes": ["violations"], "preload": False}).response["violations"]
        serious = (each for each in found if each["impact"] in ("serious", "critical"))
        faults |= {(path, each["id"]): each["nodes"][0]["html"] for each in serious}
        assert page.evaluate("document.documentElement.scrollWidth") <= width, path
        assert page.locator("blink").count() == 0
    assert faults == {}
