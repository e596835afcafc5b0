import re

import pandas as pd
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from skillshift.ingest.extraction import dictionary
from skillshift.ingest.extraction.dictionary import build_dictionary
from skillshift.ingest.extraction.matcher import skills_in

TERMS = [
    *["C", "C++", "C#", "R", "Go", "Python", "Java", "SQL", "Excel", "Word", "Chef", "Puppet", "REST", "IT", "AI", "AWS"],
    *[".NET", "Node.js", "React", "React Native", "Swift", "Spring", "CI/CD", "Security+", "API", "religion", "Facebook"],
    *["Machine Learning", "Big Data", "Data Mining", "Neural Networks", "Planning, budgeting", "Qualitätsprüfung", "机器学习"],
]  # fmt: skip


def matcher_of(terms, **options):
    return build_dictionary(pd.DataFrame({"skill": terms, "spelling": terms, "rank": 0}), **options)


def found(text, matcher):
    return sorted(skills_in(pa.array([text], pa.string()), matcher).to_pylist()[0])


@pytest.fixture(scope="module")
def matcher():
    return matcher_of(TERMS)


@pytest.mark.parametrize(("text", "skills"), [
    ("R, C++, C#", "R|C++|C#"),
    ("C/C++ and C#.NET", "C|C++|C#|.NET"),
    ("C++11, Python3 or Java 8", "C++|Python|Java"),
    ("python, r, sql", "Python|R|SQL"),
    ("Python+Java (SQL).", "Python|Java|SQL"),
    ("Our services are written in Go.", "Go"),
    ("Go is our main language", "Go"),
    ("Senior Go Developer", "Go"),
    ("a Go-based service", "Go"),
    ("We model churn in R for clients", "R"),
    ("Experience with R. Smart people.", "R"),
    ("Fortran, C and Ada", "C"),
    ("<ul><li>R</li><li>Go</li></ul>", "R|Go"),
    ("- R\n- Go\n- Swift", "R|Go|Swift"),
    ("Proficient in excel and word", "Excel|Word"),
    ("Excel skills are a must", "Excel"),
    ("Chef or Puppet", "Chef|Puppet"),
    ("IT support for REST APIs", "IT|REST|API"),
    ("we run on aws", "AWS"),
    ("NodeJS", "Node.js"),
    ("React Native", "React Native"),
    ("CI / CD", "CI/CD"),
    ("Security+ certified", "Security+"),
    ("machine-learning", "Machine Learning"),
    ("MACHINE\r\nLEARNING", "Machine Learning"),
    ("<b>Machine</b>&nbsp;<i>Learn</i>ing", "Machine Learning"),
    ("&lt;li&gt;Python&lt;/li&gt;&lt;li&gt;C&amp;#43;&amp;#43;&lt;/li&gt;", "Python|C++"),
    ("<p>Java</p><p>SQL<br/>Python", "Java|SQL|Python"),
    ("if salary < 5 then Python, if > 5 Java", "Python|Java"),
    ("big data mining", "Big Data|Data Mining"),
    ("a neural network", "Neural Networks"),
    ("planning, budgeting", "Planning, budgeting"),
    ("Java\u2122, \uff30\uff59\uff54\uff48\uff4f\uff4e and Qualita\u0308ts\u00adprüfung", "Java|Python|Qualitätsprüfung"),
    ("熟悉Python和机器学习算法", "Python|机器学习"),
    ("You know Python. We do not discriminate by religion. SQL helps.", "Python|SQL"),
    ("Equal opportunity employer\nSkills: Python", "Python"),
])  # fmt: skip
def test_skills_that_are_named(matcher, text, skills):
    assert found(text, matcher) == sorted(skills.split("|"))


