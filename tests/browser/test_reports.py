import json

import geopandas
import openpyxl

from tests.reports import reading


def test_the_screen_and_every_export_show_the_same_amounts(demo, visit, tmp_path):
    user = visit(demo)
    user.type("Budget", "43210987.65")
    screen = {row["name"]: row["amount"] for row in user.rows()}
    assert round(sum(screen.values()), 2) == 43_210_987.65

    record = json.loads(user.export("JSON").read_text("utf-8"))
    assert {zone["name"]: zone["amount"] for zone in record["zones"]} == screen
    text = " ".join(reading.text_of(user.export("PDF").read_bytes()))
    assert [name for name, amount in screen.items() if amount and f"{name} {amount:,.2f}" not in text] == []
    with user.export("Workbook").open("rb") as file:
        rows, _ = reading.listing(openpyxl.load_workbook(file)["Zones"])
    assert {row["Zone"]: row["Amount (S$)"] for row in rows} == screen
    for kind, name in (("GeoPackage", "plan.gpkg"), ("GeoJSON", "plan.geojson")):
        (tmp_path / name).write_bytes(user.export(kind).read_bytes())
        assert geopandas.read_file(tmp_path / name).set_index("name")["amount"].to_dict() == screen
