"""The Confidence page."""

import json
import re
from pathlib import Path

from playwright.sync_api import expect


def test_the_page_answers_first_and_then_checks_the_mathematics(visit, demo):
    dashboard = visit(demo)
    page = dashboard.page
    ends = page.get_by_text(re.compile(r"^likely 0\.\d+ to")).first.inner_text().removeprefix("likely ")
    dashboard.go("Confidence")
    expect(page.locator("#confidence-sections .lead").first).to_contain_text("funded almost whatever we assume")
    expect(page.locator("#confidence-sections .figures")).to_contain_text(ends)
    for verdict in ("The largest doubt is", "No measurement removes the weather", "The formula agrees with simulation"):
        expect(page.locator("#confidence-detail-sections")).to_contain_text(verdict)


def test_a_long_run_can_be_cancelled_and_says_when_it_is_out_of_date(visit, demo):
    dashboard = visit(demo)
    dashboard.go("Confidence")
    page = dashboard.page
    draws, run = page.get_by_role("textbox", name="Draws"), page.get_by_role("button", name="Run", exact=True)
    draws.fill("3")
    run.click()
    expect(page.locator("#simulation-message")).to_contain_text("Draws cannot be '3'")

    draws.fill("1000000")
    run.click()
    expect(page.locator("#simulation-row")).to_be_visible()
    dashboard.type("Budget", "40000000")
    page.locator("#simulation-cancel").click()
    expect(page.locator("#simulation-row")).to_be_hidden()
    expect(page.locator("#simulation-result")).to_be_empty()

    draws.fill("256")
    page.get_by_role("textbox", name="Seed").fill("7")
    run.click()
    expect(page.locator("#simulation-result")).to_contain_text("Sobol points, 256 draws, seed 7", timeout=120_000)
    expect(page.locator("#simulation-stale")).to_be_empty()
    with page.expect_download() as download:
        page.get_by_role("button", name="Download JSON").click()
    assert json.loads(Path(download.value.path()).read_bytes())["budget"] == 40e6

    dashboard.type("Budget", "30000000")
    expect(page.locator("#simulation-stale")).to_contain_text("for other settings")
