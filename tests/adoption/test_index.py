"""The published indicator against the equations, the comparable index against a worked example, and odd lakes."""

import random

import pytest

from equations import skills_space
from skillshift import SkillshiftError
from skillshift.adoption import study
from workshop import Workshop, ad

PROJECT = '[ads]\npath = "ads"\n[space]\nmin_skill_ads = 2\n'
STAGES = ["ingest", "space", "adoption"]


def run(shop, ads, more=""):
    shop.write("ads/a.jsonl", ads)
    return shop.run(PROJECT + more, STAGES)["message"].iloc[-1]


def random_ads(count):
    draw = random.Random(1)
    return [
        ad(n, draw.sample("abcdefghijkl", draw.randint(1, 4)) + [f"once {n}"] * (n % 7 == 0), f"{2022 + n % 2}-{n // 2 % 12 + 1:02}-05", industry=draw.choice(["x", "y", "z", None]))
        for n in range(count)
    ]  # fmt: skip


def test_the_published_list_and_similarity_equal_the_equations(shop):
    ads, technologies = random_ads(150), {"one": ["a", "b"], "two": ["c"]}
    run(shop, ads, '[adoption]\nlist_size = 5\ntechnologies = { one = ["a", "b"], two = "c" }')
    for name, seeds in technologies.items():
        before = None
        for year in (2022, 2023):
            own = [each for each in ads if each["posted_date"].startswith(str(year))]
            space = skills_space([(each["industry"], set(each["skills"])) for each in own], 2)
            importance = (
                space["importance"] | skills_space([("all", set(each["skills"])) for each in own], 2)["importance"]
            )
            near = {skill: sum(space["theta"][skill, seed] for seed in seeds) / len(seeds) for skill in space["demand"]}
            top = sorted(near, key=lambda skill: (-near[skill], -space["demand"][skill][0], skill))[:5]
            where = f"WHERE year = {year} AND technology = '{name}'"
            listed = shop.rows(f"SELECT skill, similarity, change FROM technology_skills {where} ORDER BY rank, skill")
            assert listed == [
                *((s, pytest.approx(float(near[s])), before and ("stayed" if s in before else "entered")) for s in top),
                *((s, pytest.approx(float(near[s])), "left") for s in sorted(set(before or ()) - set(top))),
            ]
            found = dict(shop.rows(f"SELECT code, similarity FROM technology_adoption {where}"))
            assert set(found) == {"all", "x", "y", "z"}
            for code, similarity in found.items():
                weights = {(a, b): importance[code, a] * near[b] for a in near for b in top}
                expected = sum(weight * space["theta"][pair] for pair, weight in weights.items()) / sum(
                    weights.values()
                )
                assert similarity == pytest.approx(float(expected), rel=1e-12)
            before = top
    assert "left" in shop.column("SELECT change FROM technology_skills")


def test_the_worked_example_of_the_manual(shop):
    lists = [
        ["Machine Learning", "PyTorch"],
        ["machine  learning", "PyTorch", "Excel"],
        ["PyTorch"],
        *[["Excel"]] * 5,
        [],
    ]
    run(shop, [ad(n, skills, industry="lab" if n < 3 else "office") for n, skills in enumerate(lists)])
    # p = 3/9, so PyTorch weighs ((2 - 1) / (5 x 2/3))^2 and Excel nothing.
    weights = shop.rows("SELECT lower(skill), weight FROM technology_weights ORDER BY 1")
    assert weights == [("machine learning", 1), ("pytorch", pytest.approx(0.09))]
    total = 1.09 / 2 + 1.09 / 3 + 0.09
    assert shop.rows(
        "SELECT code, adoption, ads, seed_ads, seed_share, thin FROM technology_adoption ORDER BY code"
    ) == [
        ("all", pytest.approx(100 * total / 8), 8, 2, 0.25, True),
        ("lab", pytest.approx(100 * total / 3), 3, 2, pytest.approx(2 / 3), True),
        ("office", 0, 5, 0, 0, True),
    ]
    assert shop.column(
        "SELECT bool_and(adoption_low <= adoption AND adoption < adoption_high) FROM technology_adoption"
    ) == [True]


def test_files_chunks_and_order_change_nothing(shop, tmp_path_factory, monkeypatch):
    ads, more = random_ads(600), '[adoption]\ntechnologies = { t = ["a"] }'
    run(shop, ads, more)
    other = Workshop(tmp_path_factory.mktemp("other"))
    monkeypatch.setattr(study, "CHUNK_ADS", 1)
    for part in (2, 1, 0):
        other.write(f"ads/{part}.jsonl", ads[::-1][200 * part : 200 * part + 200])
        other.run(PROJECT + more, "ingest")
    other.run(None, STAGES)
    assert len(list((other.lake / "ads" / "year=2022").iterdir())) > 1
    for table in ("adoption", "trailing", "growth"):
        query = f"FROM technology_{table} ORDER BY ALL"
        assert (expected := shop.rows(query))
        assert other.rows(query) == [pytest.approx(row) for row in expected]


