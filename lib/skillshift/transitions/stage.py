"""The stage `transitions`: read the tables, fit and judge the models, and write the results."""

from skillshift.lake.engine.tasks import Engine
from skillshift.lake.snapshot import Snapshot
from skillshift.lake.tables import transitions as tables
from skillshift.lake.tables.reference import MOVES
from skillshift.lake.tables.scores import MODEL_SCORES
from skillshift.lake.transaction import Plan, Transaction, is_current
from skillshift.occupations import facts
from skillshift.options import Options
from skillshift.project import Project

_WRITES = (
    tables.TRANSITION_PROBABILITIES,
    tables.OCCUPATION_SUMMARY,
    tables.TRANSITIONS_MAP,
    tables.TRANSITION_CALIBRATION,
    tables.CLASSIFIER_FEATURES,
    tables.CLASSIFIER_ROC,
    tables.SIMILARITY_TESTS,
)


def plan(project: Project, lake: Snapshot, engine: Engine, options: Options) -> Plan | None:
    if not lake.files(MOVES) and "transitions" not in lake.latest:
        return None
    meaning = project.transitions.model_dump(mode="json")

    def work(transaction: Transaction) -> str:
        from skillshift.transitions.study import Study

        results, message = Study(facts.Facts(lake), project.transitions, transaction.tasks).run()
        for table in _WRITES:
            transaction.replace(table, results.get(table, {}))
        transaction.replace_part(MODEL_SCORES, "stage", "transitions", results.get(MODEL_SCORES, {}))
        return message

    current = is_current("transitions", meaning, facts.READS, lake)
    return Plan((*_WRITES, MODEL_SCORES), meaning, work, facts.READS, up_to_date=current and not options.force)
