import io
import os
import zipfile

import pandas as pd
import pytest

import skillshift
from skillshift import SkillshiftError
from skillshift.ingest.ads import sizes
from skillshift.ingest.coding import coder
from workshop import ROOT, Workshop

TERMS = "skill,aliases\nPython,\nMachine Learning,ML;statistical learning\nC++,cpp\n"
JOBS = """occupation,title,aliases
0110,Army officer,
2512,Software developer,Programmer;Software engineer
2221,Registered nurse,Staff nurse
8332,Truck driver,Lorry driver
"""
EXTRACT, CODING = 'extract = "terms.csv"\n', 'coding = "jobs.csv"\n'


def raw(ad_id, text="", **more):
    return {"ad_id": str(ad_id), "posted_date": "2024-03-01", "text": text} | more


def titled(*titles, first=0):
    return [raw(first + number, title=title, skills=["a", "b"]) for number, title in enumerate(titles)]


@pytest.fixture
def shop(shop):
    shop.write("terms.csv", TERMS)
    shop.write("jobs.csv", JOBS)
    return shop


def zipped(**members):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for name, text in members.items():
            archive.writestr(f"{name}.csv", text)
    return buffer.getvalue()


@pytest.mark.parametrize("name", ["ads.jsonl", "ads.parquet"])
def test_skills_come_from_the_text(shop, name):
    shop.write(name, [raw(1, "<p>ML in <b>python</b></p>"), raw(2, "cpp and C++"), raw(3, "Nothing."), raw(4, None)])
    shop.ingest(name, EXTRACT)
    assert shop.skills_by_ad() == {"1": ["Machine Learning", "Python"], "2": ["C++"], "3": [], "4": []}
    assert shop.rows("SELECT input, kept FROM input_files ORDER BY 1") == [("ads", 4), ("ads.extract", 3)]
    assert "text" not in shop.frame("SELECT * FROM ads")


def test_several_columns_of_text_join_the_file_s_own_skills(shop):
    shop.write(
        "ads.csv", 'ad_id,posted_date,title,Details,skills\n1,2024,Python Machine,"Learning\nC++",Welding;python\n'
    )
    shop.ingest("ads.csv", EXTRACT + 'columns = { text = ["title", "details"] }')
    assert [name.lower() for name in shop.skills_by_ad()["1"]] in (
        ["c++", "python", "welding"],
        ["c++", "welding", "python"],
    )


@pytest.mark.parametrize("terms", [
    "Term;Synonyms\r\nPython;\r\nMachine Learning;ML|statistical learning\r\n",
    "skill,alias\nMachine Learning,ML\nPython,n/a\nmachine learning,statistical learning\n",
    'name,aliases\nPython,[]\nMachine Learning,"[""ML"", ""statistical learning""]"\n',
])  # fmt: skip
def test_ways_to_write_a_list(shop, terms):
    shop.write("terms.csv", terms)
    shop.write("ads.jsonl", [raw(1, "ML, Python"), raw(2, "Statistical learning, n/a")])
    shop.ingest("ads.jsonl", EXTRACT)
    assert shop.skills_by_ad() == {"1": ["Machine Learning", "Python"], "2": ["Machine Learning"]}


def test_commas_in_aliases_need_a_setting(shop):
    shop.write("terms.csv", 'skill,aliases\nJavaScript,"JS, ECMAScript"\n')
    shop.write("ads.jsonl", [raw(1, "ECMAScript")])
    with pytest.raises(SkillshiftError, match="alias_separator"):
        shop.ingest("ads.jsonl", EXTRACT)
    shop.ingest("ads.jsonl", 'extract = { path = "terms.csv", alias_separator = "," }')
    assert shop.skills_by_ad() == {"1": ["JavaScript"]}


def test_rival_claims_to_a_spelling(shop, capsys):
    shop.write("terms.csv", "skill,aliases\nStandard ML,ML;SML\nMachine Learning,ML;Keras\nKeras,\nScheme ML,\n")
    shop.write("mine.csv", "skill,aliases\nFunctional Programming,SML\n")
    shop.write("ads.jsonl", [raw(1, "ML"), raw(2, "Keras"), raw(3, "SML")])
    shop.ingest("ads.jsonl", 'extract = { path = "terms.csv", also = "mine.csv" }')
    assert shop.skills_by_ad() == {"1": [], "2": ["Keras"], "3": ["Functional Programming"]}
    assert "aliases of several skills, and so of none: ML" in capsys.readouterr().err


