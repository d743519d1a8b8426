import numpy as np
import pandas as pd
import pytest
import thermofeel

from otc_dashboard.comfort import radiation
from otc_dashboard.comfort.sun import cos_zenith
from otc_dashboard.errors import InputError
from otc_dashboard.readers.climate.merging import merge
from otc_dashboard.records import AIR, HUMIDITY, RADIANT, WIND


def test_the_sun_in_the_worked_example_of_reda_and_andreas():
    zenith = np.degrees(np.arccos(cos_zenith(np.array(["2003-10-17T19:30:30"], "M8[s]"), -105.1786, 39.742476)))
    assert zenith == pytest.approx(50.128, abs=0.02)  # before refraction


def test_radiant_temperature_agrees_with_thermofeel():
    sun, sunlight, direct, sky, ground = np.array([[0.3, 0.9], [300, 900], [150, 700], [350, 420], [430, 560]])
    expected = thermofeel.calculate_mean_radiant_temperature(
        sunlight, 0.8 * sunlight, direct / sun, sky, direct, sky - ground, sun
    )
    found = radiation.mean_radiant_temperature(sunlight, direct, 0.2 * sunlight, sky, ground, sun)
    assert found == pytest.approx(expected - 273.15, abs=0.02)


@pytest.mark.parametrize(
    ("moisture", "words"),
    [
        ({"d2m": (293.15, "K")}, "dew point"),
        ({"huss": (0.016321, "1"), "ps": (90_000, "Pa")}, "specific humidity"),
        ({"mixing_ratio": (14.70, "g/kg")}, "sea-level pressure"),
    ],
)
def test_humidity(kit, moisture, words):
    climate = kit.read(kit.netcdf(tas=(30, "degC"), **moisture))
    assert kit.values(climate, HUMIDITY) == pytest.approx(100 * 23.39 / 42.47, abs=0.15)  # steam tables, 20 and 30 °C
    assert words in climate.origins[HUMIDITY]


def test_wind_is_moved_to_ten_metres(kit):
    stated = kit.dataset(sfcWind=(2, "m/s")).assign_coords(height=((), 2.0, {"units": "m"}))
    for climate in kit.read(kit.save(stated, "a.nc")), kit.read(kit.netcdf(wind=(2, "m/s")), wind_height=2):
        assert kit.values(climate, WIND) == pytest.approx(2 * np.log(1000) / np.log(200))
        assert "from 2 m to 10 m" in climate.origins[WIND]
    assert kit.values(kit.read(kit.netcdf(u100=(3, "m/s"), v100=(4, "m/s"))), WIND) == pytest.approx(3.75)


def sunny(kit, name, times, sunlight, sky=None):
    fields = {"ssrd": (sunlight[:, None, None], "J m**-2")}
    if sky is not None:
        fields["strd"] = sky[:, None, None], "J m**-2"
    return kit.values(kit.read(kit.netcdf(name, times=times, t2m=(303, "K"), d2m=(297, "K"), **fields)), RADIANT)


def test_an_hour_of_2_880_000_joules_is_800_watts(kit):
    noon = pd.date_range("2024-04-01 05:30", periods=2, freq="h")
    summed = sunny(kit, "sum.nc", noon, np.full(2, 2_880_000.0), np.full(2, 420 * 3600.0))
    middle = noon - pd.Timedelta("30min")
    flux = kit.netcdf(times=middle, tas=(303, "K"), rsds=(800, "W m-2"), rlds=(420, "W m-2"))
    assert summed == pytest.approx(kit.values(kit.read(flux), RADIANT), abs=0.2)


@pytest.mark.parametrize("with_sky", [True, False])
def test_era5_land_gives_what_era5_gives(kit, with_sky):
    times = pd.date_range("2024-04-01 01:00", periods=48, freq="h")
    sun = cos_zenith((times - pd.Timedelta("30min")).to_numpy(), 103.8, 1.35).clip(0)
    hourly = [3600 * 900 * sun, np.full(48, 3600 * 410.0)][: 1 + with_sky]
    since_midnight = [each.reshape(2, 24).cumsum(axis=1).ravel() for each in hourly]
    expected = sunny(kit, "era5.nc", times, *hourly)
    assert sunny(kit, "land.nc", times, *since_midnight) == pytest.approx(expected, abs=0.01)
    assert sunny(kit, "run.nc", times, *map(np.cumsum, hourly))[1:] == pytest.approx(expected[1:], abs=0.01)
    assert sunny(kit, "third.nc", times[::3], *(v[::3] for v in hourly)) == pytest.approx(expected[::3], abs=0.01)


def test_daily_sunlight_gives_no_radiant_temperature(kit):
    days = pd.date_range("2024-04-01", periods=3)
    assert RADIANT not in kit.read(kit.netcdf(times=days, tas=(30, "degC"), hurs=(70, "%"), rsds=(250, "W m-2"))).fields


def test_an_albedo_without_time_does_not_stop_the_reading(kit):
    data = kit.dataset(tas=(30, "degC"), hurs=(70, "%"), rsds=(250, "W m-2"))
    climate = kit.read(kit.save(data.assign(albedo=(("lat", "lon"), np.full((2, 3), 0.1)))))
    assert "albedo of 0.2 assumed" in climate.origins[RADIANT]


def test_radiation_stamped_at_half_past_goes_with_its_hour(kit):
    hours = pd.date_range("2024-04-01", periods=4, freq="h")
    air = kit.netcdf("tas.nc", times=hours, tas=(30, "degC"), hurs=(70, "%"))
    climate = kit.read(air, kit.netcdf("rsds.nc", times=hours + pd.Timedelta("30min"), rsds=(300, "W m-2")))
    np.testing.assert_array_equal(climate.times, hours)
    assert np.isfinite(kit.values(climate, RADIANT)).all()


def test_variables_on_different_grids_and_times(kit):
    coarse = kit.netcdf(times=8, tas=(np.arange(8)[:, None, None] + np.array([20, 30, 40]), "degC"))
    fine = kit.tiff("Tmrt_2024_92_1400D.tif", [[50, 60]])
    for climate in kit.read(coarse, fine), merge([kit.read(coarse), kit.read(fine)]):
        assert climate.times == [np.datetime64("2024-04-01T06")]
        assert kit.values(climate, AIR).tolist() == [[[36, 36]]]
        assert kit.values(climate, RADIANT).tolist() == [[[50, 60]]]
        assert "finest" in " ".join(climate.notes) and "1 of 8" in " ".join(climate.notes)


@pytest.mark.parametrize(
    ("other", "said"),
    [
        ({"hurs": (70, "%"), "lon": (10, 11)}, "different places.*9.5.*103"),
        ({"hurs": (70, "%"), "times": pd.date_range("2020-01-01", periods=2, freq="h")}, "share no time"),
        ({"hurs": (70, "%"), "times": pd.date_range("2024-04-01", periods=2)}, "daily means"),
        ({"tas": (33, "degC")}, "two scenarios"),
    ],
)
def test_files_that_do_not_belong_together(kit, other, said):
    with pytest.raises(InputError, match=said):
        kit.read(kit.netcdf("a.nc", tas=(30, "degC")), kit.netcdf("b.nc", **other))
