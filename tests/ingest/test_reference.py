"""Occupations, profiles, moves and education, and their crosswalks."""

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from skillshift import SkillshiftError
from skillshift.ingest.reference.crosswalks import Step, carry_moves, follow_chain
from workshop import ad

FLOWS = "SELECT source, target, sum(count), sum(weight) FROM moves GROUP BY ALL ORDER BY ALL"


def ingest(shop, toml="", **files):
    """Each file is the section of its name, unless the TOML has that section or the file is a crosswalk."""
    for name, text in files.items():
        shop.write(f"{name}.csv", text)
        if f"{name}.csv" not in toml:
            toml += f'\n[{name}]\npath = "{name}.csv"'
    return shop.run(toml, "ingest")


@pytest.mark.parametrize("text", [
    "source,target\n01,01\n01,02\n01,02\n02,01\n",
    "Source;Target;Count\n01;01;1\n01;02;2\n02;01;1\n02;02;0\n",
    "Moves in 2024\n\n,01,02,Total\n01,1,2,3\n02,1,,1\nTotal,2,2,4\n",
    "from \\ to,01,02\n01,1,2\n02,1,0\n",
])  # fmt: skip
def test_moves_as_people_counts_or_a_matrix(shop, text):
    ingest(shop, moves=text)
    assert shop.rows(FLOWS) == [("01", "01", 1, 1), ("01", "02", 2, 2), ("02", "01", 1, 1)]


@pytest.mark.parametrize("column", ["count", "weight"])
def test_weighted_counts_are_not_taken_for_respondents(shop, column):
    ingest(shop, moves=f"source,target,{column}\na,b,1500.5\nb,a,20\n")
    assert shop.rows(FLOWS) == [("a", "b", 1, 1500.5), ("b", "a", 1, 20)]


def test_a_move_without_its_weight_is_rejected_and_own_columns_are_kept(shop):
    text = "person,year,source,target,weight,new_credential,Age Group\n1,2020,a,b,2.5,Yes,young\n2,2020,a,b,,no,old\n3,2021.0,Nov-21,b,1,0,old\n"
    ingest(shop, '[moves]\npath = "moves.csv"\nmax_rejected = 1', moves=text)
    assert shop.rows("SELECT person, year, weight, new_credential, age_group FROM moves") == [
        ("1", 2020, 2.5, True, "young")
    ]
    assert [reason[:17] for reason in shop.column("SELECT reason FROM rejected_rows ORDER BY row")] == [
        "weight is missing",
        "source 'Nov-21' i",
    ]


def test_a_persons_repeated_row_counts_once(shop):
    ingest(shop, moves="person,year,source,target\n1,2020,a,b\n1,2020,a,b\n1,2021,a,b\n")
    assert shop.rows(FLOWS) == [("a", "b", 2, 2)]
    assert shop.rows("SELECT read, kept, duplicates FROM input_files") == [(3, 2, 1)]


def test_occupations_merge_and_one_without_a_wage_still_appears(shop):
    toml = '[[occupations]]\npath = "a.csv"\n[[occupations]]\npath = "b.csv"'
    ingest(
        shop,
        toml,
        a='occupation,title,salary,Essential\n0110,Officer,"55,000",yes\n2611.0,Lawyer,#,no\n',
        b="occupation,title,employment\n0110,Other,7\n",
    )
    assert shop.rows("SELECT occupation, title, salary, employment, essential FROM occupations ORDER BY 1") == [
        ("0110", "Officer", 55000, 7, "yes"),
        ("2611", "Lawyer", None, None, "no"),
    ]


def test_occupations_that_disagree_are_an_error(shop):
    with pytest.raises(SkillshiftError, match=r"occupation 1 more than one salary \(occupations.csv, row 2\)"):
        ingest(shop, occupations="occupation,salary\n1,10\n1,20\n")


def test_a_column_for_each_year(shop):
    ingest(shop, '[occupations]\npath = "o.csv"\nwide = "employment"', o="occupation,2020,2021\n1,10,20\n")
    assert shop.rows("SELECT year, employment FROM occupations ORDER BY 1") == [(2020, 10), (2021, 20)]


@pytest.mark.parametrize(
    "text",
    ["code,Title,Maths,Care\n1,One,2,-1\n2,Two,,4\n", "occupation,measure,value\n1,Maths,2\n1,Care,-1\n2,Care,4\n"],
)
def test_profiles_wide_or_long(shop, text):
    ingest(shop, profiles=text)
    assert shop.rows("FROM profiles ORDER BY ALL") == [("1", "Care", -1), ("1", "Maths", 2), ("2", "Care", 4)]


@pytest.mark.parametrize(
    "text", ["NOC,Law,Art\n1,5,0\n2,1,3\n", "occupation,field,workers\n1,Law,5\n2,Law,1\n2,Art,3\n"]
)
def test_education_wide_or_long(shop, text):
    ingest(shop, education=text)
    assert shop.rows("SELECT occupation, field, workers FROM education ORDER BY ALL") == [
        ("1", "Law", 5),
        ("2", "Art", 3),
        ("2", "Law", 1),
    ]


def test_a_chain_of_weighted_crosswalks_by_hand(shop):
    chain = 'crosswalk = ["first.csv", { path = "second.csv", reverse = true }]'
    ingest(
        shop,
        "\n".join(f'[{name}]\npath = "{name}.csv"\n{chain}' for name in ("occupations", "profiles", "moves")),
        first="from,to,weight\na,m,3\na,n,1\nb,n,1\n",
        second="from,to\nx,m\ny,n\n",
        occupations="occupation,employment,salary\na,400,10\nb,300,30\n",
        profiles="occupation,maths\na,2\nb,6\n",
        moves="source,target,count\na,a,8\nb,a,4\n",
    )
    assert shop.rows("SELECT occupation, employment, round(salary, 6) FROM occupations ORDER BY 1") == [
        ("x", 300, 10),
        ("y", 400, 25),
    ]
    assert shop.column("SELECT value FROM profiles ORDER BY occupation") == [2, 4]
    assert shop.rows(FLOWS) == [("x", "x", 6, 6), ("y", "x", 3, 3), ("y", "y", 3, 3)]