def test_esco_and_onet_lists_of_skills(shop):
    skills = 'preferredLabel,altLabels,hiddenLabels\nJava (computer programming),,Javax\nstatistics,"data\nstatistical methods",\n'
    shop.write("esco.zip", zipped(skills_en=skills, skillGroups_en="preferredLabel\nsoftware\n"))
    names = [
        "Microsoft Excel\tY",
        "Structured query language SQL\tY",
        "Tax software\tN",
        "Google Meet\tN",
        "Apache Hadoop\tN",
    ]
    shop.write("onet/Technology Skills.txt", "Example\tHot Technology\n" + "\n".join(names * 2))
    shop.write("onet/Skills.txt", "Element Name\nsoftware\n")
    shop.write("ads.jsonl", [raw(1, "Java software for tax data. Meet us."), raw(2, "Statistical methods, Javax"), raw(3, "SQL, MS Excel, Hadoop")])  # fmt: skip
    shop.ingest(
        "ads.jsonl", 'extract = { path = "esco.zip", layout = "esco", also = { path = "onet", layout = "onet" } }'
    )
    assert shop.skills_by_ad() == {
        "1": ["Java (computer programming)"],
        "2": ["Java (computer programming)", "statistics"],
        "3": ["Apache Hadoop", "Microsoft Excel", "Structured query language SQL"],
    }


def test_only_a_changed_list_or_setting_redoes_the_ads(shop):
    shop.write("ads.jsonl", [raw(1, "Python and Rust")])
    shop.ingest("ads.jsonl", EXTRACT)
    os.utime(shop.folder / "terms.csv", (1, 1))
    shop.write("moved.csv", TERMS)
    assert shop.ingest("ads.jsonl", EXTRACT).empty
    assert shop.ingest("ads.jsonl", 'extract = "moved.csv"').empty
    shop.write("terms.csv", TERMS + "Rust,\n")
    shop.ingest("ads.jsonl", EXTRACT)
    assert shop.skills_by_ad() == {"1": ["Python", "Rust"]}
    shop.ingest("ads.jsonl", 'extract = { path = "terms.csv", ignore = "Python" }')
    assert shop.skills_by_ad() == {"1": ["Rust"]}


def test_a_text_past_the_limit_is_rejected(shop):
    shop.write("ads.jsonl", [raw(1, "Python".ljust(100_000, "é")), raw(2, "x" * 100_001)])
    shop.ingest("ads.jsonl", EXTRACT + "max_rejected = 0.5")
    assert shop.rows("SELECT row, reason FROM rejected_rows") == [(2, "text is longer than max_characters (100,000)")]


@pytest.mark.parametrize(("ads", "files", "more", "message"), [
    ([raw(1)], {}, "", r"add \[ads.extract\]"),
    ([{"posted_date": "2024", "words": "x"}], {}, EXTRACT, "no column 'text'"),
    ([raw(1)], {}, EXTRACT + CODING, "no column 'title'"),
    ([raw(1)], {"terms.csv": "Python\nJava\n"}, EXTRACT, r"no column 'skill'.*\[ads.extract.columns\]"),
    ([raw(1)], {"terms.csv": "skill\n"}, EXTRACT, "some rows are kept"),
    ([raw(1)], {"terms.csv": f"skill\nC\n{'x' * 501}\n"}, EXTRACT, "row 3 has a name or alias of over 500"),
    ([raw(1)], {}, 'extract = { path = "terms.csv", layout = "isco" }', "The layouts are esco, onet"),
    ([raw(1)], {}, 'extract = { path = "terms.csv", min_score = 0.5 }', 'need matcher = "semantic"'),
    (titled("Cook"), {"jobs.csv": "occupation,title\n1,2\n"}, CODING, "have no words"),
])  # fmt: skip
def test_mistakes_are_named(shop, ads, files, more, message):
    for name, content in (files | {"ads.jsonl": ads}).items():
        shop.write(name, content)
    with pytest.raises(SkillshiftError, match=message):
        shop.ingest("ads.jsonl", more)


def test_titles_are_coded_unless_unsure_or_given(shop):
    ads = titled(
        "Sr. Software Engineer (m/f/d)", "LORRY DRIVERS - Leeds", "Registerd Nurse", "Taxi driver", "???", None
    )
    shop.write("ads.jsonl", [*ads, raw(6, title="Truck driver", occupation="0110"), raw(7, title="Truck driver")])
    [line] = shop.ingest("ads.jsonl", CODING)["message"]
    assert "1 given + 4 coded from titles + 3 left uncoded" in line
    assert shop.column("SELECT occupation FROM ads ORDER BY ad_id") == [
        "2512",
        "8332",
        "2221",
        None,
        None,
        None,
        "0110",
        "8332",
    ]
    assert shop.column("SELECT occupation_title FROM ads WHERE ad_id IN ('0', '3', '6') ORDER BY ad_id") == ["Software developer", None, None]  # fmt: skip
    assert shop.rows("SELECT occupation, best_guess, confidence < 0.5 FROM title_codes WHERE title = 'Taxi driver'") == [(None, "8332", True)]  # fmt: skip
    terms = "SELECT term, sum(mentions) FROM input_terms WHERE kind = 'occupation' GROUP BY 1"
    assert dict(shop.rows(terms)) == {"2512": 1, "8332": 2, "2221": 1, "0110": 1}


