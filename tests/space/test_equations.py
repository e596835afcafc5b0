import statistics
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from unittest import mock

import numpy as np
import pytest
import scipy.sparse as sp
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from benchmarks.agreement import largest_differences
from equations import skills_space
from skillshift.space import postings, stage, year
from skillshift.space.pairs import block_edges, count_pairs
from workshop import ROOT, Workshop, ad, without_spark

PAIRS = """
    SELECT a.skill, b.skill, similarity FROM skill_pairs
    JOIN skills a ON a.skill_id = skill_a JOIN skills b ON b.skill_id = skill_b WHERE year = {}
"""
IMPORTANCE = "SELECT code, skill, importance FROM group_skills JOIN skills USING (skill_id) WHERE year = {}"
SIMILARITY = "SELECT source, target, similarity FROM group_similarity WHERE year = {}"


def cells(shop, query):
    return {row[:-1]: row[-1] for row in shop.rows(query)}


def nonzero(values):
    return approx({key: float(value) for key, value in values.items() if value}, rel=1e-12)


def test_the_worked_example_of_the_docs(shop):
    shop.write("ads.jsonl", [
        ad(1, ["Python", "SQL"], occupation="analyst"),
        ad(2, ["Python", "SQL", "Teamwork"], occupation="analyst"),
        ad(3, ["Nursing", "Teamwork"], occupation="nurse"),
        ad(4, ["Nursing", "Teamwork", "Juggling"], occupation="nurse"),
        ad(5, ["SQL", "Teamwork"], occupation="analyst"),
    ])  # fmt: skip
    shop.run('[ads]\npath = "ads.jsonl"\n[space]\nmin_skill_ads = 2\nad_rca = true')
    demand = "SELECT skill, ads, effective_ads FROM skill_demand JOIN skills USING (skill_id) ORDER BY 1"
    assert shop.rows(demand) == [("Nursing", 2, 2), ("Python", 2, 2), ("SQL", 3, 3), ("Teamwork", 4, 3)]
    assert cells(shop, "SELECT skill, rca FROM ad_rca JOIN skills USING (skill_id) WHERE ad_id = '2'") == approx(
        {("Python",): 11 / 6, ("SQL",): 11 / 9, ("Teamwork",): 11 / 12}
    )
    assert cells(shop, PAIRS.format(2024)) == approx(
        {("Python", "SQL"): 2 / 3, ("Nursing", "Teamwork"): 2 / 3, ("SQL", "Teamwork"): 1 / 3}
    )
    assert cells(shop, IMPORTANCE.format(2024)) == approx({
        ("analyst", "Python"): 55 / 36, ("analyst", "SQL"): 44 / 27, ("analyst", "Teamwork"): 55 / 72,
        ("nurse", "Nursing"): 11 / 4, ("nurse", "Teamwork"): 11 / 8,
    })  # fmt: skip
    similarity = cells(shop, SIMILARITY.format(2024))
    assert similarity["analyst", "nurse"] == similarity["nurse", "analyst"] == approx(137 / 693)
    assert similarity["nurse", "nurse"] == approx(23 / 27)


ADS = st.lists(
    st.tuples(
        st.sampled_from([2023, 2024]),
        st.sampled_from(["01", "02", "3", "4", None]),
        st.lists(st.sampled_from("abcdefgh"), max_size=6),
        st.sampled_from(["north", "south", None]),
        st.sampled_from([None, 10.0, 25.0, 30.5, 70.0]),
        st.integers(0, 3),
    ),
    min_size=8,
    max_size=50,
)