def test_trailing_months_and_a_part_year_are_compared_with_like_months(shop):
    months = [(year, month) for year in (2022, 2023, 2024) for month in range(1, 13)][:27]
    # Every first quarter has five times the seeds of the other months.
    ads = [
        ad(f"{year}-{month}-{n}", ["Big Data" if n < (50 if month <= 3 else 10) else "Excel"], f"{year}-{month:02}-15")
        for year, month in months
        for n in range(100)
    ]
    assert "no clear trend from 2022 to 2023" in run(shop, ads)
    assert shop.rows(
        "SELECT year, part_year, seed_share, adoption, growth, trend FROM technology_adoption ORDER BY year"
    ) == [
        (2022, False, 0.2, 20, None, None),
        (2023, False, 0.2, 20, 0, "unclear"),
        (2024, True, 0.5, pytest.approx(20, rel=0.01), 0, "unclear"),
    ]
    trailing = shop.rows("SELECT year, month, ads, adoption, growth FROM technology_trailing ORDER BY ALL")
    assert trailing == [(*end, 1200, 20, 0 if end >= (2023, 12) else None) for end in months[11:]]
    assert not shop.rows("FROM skill_trends")


def test_ads_dated_by_year_alone_make_whole_years(shop):
    ads = [
        ad(f"{year}-{n}", ["Big Data" if n < seeds else "Excel"], str(year))
        for year, seeds in ((2022, 20), (2023, 80))
        for n in range(400)
    ]
    run(shop, ads)
    assert shop.rows("SELECT part_year, growth, trend FROM technology_adoption WHERE year = 2023") == [
        (False, 3, "rising")
    ]
    assert shop.rows("SELECT skill, trend, months FROM skill_trends WHERE trend = 'rising'") == [
        ("Big Data", "rising", 12)
    ]
    assert not shop.rows("FROM technology_trailing")
    run(shop, ads, "[adoption]\nmin_change = 3.5")
    assert shop.column("SELECT trend FROM technology_growth") == ["unclear"]


def test_missing_seeds_are_reported_with_suggestions(shop, capsys):
    ads = [ad(n, ["Welding", "Robotics"], "2023-05-01") for n in range(3)] + [
        ad(9, ["Welding", "Cobots"]),
        ad(8, ["Welding"]),
    ]
    message = run(shop, ads, '[adoption.technologies]\nrobots = ["robotic", "Cobots", "Weldng"]')
    assert "warning: There is no skill 'Weldng', a seed of robots. Did you mean 'Welding'?" in capsys.readouterr().err
    assert "'robotic' is in no ad of 2024" in message
    assert shop.rows("SELECT seed, year, ads, status, suggestion FROM technology_seeds ORDER BY ALL") == [
        ("Cobots", 2023, 0, "absent", None),
        ("Cobots", 2024, 1, "rare", None),
        ("Weldng", 2023, 0, "unknown", "Did you mean 'Welding'?"),
        ("Weldng", 2024, 0, "unknown", "Did you mean 'Welding'?"),
        ("robotic", 2023, 3, "present", None),
        ("robotic", 2024, 0, "absent", None),
    ]
    assert shop.rows("SELECT year, similarity IS NULL, growth FROM technology_adoption ORDER BY year") == [
        (2023, False, None),
        (2024, True, None),
    ]
    with pytest.raises(SkillshiftError, match="Did you mean 'Welding'"):
        run(shop, ads, '[adoption.technologies]\nrobots = ["Weldng"]')


@pytest.mark.filterwarnings("error::RuntimeWarning", "error::FutureWarning")
@pytest.mark.parametrize(
    ("ads", "levels"),
    [
        ([ad(1, ["Excel"])], []),
        ([ad(1, ["Big Data"])], [100]),
        (
            [ad(1, ["Big Data", "a"], "1999-01-01"), ad(2, [], "2023-03-01"), ad(3, ["a"]), ad(4, ["a"], "2025")],
            [50, 0, 0],
        ),
        ([ad(n, ["Big Data", "a"], f"{2023 + n % 2}-03-01", occupation="1") for n in range(60)], [50, 50]),
    ],
)
def test_odd_lakes_run_once(shop, ads, levels):
    shop.write("ads/a.jsonl", ads)
    assert list(shop.run(PROJECT)["stage"]) == [*STAGES, "maps"]
    assert shop.column("SELECT adoption FROM technology_adoption WHERE code = 'all' ORDER BY year") == levels
    assert shop.run().empty


def test_dimensions_can_be_chosen_and_stale_pairs_are_refused(shop):
    ads = [ad(n, ["Big Data", "a"], industry=f"6{n % 2}", region="North") for n in range(6)]
    run(shop, ads, 'dimensions = ["industry:1", "region"]\n[adoption]\ndimensions = "industry:1"')
    assert shop.rows("SELECT dimension, code FROM technology_adoption ORDER BY 1") == [
        ("all", "all"),
        ("industry_1", "6"),
    ]
    with pytest.raises(SkillshiftError, match=r"'employer', which is not among \[space\] dimensions"):
        run(shop, ads, '[adoption]\ndimensions = "employer"')
    shop.write("ads/b.jsonl", [ad(7, "a")])
    with pytest.raises(SkillshiftError, match="Run `space` too"):
        shop.run(PROJECT, ["ingest", "adoption"])