def test_a_title_is_coded_once_in_a_lake(shop, monkeypatch):
    asked, real = [], coder.code_titles
    monkeypatch.setattr(coder, "code_titles", lambda titles, *more: asked.extend(titles) or real(titles, *more))
    monkeypatch.setattr(sizes, "TASK_TITLES", 2)
    shop.write("ads/1.jsonl", titled("Programmer", "Programmer", "Staff nurse", "Poet"))
    shop.write("ads/2.jsonl", titled("Programmer", first=10))
    shop.ingest("ads", CODING)
    shop.write("ads/3.jsonl", titled("Programmer", "Poet", "Army Officer", first=20))
    shop.ingest("ads", CODING)
    assert sorted(asked) == shop.column("SELECT title FROM title_codes ORDER BY 1") == ["Army Officer", "Poet", "Programmer", "Staff nurse"]  # fmt: skip
    by_code = "SELECT occupation, count(*) FROM ads GROUP BY 1"
    assert dict(shop.rows(by_code)) == {"2512": 4, "2221": 1, "0110": 1, None: 2}
    shop.write("jobs.csv", JOBS + "2641,Author,Poet\n")
    shop.ingest("ads", CODING)
    assert dict(shop.rows(by_code))["2641"] == 2
    shop.ingest("ads")
    assert dict(shop.rows(by_code)) == {None: 8}
    assert shop.frame("SELECT * FROM title_codes").empty
    assert set(shop.column("SELECT input FROM input_files")) == {"ads"}


def test_ranks_are_told_apart_if_the_list_does_so(shop):
    shop.write("jobs.csv", "code,title\nA,Analyst\nB,Senior Analyst\nC,Cook\n")
    shop.write("ads.jsonl", titled("analyst", "SENIOR ANALYST", "Analyst, Leeds", "Senior Cook"))
    shop.ingest("ads.jsonl", CODING)
    assert shop.column("SELECT occupation FROM ads ORDER BY ad_id") == ["A", "B", None, "C"]


@pytest.mark.parametrize(("settings", "expected"), [
    ('path = "esco.zip", layout = "esco"', [("2512.4", "software developer"), ("2512.5", "web developer")]),
    ('path = "esco.zip", layout = "isco"', [("2512", "Software developers")] * 2),
    ('path = "onet", layout = "onet"', [("15-1252.00", "Software Developers"), ("15-1252.01", "Coders")]),
    ('path = "onet", layout = "onet", depth = 6', [("15-1252", "Software Developers")] * 2),
])  # fmt: skip
def test_esco_isco_and_onet(shop, settings, expected):
    occupations = "code,iscoGroup,preferredLabel,altLabels\n2512.4,2512,software developer,\"programmer\nsoftware engineer\"\n2512.5,2512,web developer,Java coder\n0110.1,0110,air force officer,\n"  # fmt: skip
    shop.write(
        "esco.zip", zipped(occupations_en=occupations, ISCOGroups_en="code,preferredLabel\n2512,Software developers\n")
    )
    shop.write("onet/Occupation Data.txt", "O*NET-SOC Code\tTitle\tDescription\n15-1252.01\tCoders\tCode.\n15-1252.00\tSoftware Developers\tDevelop.\n")  # fmt: skip
    shop.write(
        "onet/Alternate Titles.txt", "O*NET-SOC Code\tAlternate Title\n15-1252.00\tSystems Author (Programmer)\n"
    )
    shop.write("ads.jsonl", titled("Programmer", "Java coder"))
    shop.ingest("ads.jsonl", f"coding = {{ {settings} }}")
    assert shop.rows("SELECT occupation, occupation_title FROM ads ORDER BY ad_id") == expected


def test_two_classifications_are_not_mixed(shop):
    shop.write(
        "ads.jsonl",
        [ad | {"occupation": "15-1252" if ad["ad_id"] != "0" else None} for ad in titled(*["Programmer"] * 30)],
    )
    with pytest.raises(SkillshiftError, match=r"own occupation codes \(15-1252\) are mostly not"):
        shop.ingest("ads.jsonl", CODING)
    shop.ingest("ads.jsonl", CODING + "columns = { occupation = [] }")
    assert set(shop.column("SELECT occupation FROM ads")) == {"2512"}


