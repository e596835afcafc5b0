import pytest

from skillshift import SkillshiftError
from workshop import ad

ADS = [
    ad(n, "ab", f"2024-{n % 12 + 1:02}-01", salary=1000 * (n + 1), industry=f"{76 + n % 4}10", staffing=n % 5 == 0)
    for n in range(20)
]
PAY = '[[ads.checks]]\nexpectation = "expect_column_values_to_be_between"\ncolumn = "salary"\nmin_value = 2500\n'


@pytest.mark.parametrize(("filters", "kept"), [
    ('drop = { industry = "78*" }', 15),
    ("drop = { staffing = true }", 16),
    ('keep = { industry = ["7610", "7710"], staffing = false }', 8),
    ("keep = { posted_date = { min = 2024-11-01 } }", 2),
    ("keep = { salary = { min = 2000, max = 4000 } }", 3),
])  # fmt: skip
def test_filters(shop, filters, kept):
    shop.write("ads.jsonl", ADS)
    shop.ingest("ads.jsonl", filters)
    assert shop.counts() == (20, kept, 20 - kept, 0, 0)


def test_a_filter_on_a_column_that_is_not_there(shop):
    shop.write("ads.jsonl", ADS)
    with pytest.raises(SkillshiftError, match=r"no column 'stafing'.*'staffing'"):
        shop.ingest("ads.jsonl", "drop = { stafing = true }")


def test_too_many_rejects_stop_the_write_and_the_check_is_stored(shop):
    shop.write("ads.jsonl", [*ADS, *(ad(n, "a", "later") for n in range(20, 23))])
    with pytest.raises(SkillshiftError, match=r"max_rejected.*3 of 23, such as row 21: posted_date 'later'"):
        shop.ingest("ads.jsonl")
    assert shop.rows("SELECT run_id, severity FROM quality_checks WHERE NOT success") == [(1, "critical")]
    assert shop.column("SELECT status FROM runs") == ["failed"]
    assert not list(shop.lake.glob("ads/**/*.parquet"))
    shop.ingest("ads.jsonl", "max_rejected = 0.2")
    assert shop.counts() == (23, 20, 0, 0, 3)


def test_unreadable_pay_costs_no_ad_but_most_of_it_stops_the_run(shop, capsys):
    shop.write("ads.jsonl", [*ADS, ad(20, "ab", salary="good")])
    shop.ingest("ads.jsonl")
    assert "1 of salary unreadable, such as row 21: 'good' is not a number" in capsys.readouterr().err
    assert shop.counts() == (21, 21, 0, 0, 0)
    shop.write("ads.jsonl", [each | {"salary": "good"} for each in ADS])
    with pytest.raises(SkillshiftError, match="most numbers of each column can be read"):
        shop.ingest("ads.jsonl")


def test_the_users_row_checks(shop):
    shop.write("ads.jsonl", ADS)
    with pytest.raises(SkillshiftError, match="2 of 20 values are unexpected, such as 1000"):
        shop.ingest("ads.jsonl", PAY)
    shop.ingest("ads.jsonl", PAY + "mostly = 0.9")
    shop.ingest("ads.jsonl", PAY + 'severity = "warning"\nname = "plausible pay"')
    assert shop.rows("SELECT run_id, success FROM quality_checks WHERE name = 'plausible pay'") == [(3, False)]


@pytest.mark.parametrize(("check", "message"), [
    ('expectation = "expect_column_median_to_be_between"\ncolumn = "salary"\nmin_value = 20000', "10500"),
    ('expectation = "expect_column_values_to_be_unique"\ncolumn = "industry"', "20 values are unexpected"),
    ('expectation = "expect_column_values_to_not_be_null"\ncolumn = "region"', "20 of 20"),
    ('expectation = "expect_column_values_to_be_in_set"\ncolumn = "year"\nvalue_set = [2023]', "such as 2024"),
    ('expectation = "expect_column_values_to_be_between"\non = "files"\ncolumn = "kept"\nmin_value = 50', "kept is 20"),
    ('expectation = "expect_column_values_to_be_betwen"\ncolumn = "salary"', "Did you mean 'expect_column_values_to_be_between'"),
    ('expectation = "expect_column_values_to_be_between"\ncolumn = "wage"\nmin_value = 1', "wage"),
    ('expectation = "expect_column_values_to_be_between"\ncolumn = "salary"\nleast = 1', "is not valid"),
])  # fmt: skip
def test_other_checks_and_mistakes_in_them(shop, check, message):
    shop.write("ads.jsonl", ADS)
    with pytest.raises(SkillshiftError, match=message):
        shop.ingest("ads.jsonl", f"[[ads.checks]]\n{check}")
