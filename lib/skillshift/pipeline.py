"""The stages, their order, and running those that are out of date."""

import os
from collections.abc import Sequence
from contextlib import ExitStack
from importlib import import_module
from typing import TYPE_CHECKING

from skillshift.errors import SkillshiftError
from skillshift.inputs.files import ingested_inputs, is_delta_table
from skillshift.lake import lock
from skillshift.lake.engine.tasks import Engine
from skillshift.lake.history import Run
from skillshift.lake.snapshot import Snapshot
from skillshift.lake.storage import absolute, is_s3
from skillshift.lake.tables.ads import ADS
from skillshift.lake.transaction import Plan, Transaction, check_folder, taken
from skillshift.messages import log
from skillshift.names import suggestion
from skillshift.options import Options
from skillshift.project import Project, load_project

if TYPE_CHECKING:
    import pandas as pd

STAGES = ("ingest", "space", "adoption", "transitions", "mobility", "automation", "maps")
"""Each is a package whose module `stage` has a function `plan`, which gives None when the inputs are not there."""


def run(
    project: str | os.PathLike[str],
    stages: str | Sequence[str] = (),
    *,
    force: bool = False,
    prune: bool = False,
    unlock: bool = False,
    lake: str | os.PathLike[str] | None = None,
    engine: str | None = None,
    downloads: str | os.PathLike[str] | None = None,
) -> "pd.DataFrame":
    """Run the stages of a project file that are out of date, or those of them that are named.

    `force` redoes stages that are up to date, `prune` drops the ads of files that are gone, and `unlock` takes the lake
    over from a run that died on another machine. `lake`, `engine` and `downloads` override the project file.
    Returns a row for each stage that ran.
    """
    settings = load_project(
        project, lake=lake and absolute(lake), engine=engine, downloads=downloads and absolute(downloads)
    )
    runs = run_project(settings, [stages] if isinstance(stages, str) else stages, Options(force, prune), unlock=unlock)
    import pandas as pd

    columns = ["run_id", "stage", "seconds", "message"]
    return pd.DataFrame([[getattr(each, column) for column in columns] for each in runs], columns=columns)


def run_project(project: Project, named: Sequence[str], options: Options, *, unlock: bool = False) -> list[Run]:
    for name in named:
        if name not in STAGES:
            hint = suggestion(name, STAGES) or f" The stages are {', '.join(STAGES)}."
            raise SkillshiftError(f"There is no stage {name!r}.{hint}")
    wanted = [name for name in STAGES if name in named or not named]
    lake, engine = project.lake_address, _engine(project)
    check_folder(lake)
    runs: list[Run] = []
    with ExitStack() as cleanup:
        cleanup.callback(engine.settle)
        holding = possible = False

        def take_lake() -> Snapshot:
            return cleanup.enter_context(taken(lake, unlock=unlock))

        if not lock.is_free(lake):  # Either a run is going, and this one is refused, or one did not finish.
            holding = bool(take_lake())
        for name in wanted:
            snapshot = Snapshot(lake)
            plan = _plan(name, project, snapshot, engine, options)
            if plan and not plan.up_to_date and not holding:
                holding = True
                if (now := take_lake()).runs != snapshot.runs:
                    snapshot, plan = now, _plan(name, project, now, engine, options)
            if plan is None:
                if named:
                    raise SkillshiftError(
                        f"`{name}` has nothing to work on: its inputs are not in the project or lake."
                    )
                continue
            possible = True
            if plan.up_to_date:
                log.info(f"{name}: up to date")
                continue
            whole_space = "space" in wanted and (options.force or "space" not in snapshot.latest)
            if plan.needs_engine or (whole_space and any(table.name == ADS.name for table in plan.writes)):
                engine.start()
            runs.append(Transaction(name, plan, snapshot, engine).execute(synthetic=project.synthetic))
            for line in f"{runs[-1].message} [{runs[-1].seconds:.1f} s]".splitlines():
                log.info(f"{name}: {line}")
    if not possible:
        raise SkillshiftError("The project names no input. Add a section such as [ads], with a `path`.")
    return runs


def _plan(name: str, project: Project, snapshot: Snapshot, engine: Engine, options: Options) -> Plan | None:
    plan: Plan | None = import_module(f"skillshift.{name}.stage").plan(project, snapshot, engine, options)
    return plan


def _engine(project: Project) -> Engine:
    inputs = list(ingested_inputs(project))
    delta = any(each.table or any(is_delta_table(path, project) for path in each.path) for each in inputs)
    addresses = [project.lake, *(path for each in inputs for path in each.path)]
    return Engine(project.engine, project.remote, project.spark_settings, delta=delta, s3=any(map(is_s3, addresses)))
