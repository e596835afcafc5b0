"""Public files as published. Expected values are read off the files."""

import functools
import hashlib
import http.server
import threading

import pytest
from pytest import approx

import skillshift
from workshop import ROOT

ONET, OEWS, WALKS = "reference/onet_30_0", "reference/oews_national/national_M", "reference/crosswalks/"
NURSES = "29-1141"


def section(name, layout, path):
    return f'[{name}]\nlayout = "{layout}"\npath = "{path}"\n'


@pytest.mark.parametrize(("layout", "path", "rows", "code", "columns", "expected"), [
    ("onet", ONET, 1016, "29-1141.00", "title", ("Registered Nurses",)),
    ("onet_education", ONET, 878, "29-1141.00", "round(education_years)", (15,)),
    ("oews", OEWS + "2013_dl.xls", 820, NURSES, "employment, salary", (2661890, 68910)),
    ("oews", OEWS + "2019_dl.xlsx", 789, NURSES, "employment, salary", (2982280, 77460)),
    ("oews", OEWS + "ay2021_dl.csv", 831, NURSES, "employment, salary", (3047530, 82750)),
    ("oews", OEWS + "2024_dl.xlsx", 831, NURSES, "employment, salary, region", (3282010, 98430, None)),
    ("bls_projections", "reference/bls_projections/occupation.xlsx", 832, "11-1011", "employment, projected_change, education_years, experience_years", (309400, 0.043, 16, 7)),
    ("bls_projections", "reference/bls_projections/Employment Projections.csv", 790, "13-2011", "title, employment, salary, experience_years", ("Accountants and auditors", 1392200, 73560, 0)),
    ("census_2010", WALKS + "2010-occ*", 540, "0010", "title, classification_code", ("Chief executives", "11-1011")),
    ("census_2018", WALKS + "2018-occ*", 570, "0010", "title, classification_code", ("Chief executives", "11-1011")),
    ("esco", "reference/esco_1_1_1", 3007, "2654.1.7", "title", ("technical director",)),
    ("noc", "mobility/canada_noc_margins/noc*", 516, "00010", "title", ("Legislators",)),
])  # fmt: skip
def test_occupations(shop, real_data, layout, path, rows, code, columns, expected):
    shop.run(section("occupations", layout, real_data / path), "ingest")
    assert shop.column("SELECT count(*) FROM occupations") == [rows]
    assert shop.rows(f"SELECT {columns} FROM occupations WHERE occupation = '{code}'") == [approx(expected)]


def test_onet_ratings(shop, real_data):
    shop.run(section("profiles", "onet", real_data / ONET), "ingest")
    assert shop.rows("SELECT count(DISTINCT occupation), count(DISTINCT measure) FROM profiles") == [
        (894, 52 + 35 + 33)
    ]
    rating = "SELECT value FROM profiles WHERE occupation = '11-1011.00' AND measure = 'Skills: Reading Comprehension'"
    assert shop.column(rating) == [approx((3.12 / 4 * 10 * 4.62 / 7 * 10) ** 0.5)]


def test_esco_profiles(shop, real_data):
    shop.run(section("profiles", "esco", real_data / "reference/esco_1_1_1"), "ingest")
    assert shop.column("SELECT count(DISTINCT occupation) FROM profiles")[0] > 3000
    top = shop.column("SELECT measure FROM profiles WHERE occupation = '2512.4' ORDER BY value DESC LIMIT 2")
    assert "software and applications development and analysis" in top


@pytest.mark.parametrize(("layout", "path", "code", "expected"), [
    ("onet_to_soc", WALKS + "2019_to*", "11-1011.03", ["11-1011"]),
    ("onet_2010_to_2019", WALKS + "onetsoc*", "11-1011.00", ["11-1011.00"]),
    ("soc_2010_to_2018", WALKS + "soc_2010*", "11-3011", ["11-3012", "11-3013"]),
    ("isco_to_soc", WALKS + "ISCO*", "2611", ["23-1011"]),
    ("soc_to_cps", WALKS + "9_4*", "11-1011", ["0010"]),
    ("soc_to_census_2010", WALKS + "2010-occ*", "11-2022", ["0050"]),
    ("soc_to_census_2010", WALKS + "2010-occ*", "25-1052", ["2200"]),
    ("soc_to_census_2018", WALKS + "2018-occ*", "11-2022", ["0052"]),
    ("census_2010_to_2018", WALKS + "2018-occ*", "0050", ["0051", "0052"]),
    ("esco_to_isco", "reference/esco_1_1_1", "2654.1.7", ["2654"]),
])  # fmt: skip
def test_crosswalks(shop, real_data, layout, path, code, expected):
    shop.write("o.csv", f"occupation,employment\n{code},10\n")
    shop.run('[occupations]\npath = "o.csv"\n' + section("occupations.crosswalk", layout, real_data / path), "ingest")
    assert shop.rows("SELECT occupation, employment FROM occupations ORDER BY 1") == [
        (each, 10 / len(expected)) for each in expected
    ]


def test_the_us_project_from_a_folder_of_copies(shop, real_data):
    skillshift.run(ROOT / "conf/us.toml", "ingest", lake=shop.lake, downloads=real_data)
    assert shop.rows("SELECT sum(count), sum(count) FILTER (source <> target) FROM moves") == [(635_269, 27_695)]
    assert shop.column("SELECT max(unmatched_share) FROM code_matches")[0] < 0.03
    [(title, salary, education)] = shop.rows(
        "SELECT title, salary, education_years FROM occupations WHERE occupation = '3255'"
    )
    assert (title, salary, education) == ("Registered nurses", approx(98430), approx(16))


def test_a_download_is_made_once_or_not_at_all(shop, monkeypatch):
    monkeypatch.setenv("SKILLSHIFT_CACHE", str(shop.folder / "cache"))
    checksum = hashlib.sha256(shop.write("site/o.csv", "occupation\n1\n").read_bytes()).hexdigest()
    shop.write("copies/stale/o.csv", "occupation\n2\n")
    requests = []

    class Handler(http.server.SimpleHTTPRequestHandler):
        def log_request(self, *_):
            requests.append(self.path)

    with http.server.ThreadingHTTPServer(
        ("127.0.0.1", 0), functools.partial(Handler, directory=shop.folder / "site")
    ) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        toml = f'[occupations]\npath = "http://127.0.0.1:{server.server_port}/o.csv"\nsha256 = "{checksum}"'
        shop.run(toml, downloads=shop.folder / "site")
        assert requests == []
        shop.run(downloads=shop.folder / "copies")
        shop.run(force=True)
        server.shutdown()
    assert requests == ["/o.csv"]
    assert shop.column("SELECT occupation FROM occupations") == ["1"]
