"""The panel and the address bar, used as people use them."""

from playwright.sync_api import expect


def retype(user, label, text):
    box = user.page.get_by_role("textbox", name=label)
    box.press("Control+a")
    box.press("Delete")
    box.press_sequentially(text)
    box.blur()
    return box


def test_typed_amounts_hours_and_dates(visit, demo):
    user = visit(demo)
    page = user.page
    for typed, spent in (("2m", "S$2 million"), ("1.5 million", "S$1.5 million"), ("750k", "S$750,000")):
        retype(user, "Budget", typed)
        expect(page.locator("#decision")).to_contain_text(f"Spend {spent} in")
    budget = retype(user, "Budget", "")
    expect(page.locator("#decision")).to_contain_text("S$50 million")
    expect(budget).to_have_value("")
    expect(budget).to_have_attribute("placeholder", "50,000,000")

    page.get_by_text("Period and threshold").click()
    user.type("Local hours", "11-17")
    user.type("Local hours", "")
    expect(page.get_by_role("textbox", name="Local hours")).to_have_attribute("placeholder", "All day")
    retype(user, "Last day", "2020-01-01")
    expect(page.locator("#message")).to_contain_text("Give a day from 2016-04-01 to 2016-04-30")
    retype(user, "Last day", "2016-04-10")
    page.wait_for_url("**/*date_to=2016-04-10")
    expect(page.locator("#message")).to_be_empty()


def test_a_link_with_an_unknown_choice_says_so(visit, demo):
    user = visit(f"{demo}?index=comfy")
    expect(user.page.locator("#message")).to_contain_text("Comfort index cannot be 'comfy'")
    user.choose("Comfort index", "Humidex")
    expect(user.page.locator("#message")).to_be_empty()


def test_the_keyboard_passes_over_the_shapes_on_the_map(visit, demo):
    page = visit(demo).page
    expect(page.locator(".leaflet-zones-pane path")).to_have_count(55)
    page.locator("#map").press("Tab")
    expect(page.get_by_title("Zoom in")).to_be_focused()


def test_back_returns_to_the_page_before_and_keeps_the_settings(visit, demo):
    user = visit(demo)
    page = user.page
    user.go("Scenarios")
    page.wait_for_url("**/?page=scenarios")
    user.type("Budget", "7000000")
    page.go_back()
    expect(page.locator("#to-plan")).to_have_attribute("aria-current", "page")
    page.wait_for_url("**/?budget=7000000")
    page.go_forward()
    expect(page.locator("#to-scenarios")).to_have_attribute("aria-current", "page")


def test_a_burst_of_changes_ends_on_the_last_with_the_whole_table(visit, demo):
    user = visit(demo)
    asked = []
    user.page.on("request", lambda request: "view.data" in (request.post_data or "") and asked.append(request))
    with user.page.expect_response(
        lambda response: '"risk_aversion":200' in (response.request.post_data or "")
    ) as last:
        user.page.evaluate("() => { for (let c = 101; c <= 200; c++) otc.change({ risk_aversion: c }); }")
    user.settle()
    assert len(asked) == 2
    table = last.value.json()["response"]["view"]["data"]["table"]
    assert table["keys"]["amount"] in table["lists"]
    assert table["keys"]["population"] not in table["lists"]
    assert user.rows() == visit(f"{demo}?risk_aversion=200").rows()