def test_ends_in_different_vintages(shop):
    toml = '[moves]\npath = "moves.csv"\nsource_crosswalk = "walk.csv"'
    ingest(shop, toml, walk="from,to\nold,x\nold,y\n", moves="source,target,count\nold,x,4\nold,z,2\n")
    assert shop.rows(FLOWS) == [("x", "x", 4, 4), ("x", "z", 1, 1), ("y", "z", 1, 1)]


LINKS = st.lists(st.tuples(st.sampled_from("abcd"), st.sampled_from("abcd"), st.integers(1, 5)), min_size=1, max_size=8)


@given(LINKS, LINKS, LINKS)
def test_crosswalks_keep_totals_and_stayers(first, second, flows):
    chain = [Step("step", pd.DataFrame(links, columns=["from", "to", "weight"])) for links in (first, second)]
    reached = follow_chain("abcd", chain, "moves")
    moves = pd.DataFrame(flows, columns=["source", "target", "count"]).assign(weight=2.0).reset_index(names="record")
    carried = carry_moves(moves, reached, reached, same_codes=True)
    matched = moves[moves["source"].isin(reached["code"]) & moves["target"].isin(reached["code"])]
    assert carried.groupby("record")["count"].sum().to_dict() == approx(matched["count"].to_dict())
    stayers = carried[carried["record"].isin(matched.index[matched["source"] == matched["target"]])]
    assert (stayers["source"] == stayers["target"]).all()


def test_unmatched_codes_are_reported_and_past_a_tenth_refused(shop):
    ingest(shop, occupations="occupation\na\nb\n", moves="source,target,count\na,b,95\na,q,5\n")
    assert shop.rows("SELECT unmatched_share, largest_unmatched FROM code_matches") == [(0.05, "q")]
    with pytest.raises(SkillshiftError, match=r"20.0% of \[moves\].*not in \[occupations\]; the largest are r, q"):
        ingest(shop, occupations="occupation\na\nb\n", moves="source,target,count\na,b,80\na,q,5\nr,a,15\n")
    with pytest.raises(SkillshiftError, match=r"not in its crosswalk; the largest are b"):
        ingest(
            shop,
            '[moves]\npath = "moves.csv"\ncrosswalk = "walk.csv"',
            walk="from,to\na,x\n",
            moves="source,target\na,b\n",
        )


def test_zeros_lost_between_inputs_are_named(shop):
    with pytest.raises(SkillshiftError, match=r"\[moves\] has the occupation '110' where \[occupations\] has '0110'"):
        ingest(shop, occupations="occupation\n0110\n2000\n", moves="source,target\n110,2000\n")


def test_only_what_changed_is_redone(shop):
    shop.write("ads.jsonl", [ad(n, "ab", occupation="1") for n in range(5)])
    shop.write("o.csv", "occupation,salary\n1,10\n")
    shop.run('[ads]\npath = "ads.jsonl"\n[occupations]\npath = "o.csv"')
    assert shop.run().empty
    shop.write("o.csv", "occupation,salary\n1,200\n")
    assert list(shop.run()["stage"]) == ["ingest", "maps"]
    shop.run('[ads]\npath = "ads.jsonl"')
    assert shop.rows("SELECT (SELECT count(*) FROM occupations), (SELECT count(*) FROM ads)") == [(0, 5)]


def test_totals_and_remarks_are_not_data(shop):
    ingest(
        shop,
        occupations="occupation,year,employment\n1,2024.0,5\n2,2024.0,6\nTotal,,11\n",
        profiles="occupation,Maths,Remarks\n1,2,checked\n2,3,\nTOTAL,5,\n",
        education="occupation,field,workers\n1,Law,5\n2,law,1\n2,Total,1\n",
    )
    assert shop.rows("SELECT occupation, year FROM occupations") == [("1", 2024), ("2", 2024)]
    assert shop.rows("FROM profiles") == [("1", "Maths", 2), ("2", "Maths", 3)]
    assert shop.rows("SELECT occupation, field, workers FROM education") == [("1", "Law", 5), ("2", "Law", 1)]


def test_a_count_with_a_point_is_not_guessed(shop):
    with pytest.raises(SkillshiftError, match=r"'1.200' can be read in two ways"):
        ingest(shop, moves="source;target;count\na;b;1.200\nb;a;950\n")
    with pytest.raises(SkillshiftError, match=r"'5,125' can be read in two ways"):
        ingest(shop, profiles="occupation;Maths\na;5,125\nb;2\n")


def test_a_long_table_with_other_headings_is_not_taken_for_a_matrix(shop):
    with pytest.raises(SkillshiftError, match="has no column 'source'"):
        ingest(shop, moves="occ2019,occ2020\n10,20\n20,10\n")


def test_a_crosswalk_with_a_weight_missing_is_refused(shop):
    shop.write("occupations.csv", "occupation,employment\na,100\n")
    shop.write("walk.csv", "from,to,weight\n" + "".join(f"a,{n},1\n" for n in range(20)) + "a,m,n/a\n")
    with pytest.raises(SkillshiftError, match=r"no usable weight at .*row 22"):
        shop.run('[occupations]\npath = "occupations.csv"\ncrosswalk = "walk.csv"')
