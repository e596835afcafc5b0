"""Whole markets: what was planted is found, and nothing else."""

import numpy as np
import pyarrow as pa

import skillshift
from benchmarks.still_market import still_ads
from skillshift.demo.market import YEARS, load_market
from workshop import ROOT

STAGES = ["ingest", "space", "adoption"]


def test_the_demos_planted_adoption_is_recovered(demo):
    planted = load_market().adoption
    spans = skillshift.sql("FROM technology_growth WHERE dimension = 'industry'", lake=demo).set_index("code")
    assert dict(spans["trend"]) == {code: "rising" if code in planted else "unclear" for code in spans.index}
    gains = (spans["to_adoption"] - spans["from_adoption"])[list(planted)]
    assert np.corrcoef(gains, [last - first for first, last in planted.values()])[0, 1] > 0.98
    entered = "SELECT year FROM technology_skills WHERE skill = 'Generative AI' AND rank <= 10 ORDER BY year"
    assert list(skillshift.sql(entered, lake=demo)["year"]) == [2023, 2024]


def test_the_demos_rising_and_falling_skills_are_the_planted_ones(demo):
    market = load_market()
    trends = skillshift.sql("FROM skill_trends", lake=demo)
    steps = {skill: np.diff(chances) for skill, (_, chances) in market.fashions.items()}
    steps |= dict.fromkeys(market.technology, np.ones(len(YEARS) - 1))
    right = [
        row.skill in steps and steps[row.skill][row.year - YEARS[1]] * (1 if row.trend == "rising" else -1) > 0
        for row in trends.itertuples()
    ]
    assert np.mean(right) >= 0.95
    assert set(trends.query("code == 'all'")["skill"]) >= set(market.fashions)
    assert {(2020, "Telehealth")} <= set(trends.query("code == '3101'")[["year", "skill"]].itertuples(index=False))


def test_swinging_volume_seasons_and_a_part_year_show_no_trend(shop):
    shop.write("ads.parquet", still_ads(seed=0))
    shop.run('[ads]\npath = "ads.parquet"', STAGES)
    assert not shop.rows("FROM skill_trends")
    for table in ("technology_adoption", "technology_growth"):
        assert shop.column(f"SELECT DISTINCT trend FROM {table} WHERE trend IS NOT NULL") == ["unclear"]
    market = shop.frame("FROM technology_adoption WHERE code = 'all' ORDER BY year")
    assert list(market["part_year"]) == [False] * 5 + [True]
    assert market["adoption_low"].max() < market["adoption_high"].min()
    assert market["seed_share"].iloc[-1] > 1.2 * market["seed_share"].iloc[:-1].mean()


def test_all_half_and_a_quarter_of_the_singapore_ads_agree(shop, real_data):
    skillshift.run(ROOT / "conf" / "singapore.toml", "ingest", lake=shop.folder / "all")
    query = """SELECT ad_id, posted_date, list(skill) AS skills
        FROM (SELECT *, unnest(skill_ids) AS skill_id FROM ads) JOIN skills USING (skill_id) GROUP BY ALL ORDER BY 1"""
    ads, rows = skillshift.sql(query, lake=shop.folder / "all"), []
    for step in (1, 2, 4):
        shop.write("ads.parquet", pa.Table.from_pandas(ads[::step]))
        shop.run('[ads]\npath = "ads.parquet"', STAGES)
        rows.append(shop.frame("FROM technology_adoption").iloc[0])
    for row in rows:
        assert row["adoption_low"] < rows[0]["adoption"] < row["adoption_high"] < 2 * row["adoption_low"]
    assert rows[2]["similarity"] > 1.5 * rows[0]["similarity"]


def test_hacker_news_from_raw_posts(shop, real_data):
    skillshift.run(ROOT / "conf" / "hacker-news.toml", STAGES, lake=shop.lake)
    assert shop.column("SELECT trend FROM technology_growth WHERE code = 'all'") == ["rising"]
    assert shop.column("SELECT year FROM technology_skills WHERE skill = 'TensorFlow' AND change = 'entered'") == [2016]
    trends = set(shop.rows("SELECT skill, trend FROM skill_trends WHERE code = 'all'"))
    assert trends >= {("React", "rising"), ("Docker", "rising"), ("Kubernetes", "rising"), ("Backbone.js", "falling")}