@settings(max_examples=20)
@given(ADS, st.integers(1, 5), st.sampled_from([1, 7, 10**6]), st.booleans())
def test_tables_equal_the_equations_however_the_work_is_split(ads, min_ads, block_pairs, in_pieces):
    with (
        tempfile.TemporaryDirectory() as folder,
        without_spark(),
        mock.patch.object(year, "BLOCK_PAIRS", block_pairs),
        mock.patch.object(stage, "CHUNK_BYTES", 1 if in_pieces else 10**9),
        mock.patch.object(postings, "SHARE_ADS", 4 if in_pieces else 10**9),
        mock.patch("skillshift.ingest.ads.sizes.TASK_BYTES", 1 if in_pieces else 10**9),
    ):
        shop, files = Workshop(folder), defaultdict(list)
        for number, (when, code, skills, region, salary, file) in enumerate(ads):
            files[file].append(ad(number, skills, f"{when}-05-05", occupation=code, region=region, salary=salary))
        for file, records in files.items():
            shop.write(f"ads/{file}.jsonl", records)
        shop.run(
            f'[ads]\npath = "ads"\n[space]\nmin_skill_ads = {min_ads}\nneighbours = 3\ndimensions = ["occupation"]',
            ["ingest", "space"],
        )

        for when in {each[0] for each in ads}:
            own = [each for each in ads if each[0] == when]
            expected = skills_space([(code, set(skills)) for _, code, skills, *_ in own], min_ads)
            demand = (
                f"SELECT skill, ads, effective_ads FROM skill_demand JOIN skills USING (skill_id) WHERE year = {when}"
            )
            assert {skill: tuple(rest) for skill, *rest in shop.rows(demand)} == expected["demand"]
            assert cells(shop, PAIRS.format(when)) == nonzero(
                {k: v for k, v in expected["theta"].items() if k[0] < k[1]}
            )
            assert cells(shop, IMPORTANCE.format(when)) == nonzero(expected["importance"])
            assert cells(shop, SIMILARITY.format(when)) == approx(
                {k: float(v) for k, v in expected["similarity"].items()}, rel=1e-12
            )
            check_neighbours(shop, when, expected)
            check_ranks(shop, when, expected["similarity"])
            check_postings(shop, when, own)


def check_neighbours(shop, when, expected):
    theta, wanted = expected["theta"], {}
    for skill in expected["demand"]:
        others = [other for other in expected["demand"] if other != skill and theta[skill, other]]
        others.sort(key=lambda other: (-theta[skill, other], -expected["demand"][other][0], other))
        wanted |= {(skill, rank): other for rank, other in enumerate(others[:3], 1)}
    assert cells(shop, f"SELECT skill, rank, neighbour FROM skill_neighbours WHERE year = {when}") == wanted


def check_ranks(shop, when, similarity):
    wanted = {
        (a, b): None if a == b else 1 + sum(v > value for (s, t), v in similarity.items() if s == a != t)
        for (a, b), value in similarity.items()
    }
    assert cells(shop, f"SELECT source, target, rank FROM group_similarity WHERE year = {when}") == wanted


def check_postings(shop, when, ads):
    postings = Counter((code, region) for _, code, _, region, *_ in ads if code)
    assert cells(shop, f"SELECT code, region, ads FROM group_demand WHERE year = {when} AND month = 5") == postings

    def median(code, *regions):
        pay = [each[4] for each in ads if each[1] == code and each[4] and (not regions or each[3] in regions)]
        return statistics.median(pay) if pay else None

    national = {(code,): median(code) for code, _ in postings}
    assert cells(shop, f"SELECT code, median_salary FROM group_summary WHERE year = {when}") == national
    regional = {(code, region): median(code, region) for code, region in postings if region}
    assert cells(shop, f"SELECT code, region, median_salary FROM group_regions WHERE year = {when}") == regional


@pytest.mark.parametrize(("ads", "skills", "density"), [(300, 40, 0.3), (60, 3000, 0.002)])
def test_pair_counts_equal_a_matrix_product(ads, skills, density):
    used = np.random.default_rng(0).random((ads, skills)) < density
    blocks = count_pairs(sp.csr_array(used), block_edges(np.full(skills, 10), 150))
    assert np.array_equal(sp.vstack(list(blocks)).toarray(), np.triu(used.T.astype(float) @ used, 1))


def test_results_equal_the_single_machine_program(shop):
    peers = ROOT / "tests/benchmarks/peers"
    subprocess.run([sys.executable, peers / "make_ads.py", shop.folder / "ads", "20000"], check=True)
    subprocess.run([sys.executable, peers / "single_machine.py", shop.folder / "ads", shop.folder / "peer"], check=True)
    shop.run('[ads]\npath = "ads"\n[space]\ndimensions = ["occupation"]')
    differences = largest_differences(shop.lake, shop.folder / "peer")
    assert set(differences) == {"pairs", "importance", "similarity"}
    assert max(differences.values()) < 1e-9
