"""The Measures page."""

import pytest
from playwright.sync_api import expect


@pytest.fixture
def user(visit, demo):
    dashboard = visit(demo)
    dashboard.go("Measures")
    expect(cell(dashboard, 1, "name")).to_have_text("Street trees")
    return dashboard


def cell(user, row, figure):
    return user.page.locator(f"#catalogue [row-id='{row}'] [col-id='{figure}']")


def enter(user, row, figure, text):
    cell(user, row, figure).click()
    cell(user, row, figure).locator("input").fill(text)
    user.page.keyboard.press("Enter")


def edit(user, row, figure, text):
    user.changing(lambda: enter(user, row, figure, text))


def load(user, control, content):
    file = {"name": "table.csv", "mimeType": "text/csv", "buffer": content}
    user.page.locator(f"#{control} input").set_input_files(file)


def test_edits_change_the_plan_and_a_bad_one_does_not(user):
    page, lead = user.page, user.page.locator("#measures-lead")
    expect(lead).to_contain_text("Shade buys nothing under the heat index")
    user.changing(cell(user, 3, "enabled").locator("input").click)
    expect(lead).not_to_contain_text("cool roofs")
    expect(page.get_by_role("row", name="Cool roofs").filter(has_text="Switched off")).to_be_visible()

    serial = page.evaluate("otc.state.serial")
    for text in ("-5", "cheap"):
        enter(user, 1, "cost", text)
        expect(page.locator("#catalogue-message")).to_contain_text(f"Row 1 (Street trees): Cost cannot be '{text}")
        expect(cell(user, 1, "cost")).to_have_text("1,000")
    assert page.evaluate("otc.state.serial") == serial

    edit(user, 1, "cost", "5,200")
    expect(page.locator("#catalogue-message")).to_contain_text("the cost left its range")
    page.reload()
    expect(cell(user, 1, "cost")).to_have_text("5,200")
    page.once("dialog", lambda dialog: dialog.accept())
    page.get_by_text("Reset all settings").click()
    expect(cell(user, 1, "cost")).to_have_text("1,000")
    expect(lead).to_contain_text("cool roofs")


def test_an_own_measure_is_bought_downloaded_and_loaded_again(user):
    page, lead = user.page, user.page.locator("#measures-lead")
    user.changing(page.get_by_role("button", name="Add a measure").click)
    edit(user, 6, "name", "<b>Mist</b>")
    edit(user, 6, "air", "-4")
    expect(lead).to_contain_text("m² of <b>Mist</b>")
    with page.expect_download() as download:
        page.get_by_role("button", name="Download the table").click()
    user.choose("Remove a measure", "<b>Mist</b>")
    expect(lead).not_to_contain_text("Mist")
    user.changing(lambda: load(user, "catalogue-file", download.value.path().read_bytes()))
    expect(cell(user, 6, "air")).to_have_text("-4")

    load(user, "catalogue-file", b"name,cost,cost_low,cost_high\nCool roofs,20,30,10\n")
    expect(page.locator("#catalogue-message")).to_contain_text("row 2 (Cool roofs): the range of cost is reversed")
    user.changing(lambda: load(user, "capacities-file", b"zone,Cool roofs\nBedok,5000\nYishun,0\n"))
    expect(page.locator("#capacities-note")).to_contain_text("Cool roofs in 2 zones")
    edit(user, 3, "name", "White roofs")
    expect(page.locator("#capacities-note")).to_contain_text("White roofs in 2 zones")

    page.once("dialog", lambda dialog: dialog.accept())
    user.changing(page.get_by_role("button", name="Restore defaults").click)
    assert page.evaluate("otc.state.scenario") == {}
    expect(cell(user, 6, "name")).to_have_count(0)


def test_outcomes_appear_as_the_city_gives_its_figures(user):
    treasury = user.page.locator("#treasury-sections")
    expect(treasury).to_contain_text("Deaths avoided: needs the city's own figures")
    expect(user.page.get_by_role("textbox", name="Horizon")).to_have_value("20")
    figures = {"Death rate": "5.5", "Mortality threshold": "28", "Relative risk": "1.03", "Value of a life": "2000000"}
    for label, text in figures.items():
        user.type(label, text)
    expect(treasury).to_contain_text("in the data's 30 days, not a year")
    expect(treasury).to_contain_text("Benefit-cost ratio: needs the city's own figure for “Days a year like these”")
    user.type("Days a year like these", "120")
    user.type("Horizon", "10")
    expect(treasury.locator(".figures")).to_contain_text("Benefit-cost ratio")
    expect(treasury).to_contain_text("Cost over 10 years")


def test_a_removed_measure_takes_its_capacities_along(user):
    table = b"zone,Cool roofs,Street trees\nBedok,5000,70\nYishun,0,\n"
    user.changing(lambda: load(user, "capacities-file", table))
    user.choose("Remove a measure", "Cool roofs")
    assert list(user.page.evaluate("otc.state.scenario.capacities").values()) == [{"Street trees": 70}]


def test_work_hours_can_be_cancelled_and_are_worked_out_once(user):
    page, treasury = user.page, user.page.locator("#treasury-sections")
    user.type("Outdoor workers", "5")
    page.locator("#treasury-cancel").click()
    expect(page.locator("#treasury-stopped")).to_contain_text("Cancelled")
    expect(treasury).to_be_hidden()
    page.get_by_role("button", name="Try again").click()
    expect(treasury.get_by_text("Work hours by curve")).to_be_visible(timeout=120_000)
    before, jobs = treasury.locator(".figures").inner_text(), []
    page.on("request", lambda request: "treasury-timer" in (request.post_data or "") and jobs.append(request))
    user.type("Outdoor workers", "10")
    expect(treasury.locator(".figures")).not_to_have_text(before, use_inner_text=True)
    assert not jobs
