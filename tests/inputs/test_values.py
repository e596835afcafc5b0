import datetime as dt

import numpy as np
import pyarrow as pa
import pytest

from skillshift import SkillshiftError
from skillshift.ingest.ads.columns import ads_reading
from skillshift.inputs.formats.raw import RawBatch
from skillshift.inputs.records import Normaliser
from skillshift.settings.ads import Ads

HEAD = "ad_id,posted_date,skills"


def read(column, value, **settings):
    """One cell as it is stored, or the reason why it is not."""
    cells = {"posted_date": pa.array(["2024-01-01"]), "skills": pa.array(["a"]), column: pa.array([value])}
    normalise = Normaliser(ads_reading(Ads(path="x", **settings)), "x", {})
    records = normalise(RawBatch(cells, np.array([2])))
    return (
        normalise.tally.examples.get("rejected")
        or normalise.tally.examples.get(column)
        or records.values[column][0].as_py()
    )


@pytest.mark.parametrize("text", [
    "2024-06-25", "2024/6/25", "20240625", 20240625, "2024-06-25T23:59:59-05:00", "2024-06-25 00:10:00", "6/25/2024",
    "25/06/2024", "25.06.2024", "6/25/24", "6/25/2024 3:04 PM", "25 June 2024", "25-Jun-24", "June 25th, 2024",
    "Tue, 25 Jun 2024 10:00:00 GMT", 45468, 1719273600000, dt.date(2024, 6, 25), dt.datetime(2024, 6, 25, 23, 59),
])  # fmt: skip
def test_dates(text):
    assert read("posted_date", text) == {"date": dt.date(2024, 6, 25), "month": 6}


@pytest.mark.parametrize(
    ("text", "month"), [("2024", None), (2024, None), ("2024-06", 6), ("June 2024", 6), ("6/2024", 6)]
)
def test_a_bare_year_has_no_month(text, month):
    assert read("posted_date", text) == {"date": dt.date(2024, month or 1, 1), "month": month}


@pytest.mark.parametrize("text", ["2024-02-30", "9999-12-31", "1900-01-01", "Jan-24", "13/13/2024", "", "n/a", "12"])
def test_what_is_no_date_is_rejected(text):
    assert read("posted_date", text).startswith("row 2: posted_date")


@pytest.mark.parametrize(("text", "number"), [
    ("55,000", 55000), ("55.000,50", 55000.5), ("$55000", 55000), ("55 000 €", 55000), ("1,234,567.5", 1234567.5),
    ("5.5e4", 55000), ("55k", 55000), ("50,000 - 60,000", 55000), ("£50-60k", 55000), ("12,5", 12.5), (55000, 55000),
    ("5,50,000", 550000), *((blank, None) for blank in ("na", "-999", -999.0, "*", "#", "N/A", "", "0", float("inf"))),
])  # fmt: skip
def test_pay(text, number):
    assert read("salary", text) == number


@pytest.mark.parametrize(
    ("column", "text"), [("salary", "good"), ("salary", "-5"), ("salary", "1,2,3"), ("education_years", "99")]
)
def test_an_unreadable_number_is_left_empty_and_noted(column, text):
    assert read(column, text).endswith(("is not a number", "is not a possible value"))


@pytest.mark.parametrize(("text", "code"), [
    ("0110", "0110"), ("00018", "00018"), ("11-1011.00", "11-1011.00"), ("2611.0", "2611"), (2611.0, "2611"),
    (2611, "2611"), ("2,611", "2611"), ("251\u00a0201", "251201"), ("62,01", "62,01"), (" 62.01 ", "62.01"), ("na", None), (-999, None),
])  # fmt: skip
def test_codes(text, code):
    assert read("occupation", text) == code


@pytest.mark.parametrize("text", ["Nov-21", "1-Nov", "11/1/2021", dt.date(2021, 11, 1)])
def test_a_code_that_became_a_date_is_never_guessed(text):
    assert "a spreadsheet turned into a date" in read("occupation", text)


def test_ids():
    assert read("ad_id", 38472834834.0) == read("ad_id", " 38472834834.0") == "38472834834"
    assert "rounded by a spreadsheet" in read("ad_id", "3.84728E+10")


def test_settings_for_values():
    assert read("region", "NA", not_missing="NA") == "NA"
    assert read("salary", "Competitive", missing={"salary": "competitive"}) is None
    assert read("education_years", "BSc", recode={"education_years": {"bsc": 16}}) == 16
    assert read("occupation", 110, code_width={"occupation": 4}) == "0110"
    assert read("salary", "55.000", decimal=",") == 55000


@pytest.mark.parametrize(("later", "month"), [("6/25/2024", 6), ("25/6/2024", 2)])
@pytest.mark.parametrize("same_file", [True, False])
def test_later_rows_tell_day_from_month(shop, later, month, same_file):
    shop.write("ads/a.csv", f"{HEAD}\n1,6/2/2024,a;b\n" + f"2,{later},a;b\n" * same_file)
    shop.write("ads/b.csv", f"{HEAD}\n3,{'2024-01-01' if same_file else later},a;b\n")
    shop.ingest("ads")
    assert shop.rows("SELECT month, month(posted_date) FROM ads WHERE ad_id = '1'") == [(month, month)]


@pytest.mark.parametrize("rows", ["1,6/2/2024,a;b", "1,6/2/2024,a;b\n2,13/2/2024,a;b\n3,2/13/2024,a;b"])
def test_dates_that_stay_ambiguous_name_the_setting(shop, rows):
    shop.write("ads.csv", f"{HEAD}\n{rows}\n")
    with pytest.raises(SkillshiftError, match="date_order"):
        shop.ingest("ads.csv")
    shop.ingest("ads.csv", 'date_order = "day-first"\nmax_rejected = 0.5')
    assert shop.column("SELECT DISTINCT month FROM ads") == [2]


def test_other_rows_tell_what_a_point_means(shop):
    shop.write("ads.csv", f"{HEAD},salary\n1,2024,a;b,55.000\n")
    with pytest.raises(SkillshiftError, match=r"'55.000' can be read in two ways.*decimal"):
        shop.ingest("ads.csv")
    shop.write("ads.csv", f'{HEAD},salary\n1,2024,a;b,55.000\n2,2024,a;b,"61.000,50"\n')
    shop.ingest("ads.csv")
    assert shop.column("SELECT salary FROM ads ORDER BY ad_id") == [55000, 61000.5]


def test_lost_zeros_are_named(shop):
    shop.write("ads/a.csv", f"{HEAD},occupation\n1,2024,a;b,0110\n")
    shop.write("ads/b.parquet", [{"ad_id": 2, "posted_date": 2024, "skills": ["a"], "occupation": 110}])
    with pytest.raises(SkillshiftError, match=r"'110' where ads/a.csv has '0110'.*zeros"):
        shop.ingest("ads")
    shop.ingest("ads", "code_width = { occupation = 4 }")
    assert shop.column("SELECT occupation FROM ads") == ["0110", "0110"]