@pytest.mark.parametrize("text", [
    "R&D, vitamin C",
    "R & D", "R and D", "Series C, led by John R. Smith", "C-level and C-suite", "Washington D.C.", "A, B or C", "A/C repair",
    "Acme(R) (C) 2024", "Class C licence", "heated to 30 C", "Objective-C", "C. Other duties",
    "Go to our site", "ready to go, on the go", "a Go-getter with a Go To Market plan", "made by Acme Go",
    "You excel in teams and react to the rest of it.", "Excel in a fast job", "It is swift work. Spread the word.",
    "Head Chef", "We need a Chef for Spring 2025", "JavaScript, NoSQL, Pythonic", "security + safety", "see example.net or x.ai",
    "https://acme.com/java?q=sql jobs@python.org python.org <a href='/python' class=java>here</a>",
    "<script>var x = 'Python'</script><style>.java {}</style><!-- SQL -->",
    "<!DOCTYPE java>", pytest.param("&#" + "1" * 5000, id="long entity"),
    "<li>machine</li><li>learning</li>", "a machine. Learning is key",
    "Acme is an equal opportunity employer. All qualified applicants are considered without regard to race, religion or sex.",
    "Follow us on Facebook, Java and more!", "", None,
])  # fmt: skip
def test_words_that_are_no_skills(matcher, text):
    assert found(text, matcher) == []


def test_a_letter_beside_a_skill_can_still_be_a_label(matcher):
    assert found("Series C, Python, R&D", matcher) == ["Python"]
    assert found("Know Python, and go the extra mile", matcher) == ["Python"]


def test_a_language_is_not_found_in_the_name_of_another():
    assert found("C++, C#, Objective-C", matcher_of(["C"])) == []


def test_boilerplate_takes_only_so_much_of_a_text_without_punctuation(matcher):
    assert found(f"python {'x ' * 12} equal opportunity employer religion {'x ' * 80} java", matcher) == [
        "Java",
        "Python",
    ]


def test_the_project_s_own_exceptions():
    terms, text = (
        ["Spark", "Atlas", "Python"],
        "Backed by Spark Capital, Python fans. We ship to Atlas. About us, Python folk.",
    )
    assert found(text, matcher_of(terms)) == ["Atlas", "Python"]
    own = matcher_of(terms, ambiguous=["atlas"], ignore=["Python fans"], boilerplate=["About us"])
    assert found(text, own) == []
    assert found("Atlas and Spark", own) == ["Atlas", "Spark"]


WORDS = st.sampled_from(["foo", "bar", "quux", "zork"])
PHRASES = st.lists(WORDS, min_size=1, max_size=3).map(" ".join)


@given(
    st.lists(PHRASES, min_size=1, max_size=6, unique=True),
    st.lists(st.lists(WORDS, max_size=9).map(" ".join), max_size=5),
)
def test_agrees_with_regular_expressions(terms, texts):
    def expected(text):
        spans = {
            (at.start(), at.start() + len(term), term) for term in terms for at in re.finditer(rf"\b(?={term}\b)", text)
        }
        return sorted({t for a, b, t in spans if not any(c <= a and b <= d and u != t for c, d, u in spans)})

    lists = skills_in(pa.array(texts, pa.string()), matcher_of(terms)).to_pylist()
    assert list(map(sorted, lists)) == list(map(expected, texts))


@given(
    st.lists(
        st.lists(st.sampled_from([*TERMS, *" \n,.-&()<>"]) | st.text(max_size=3), max_size=8).map("".join), max_size=6
    )
)
def test_an_ad_s_skills_do_not_depend_on_its_neighbours(matcher, texts):
    together = skills_in(pa.array(texts, pa.string()), matcher).to_pylist()
    assert list(map(sorted, together)) == [found(text, matcher) for text in texts]


def test_long_input_is_matched_in_chunks(matcher, monkeypatch):
    monkeypatch.setattr(dictionary, "_CHARACTERS", 10)
    assert (
        skills_in(pa.array(["Python", "", "x" * 50, "Java"] * 3), matcher).to_pylist()
        == [["Python"], [], [], ["Java"]] * 3
    )
