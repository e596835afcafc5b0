"""Spark's catalog. It only points at the lake's tables, so dropping a name there deletes nothing."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from urllib.parse import unquote

import pandas as pd

from skillshift.errors import SkillshiftError
from skillshift.lake import storage
from skillshift.lake.engine import sessions
from skillshift.lake.engine.tasks import Engine, last_cause
from skillshift.lake.snapshot import Address, open_lake
from skillshift.messages import log


def identifier(name: str) -> str:
    """A dotted name, quoted for Spark SQL."""
    return ".".join(f"`{part.strip('`').replace('`', '``')}`" for part in name.split("."))


@contextmanager
def spark_errors(failure: str) -> Iterator[None]:
    """Say in one line why Spark could not work on a table."""
    from py4j.protocol import Py4JError
    from pyspark.errors import PySparkException

    try:
        yield
    except (PySparkException, Py4JError) as error:
        cause = last_cause(error)
        lacking = "hadoop-aws" if "S3AFileSystem" in cause else "delta-spark" if "delta" in cause.lower() else None
        hint = f" Does this session have {lacking}? See docs/clusters.md." if lacking else ""
        raise SkillshiftError(f"{failure}: {cause}{hint}") from error


def _locations(schema: str, tables: str | Sequence[str], lake: Address) -> dict[str, str]:
    snapshot = open_lake(lake)
    named = [tables] if isinstance(tables, str) else tables
    names = [snapshot.table_named(name).name for name in named] or sorted(snapshot.names)
    return {f"{schema}.{name}": storage.for_spark(snapshot.folder(name)) for name in names}


def _statements(schema: str, locations: dict[str, str]) -> list[str]:
    literals = {name: location.replace("\\", "\\\\").replace("'", "\\'") for name, location in locations.items()}
    return [
        f"CREATE SCHEMA IF NOT EXISTS {identifier(schema)}",
        *(
            f"CREATE TABLE IF NOT EXISTS {identifier(name)} USING delta LOCATION '{at}'"
            for name, at in literals.items()
        ),
    ]


def statements(schema: str, tables: str | Sequence[str] = (), *, lake: Address = "lake") -> list[str]:
    """The Spark SQL that `register` runs."""
    return _statements(schema, _locations(schema, tables, lake))


def register(
    schema: str, tables: str | Sequence[str] = (), *, lake: Address = "lake", remote: str | None = None
) -> pd.DataFrame:
    """Name the lake's tables, or some of them, `schema.TABLE` in the catalog of the active or the `remote` session.

    `schema` may be `catalog.schema`. A name that is taken by another table is an error.
    """
    locations = _locations(schema, tables, lake)
    own = not remote and not sessions.active_session()
    if own and not any(map(os.environ.get, sessions.SUBMITTED)):
        raise SkillshiftError(
            "There is no Spark session whose catalog would last. Call this in one, name a Spark Connect server with "
            "--remote, submit jobs/register.py, or print the statements with --sql."
        )
    session = Engine("spark", remote, {}, delta=True, s3=storage.is_s3(os.fspath(lake))).session
    with spark_errors(f"Spark cannot register the tables in {schema}"):
        if own and "." not in schema and session.conf.get("spark.sql.catalogImplementation") == "in-memory":
            log.warning("This session's catalog is in memory, so the names go when the job ends.")
        for statement in _statements(schema, locations):
            session.sql(statement).collect()
        for name, location in locations.items():
            rows = session.sql(f"DESCRIBE TABLE EXTENDED {identifier(name)}").collect()
            found = {row[0]: row[1] for row in rows}.get("Location", "")
            if _bare(location) not in (_bare(found), _bare(unquote(found))):
                raise SkillshiftError(
                    f"{name} already names another table, at {found}. Drop it, or use another schema."
                )
    return pd.DataFrame(locations.items(), columns=["table", "location"])


def _bare(location: str) -> str:
    """Catalogs spell the scheme in their own ways."""
    return location.split(":", 1)[-1].strip("/")
