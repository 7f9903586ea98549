"""The explorer, in Chromium."""

import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.serving import serving
from tests.small_sets import CAR
from tests.small_world import write_results

expect.set_options(timeout=120_000)

DRAWN = "document.querySelector('#graph')._cyreg.cy"


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture
def page(browser):
    """No script may fail, and nothing may be fetched from elsewhere."""
    page, faults = browser.new_page(), []
    page.on("pageerror", faults.append)
    page.on("request", lambda request: request.url.startswith("http://127.0.0.1:") or faults.append(request.url))
    yield page
    page.close()
    assert faults == []


def connect(page, *texts):
    page.get_by_label("First text").fill(texts[0])
    page.get_by_label("Second text").fill(texts[1])
    page.get_by_role("button", name="Connect").click()


def drawn(page):
    return page.evaluate(f"{DRAWN}.edges().map(edge => [edge.data('edge').status, edge.style('line-style')])")


def test_methods_stand_side_by_side_and_one_key_decides(graph, http, page):
    page.goto(http.url)
    page.get_by_label("static", exact=True).check()
    connect(page, "🚗 " + CAR[0], CAR[1])
    expect(page.locator("#connect .path")).not_to_have_count(0)
    expect(page.locator(".loading")).to_have_count(0)
    assert page.locator("#connect h2").all_inner_texts() == ["verified", "static"]
    expect(page.locator("mark").first).to_have_text("car")
    assert set(map(tuple, drawn(page))) == {("fact", "solid"), ("predicted", "dashed")}

    first = page.locator(".edge").first
    page.keyboard.press("j")
    for key, verdicts in (("a", ["accepted"]), ("r", ["rejected"]), ("u", [])):
        page.keyboard.press(key)
        expect(first).to_contain_class(verdicts[0] if verdicts else "predicted")
        assert [row["decision"] for row in http.get("/decisions").json()] == verdicts

    page.locator("mark", has_text="car").click()
    page.wait_for_function(f"() => {DRAWN}.getElementById('concept garage').nonempty()")


def test_a_run_is_paged_on_a_phone_and_its_text_stays_text(empty_graph, kg, http, page):
    page.set_viewport_size({"width": 360, "height": 700})
    page.goto(f"{http.url}/#runs")
    expect(page.get_by_text("No run is stored")).to_be_visible()
    pairs = [(f"{n} <img src=x> {'long' * 30}", ("car", "HasA", f"<b>{n}</b>", 0.9)) for n in range(7)]
    kg("load", "results", write_results("r.jsonl", "r1", *pairs))
    page.reload()
    expect(page.get_by_text("Pairs 1 to 5 of 7")).to_be_visible()
    page.get_by_role("button", name="Next").last.click()
    expect(page.get_by_text("Pairs 6 to 7 of 7")).to_be_visible()
    expect(page.get_by_role("button", name="Next").first).to_be_disabled()
    expect(page.locator("#runs .sentence").first).to_contain_text("5 <img src=x>")
    assert page.locator("main img").count() == 0
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_a_question_is_answered_with_its_paths(graph, http, page):
    page.goto(f"{http.url}/#answer")
    page.get_by_label("Question").fill("Where would you keep a broom?")
    page.get_by_label("Choices").fill("ocean\ncloset\n")
    page.get_by_role("button", name="Answer").click()
    expect(page.locator(".choice[aria-current=true]")).to_contain_text("closet")
    assert drawn(page) == [["fact", "solid"]]


def test_it_asks_for_the_token_and_shows_errors(graph, api, page):
    with serving(api, "correct-horse-battery") as http:
        page.goto(f"{http.url}/#concept")
        page.get_by_label("Term").fill("brom")
        page.keyboard.press("Enter")
        page.get_by_label("token").fill("correct-horse-battery")
        page.keyboard.press("Enter")
        expect(page.get_by_role("alert")).to_contain_text("Close terms: broom")
    page.get_by_role("button", name="Look up").click()
    expect(page.get_by_role("alert")).to_contain_text("does not answer")


def test_the_api_docs_need_no_network(http, page):
    page.goto(f"{http.url}/docs")
    expect(page.get_by_text("/relatedness", exact=True)).to_be_visible()
