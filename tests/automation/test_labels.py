import pytest

from skillshift import SkillshiftError
from skillshift.automation.study import Study
from skillshift.lake.snapshot import Snapshot
from skillshift.options import Options
from skillshift.pipeline import run_project
from skillshift.project import load_project
from skillshift.settings.automation import Automation
from workshop import ROOT


def lessons_of(lake):
    return {each.scorer: each for each in Study(Snapshot(lake), Automation(), {}, afresh=True).lessons}


def taught(shop, toml, scorer="tasks: automation", **files):
    for name, content in files.items():
        shop.write(f"{name}.csv", content)
    shop.run(toml, "ingest")
    lesson = lessons_of(shop.lake)[scorer]
    return {
        item: lesson.examples.classes[at]
        for item, at in zip(lesson.examples.items, lesson.examples.labels, strict=True)
    }


def test_votes_long_or_wide(shop):
    votes = {"Sort mail": "SSSSC", "Teach": "SSSNN", "Plan": "CC   "}
    words = {"S": "Substitution", "C": "complementarity ", "N": "negligibility", " ": ""}
    wide = "task,a,b,c,d,e\n" + "".join(f"{text},{','.join(map(words.get, each))}\n" for text, each in votes.items())
    long = "text,rater,label\n" + "".join(f"{text.upper() if n else text},{n},{words[vote]}\n" for text, each in votes.items() for n, vote in enumerate(each.strip()))  # fmt: skip
    expected = {"Sort mail": "substitution", "Plan": "complementarity"}
    assert taught(shop, '[labels]\npath = "wide.csv"\nraters = ["a", "b", "c", "d", "e"]', wide=wide) == expected
    assert taught(shop, '[labels]\npath = "long.csv"', long=long + "Teach,0,substitution\n") == expected
    assert taught(shop, '[labels]\npath = "long.csv"\nagreement = 0.5') == expected | {"TEACH": "substitution"}


def test_ratings_are_averaged_and_cut(shop):
    ratings = "text,rating\na,1\na,3\nb,1.99\nc,3\nTotal,8.99\n"
    toml = '[labels]\npath = "ratings.csv"\ncuts = [2, 3]\n'
    assert taught(shop, toml, ratings=ratings) == {"a": "complementarity", "b": "negligibility", "c": "substitution"}
    assert taught(shop, toml + "falling = true") == {"a": "complementarity", "b": "substitution", "c": "negligibility"}


def test_occupations_vote_on_their_activities_after_the_rules(shop):
    tasks = "occupation,task,activity\n" + "".join(
        f"{code},{activity} for {code},{activity}\n"
        for activity, codes in {"Enter data": "AB", "Lift boxes": "CD", "Meet people": "AC", "Clean data": "AB", "Rare": "A"}.items()
        for code in codes
    )  # fmt: skip
    toml = '[tasks]\npath = "tasks.csv"\n' + "".join(
        f'[[labels]]\nof = "skills"\nscore = "offshoring"\n{own}\n'
        for own in ('path = "rules.csv"\nlayout = "rules"', 'path = "jobs.csv"')
    )
    files = {
        "tasks": tasks,
        "rules": "verb,topic,label\nclean,*,no\n",
        "jobs": "occupation,label\nA,1\nB,yes\nC,0\nD,FALSE\n",
    }
    labels = taught(shop, toml, "skills: offshoring", **files)
    assert labels == {"Clean data": "not offshorable", "Enter data": "offshorable", "Lift boxes": "not offshorable"}
    assert lessons_of(shop.lake)["skills: offshoring"].source == "derived from rules.csv; jobs.csv"


def test_tasks_through_a_crosswalk_keep_each_occupation_whole(shop):
    shop.write("tasks.csv", "occupation,task,weight\nA,x,3\nA,y,1\nB,Y,5\n")
    shop.write("walk.csv", "from,to\nA,1\nB,1\nB,2\n")
    shop.run('[tasks]\npath = "tasks.csv"\ncrosswalk = "walk.csv"', "ingest")
    assert shop.rows("SELECT occupation, task, weight FROM tasks ORDER BY ALL") == [("1", "x", 0.375), ("1", "y", 0.625), ("2", "y", 1)]  # fmt: skip


@pytest.mark.parametrize(("section", "content", "message"), [
    ("[labels]", "text,label\na,maybe\n", "'maybe' .*row 2.* none of the classes"),
    ("[labels]", "text,rating\na,2\n", "`rating` and the setting `cuts`"),
    ("[labels]", "words,label\na,substitution\n", "need a column `occupation`"),
    ("[labels]\ncuts = [3, 2]", "text,rating\na,2\n", "2 rising numbers"),
    ("[labels]", "text,label\na,substitution\nb,substitution\n", "too few to learn from"),
    ("[tasks]", "occupation,task_id,task\nA,1,x\nB,1,y\n", "id 1 for different tasks"),
    ("[staffing]", "industry,occupation,employment\n1,A,5\n1,A,6\n", "A twice in the industry 1"),
])  # fmt: skip
def test_faults_are_named(shop, section, content, message):
    shop.write("file.csv", content)
    with pytest.raises(SkillshiftError, match=message):
        shop.run(f'{section}\npath = "file.csv"')


def test_the_public_sets(real_data, shop):
    project = load_project(ROOT / "conf/onet.toml", lake=str(shop.lake), downloads=str(real_data))
    run_project(project, ["ingest"], Options())
    assert shop.rows("SELECT count(DISTINCT task_id), count(DISTINCT occupation) FROM tasks") == [(18_797, 923)]
    assert shop.column("SELECT count(DISTINCT skill) FROM occupation_skills") == [135]
    sizes = {name: len(lesson.examples) for name, lesson in lessons_of(shop.lake).items()}
    assert (sizes["tasks: automation"], sizes["tasks: ai_agents"], sizes["occupations: automation"]) == (313, 846, 68)