def test_coded_ads_reach_crosswalks_and_the_skills_space(shop):
    shop.write("ads.jsonl", [raw(at, "Python, ML", title=["Programmer", "Staff nurse"][at % 2]) for at in range(10)])
    shop.write("groups.csv", "from,to\n2512,ICT\n2221,Care\n")
    shop.run(f'[ads]\npath = "ads.jsonl"\ncrosswalk = "groups.csv"\n{EXTRACT}{CODING}', ["ingest", "space"])
    assert shop.rows("SELECT code, title, ads FROM group_summary ORDER BY 1") == [("2221", "Registered nurse", 5), ("2512", "Software developer", 5)]  # fmt: skip
    assert sorted(shop.column("SELECT occupation FROM ad_occupations")) == ["Care", "ICT"]
    assert {"ads.extract", "ads.coding"} < set(shop.column("SELECT input FROM input_files"))


def test_spark_tasks_extract_and_code(spark, tmp_path, monkeypatch):
    for name in ("SMALL_FILES", "SMALL_ROWS"):
        monkeypatch.setattr(sizes, name, 0)
    monkeypatch.setattr(sizes, "TASK_TITLES", 1)
    shop = Workshop(tmp_path)
    for name, content in {"terms.csv": TERMS, "jobs.csv": JOBS}.items():
        shop.write(name, content)
    shop.write("ads.jsonl", [raw(1, "ML", title="Programmer"), raw(2, "cpp", title="Lorry driver")])
    shop.ingest("ads.jsonl", EXTRACT + CODING)
    assert shop.skills_by_ad() == {"1": ["Machine Learning"], "2": ["C++"]}
    assert shop.column("SELECT occupation FROM ads ORDER BY ad_id") == ["2512", "8332"]


def test_the_semantic_matcher_and_coder(shop, monkeypatch):
    pytest.importorskip("transformers")
    monkeypatch.setenv("SKILLSHIFT_CACHE", str(shop.folder / "cache"))
    monkeypatch.setattr(sizes, "TASK_TEXT", 60)
    shop.write("terms.csv", "skill\nmanage budgets\nrepair vehicles\nPython\nR\nChef\npromote equal opportunity\n")
    texts = [
        "You will be managing the annual budget. We use Python.",
        "<li>Fixing cars and repairing vans</li>",
        "R&D on vitamin C with our head chef. Lunch is free.",
        "We are an equal opportunity employer.",
        None,
    ]
    titles = ["Nursing sister", "Trucker", "Poet", None, None]
    shop.write(
        "ads.jsonl", [raw(at, text, title=titles[at], skills=["Tact"] * (at == 1)) for at, text in enumerate(texts)]
    )
    shop.ingest("ads.jsonl", 'extract = { path = "terms.csv", matcher = "semantic" }\ncoding = { path = "jobs.csv", coder = "semantic" }')  # fmt: skip
    assert shop.skills_by_ad() == {
        "0": ["Python", "manage budgets"],
        "1": ["Tact", "repair vehicles"],
        "2": [],
        "3": [],
        "4": [],
    }
    assert shop.column("SELECT occupation FROM ads ORDER BY ad_id")[1:3] == ["8332", None]


def test_a_word_that_ends_many_titles_is_not_coded(shop):
    kinds = ["Contract", "Job", "Sales", "Farm", "Hotel", "Bank", "Mine", "Port", "Shop", "Fleet", "Zoo"]
    shop.write("jobs.csv", "code,title\n" + "".join(f"{kind},{kind} managers\n" for kind in kinds))
    shop.write("ads.jsonl", titled("Senior Manager", "Contract Manager", "Zoo Manager (Contract)"))
    shop.ingest("ads.jsonl", CODING)
    assert shop.column("SELECT occupation FROM ads ORDER BY ad_id") == [None, "Contract", "Zoo"]


def test_hacker_news(shop, real_data):
    skillshift.run(ROOT / "conf/hacker-news.toml", "ingest", lake=shop.lake)
    posts = pd.read_json(real_data / "ads/hacker_news/posts.jsonl.gz", lines=True)["html"]
    query = "SELECT skill, count(*) FROM ads JOIN skills ON list_contains(skill_ids, skill_id) GROUP BY 1"
    found = dict(shop.rows(query))
    for name in ("Haskell", "TensorFlow", "Deep Learning"):
        assert found[name] == pytest.approx(posts.str.contains(name, case=False).sum(), rel=0.1)
