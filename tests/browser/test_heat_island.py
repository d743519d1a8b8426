import json

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect
from pypdf import PdfReader

TRAINING = 300_000


def drop(page, zone, files):
    page.locator(f"#island-{zone} input[type=file]").set_input_files(files)
    expect(page.locator(f"#island-{zone}").get_by_role("button", name="Remove ").nth(len(files) - 1)).to_be_attached()


def open_plan(user, name):
    user.page.get_by_role("button", name="Open a plan on it").click()
    expect(user.page.locator("#study-name")).to_contain_text(name, timeout=TRAINING)
    user.page.wait_for_function("() => otc.state.good")
    user.settle()


def test_ghent_is_there_at_once_and_reaches_a_plan(visit, demo):
    user = visit(demo)
    user.go("Heat island")
    results = user.page.locator("#heat-island-sections")
    expect(results).to_contain_text("0.9 °C warmer than the reference, Melle")
    user.page.get_by_role("textbox", name="Rural reference").click()
    user.page.get_by_role("option", name="Gentbrugse Meersen").click()
    expect(results).to_contain_text("than the reference, Gentbrugse Meersen")
    open_plan(user, "Interpolated from 6 stations")


def test_an_unreadable_table_opens_the_option_that_settles_it(visit, demo, shared):
    user = visit(demo)
    user.go("Heat island")
    drop(user.page, "stations", sorted((shared / "stations/seoul").glob("*.csv")))
    expect(user.page.locator("#heat-island-sections .warning")).to_contain_text("Reading the files")
    encoding = user.page.locator("#island").get_by_role("textbox", name="Text encoding")
    encoding.fill("cp949")
    encoding.press("Enter")
    expect(user.page.locator("#heat-island-sections")).to_contain_text("than the reference, station 416")


def test_bern_goes_from_loggers_and_rasters_to_a_plan(visit, demo, shared):
    user, folder = visit(demo), shared / "stations/bern_2018"
    page, results = user.page, user.page.locator("#heat-island-sections")
    user.go("Heat island")
    drop(page, "stations", sorted(folder.glob("*.csv")))
    drop(page, "land", sorted(folder.glob("*.tif")))
    expect(page.locator("#island-source")).to_have_text("77 stations")
    page.get_by_role("textbox", name="Rural reference").click()
    page.get_by_role("option", name="99 (Ref)").click()
    page.locator("#island summary", has_text="Land use").click()
    page.get_by_role("textbox", name="Radii").fill("0")
    page.get_by_role("textbox", name="Radii").press("Enter")
    expect(results).to_contain_text("than the reference, station 99 (Ref)")

    page.locator("#island-view").get_by_text("Learn from land").click()
    page.get_by_role("button", name="Train", exact=True).click()
    expect(page.locator("#island-job-row")).to_be_visible()
    expect(results).to_contain_text("Night intensity, learned", timeout=TRAINING)
    assert float(results.locator(".figures b").first.inner_text()) > 0.7

    page.get_by_role("textbox", name="Name of the place").fill("Bern")
    open_plan(user, "Bern heat islandClimate learned from 76 stations")
    plan = json.loads(user.export("JSON").read_text())
    assert sum(zone["amount"] for zone in plan["zones"]) == pytest.approx(plan["budget"])
    loggers = pd.read_csv(folder / "data_harmonized_1.csv", index_col=0).dropna(axis=1)
    hourly = loggers.groupby(np.arange(len(loggers)) // 6).mean()
    hot = hourly.loc[hourly.mean(axis=1).nlargest(plan["window"]["steps"]).index].mean()
    assert all(hot.min() < zone["mean"] < hot.max() for zone in plan["zones"])
    assert any("unlike any station" in note for note in plan["notes"])
    report = " ".join(" ".join(sheet.extract_text() for sheet in PdfReader(user.export("PDF")).pages).split())
    assert "Night intensity, learned" in report and "measured at 75 held-out stations" in report
