import pyarrow as pa
import pytest

import skillshift
from skillshift import SkillshiftError
from workshop import ROOT, ad

PROJECT = '[ads]\npath = "ads.jsonl"\n[space]\nmin_skill_ads = 1\n'


def test_any_depth_of_a_code_and_any_column(shop):
    shop.write("ads.jsonl", [
        ad(1, "ab", occupation="15-2051.00", shift="night", occupation_title="Data Scientists"),
        ad(2, "bc", occupation="15-2041.00", shift="day"),
        ad(3, "cd", occupation="29-1141.00", shift="night"),
    ])  # fmt: skip
    shop.run(PROJECT + 'dimensions = ["occupation", "occupation:2", "occupation:4", "shift"]')
    assert shop.rows("SELECT dimension, code, title, ads FROM group_summary ORDER BY ALL") == [
        ("occupation", "15-2041.00", None, 1),
        ("occupation", "15-2051.00", "Data Scientists", 1),
        ("occupation", "29-1141.00", None, 1),
        ("occupation_2", "15", None, 2),
        ("occupation_2", "29", None, 1),
        ("occupation_4", "15-20", None, 2),
        ("occupation_4", "29-11", None, 1),
        ("shift", "day", None, 1),
        ("shift", "night", None, 2),
    ]
    assert shop.column("SELECT count(*) FROM group_similarity") == [9 + 4 + 4 + 4]


def test_too_many_groups_are_refused_unless_only_the_largest_are_compared(shop):
    shop.write("ads.jsonl", [ad(n, "ab", employer=f"firm {min(n, 6)}") for n in range(9)])
    with pytest.raises(SkillshiftError, match=r"employer has 7 groups in 2024.*largest"):
        shop.run(PROJECT + 'max_groups = 5\ndimensions = ["employer"]')
    shop.run(PROJECT + 'max_groups = 5\ndimensions = [{ column = "employer", largest = 2 }]')
    assert shop.column("SELECT DISTINCT source FROM group_similarity ORDER BY 1") == ["firm 0", "firm 6"]
    assert shop.column("SELECT count(*) FROM group_summary") == [7]


def test_sparse_years_and_ads_without_skills_still_count_as_postings(shop):
    ads = [ad(n, "ab", occupation="1") for n in range(5)]
    ads += [ad(5, "", occupation="1"), ad(6, "z", occupation="2"), ad(7, "a", "2020", occupation="1")]
    shop.write("ads.jsonl", ads)
    shop.run('[ads]\npath = "ads.jsonl"')
    assert shop.rows("SELECT year, month, code, ads FROM group_demand ORDER BY ALL") == [
        (2020, None, "1", 1),
        (2024, 3, "1", 6),
        (2024, 3, "2", 1),
    ]
    assert shop.rows("SELECT year, ads, ads_with_skills, skills FROM year_summary ORDER BY 1") == [
        (2020, 1, 0, 0),
        (2024, 7, 5, 2),
    ]
    assert shop.rows("SELECT year, source, target, similarity, thin FROM group_similarity") == [
        (2024, "1", "1", 1.0, True)
    ]
    assert shop.column("SELECT importance FROM group_skills") == [1.0, 1.0]


def test_a_tie_at_an_rca_of_one_is_effective_use(shop):
    # In floating point, (1 / 49) / (3 / 147) falls short of 1.
    shop.write("ads.jsonl", [ad(n, [f"s{k}" for k in range(49)]) for n in range(3)])
    shop.run(PROJECT)
    assert shop.rows("SELECT count(*), min(similarity) FROM skill_pairs") == [(49 * 48 // 2, 1.0)]


def test_sixty_thousand_skills_with_one_in_every_ad(shop):
    ads = [ad(n, ["all", *(f"s{n * 3 + k}" for k in range(3))], occupation=str(n % 3)) for n in range(20_000)]
    shop.write("ads.parquet", pa.Table.from_pylist(ads))
    shop.run(PROJECT.replace("jsonl", "parquet"))
    assert shop.column("SELECT count(*) FROM skill_demand") == [60_001]
    assert shop.rows("SELECT similarity, count(*) FROM skill_pairs GROUP BY 1 ORDER BY 1") == [
        (1 / 20_000, 60_000),
        (1.0, 60_000),
    ]


def test_the_singapore_ads(real_data, shop):
    skillshift.run(ROOT / "conf/singapore.toml", lake=shop.lake)
    assert shop.counts() == (22_720, 22_720, 0, 0, 0)
    assert {"Java", "SQL"} < set(skillshift.similar("python", lake=shop.lake, top=5)["skill"])
    assert {"Nursing Care", "Healthcare"} < set(skillshift.similar("Nursing", lake=shop.lake, top=5)["skill"])
