"""Getting a Spark session: the caller's, spark-submit's, a remote one, a private local one, or Sail's."""

import atexit
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from skillshift.errors import SkillshiftError
from skillshift.lake.engine import jars, machine
from skillshift.lake.s3 import access

if TYPE_CHECKING:
    from pyspark.sql import SparkSession

SUBMITTED = ("PYSPARK_GATEWAY_PORT", "SPARK_REMOTE")
"""The variables by which spark-submit says that it has chosen the master and the JARs."""
_CONNECT_SECONDS = 20
_DELTA = {
    "spark.sql.extensions": "io.delta.sql.DeltaSparkSessionExtension",
    "spark.sql.catalog.spark_catalog": "org.apache.spark.sql.delta.catalog.DeltaCatalog",
}


def active_session() -> "SparkSession | None":
    """The session that a notebook or an earlier run has left running. Sail's is never taken for it."""
    if "pyspark.sql" not in sys.modules:
        return None
    from pyspark.sql import SparkSession

    return SparkSession.getActiveSession() or SparkSession._instantiatedSession


def spark_session(settings: Mapping[str, str], *, delta: bool, s3: bool = False) -> "SparkSession":
    """Apache Spark. With `delta`, a local session fetches delta-spark once, and with `s3` too, hadoop-aws."""
    from pyspark.sql import SparkSession

    settings = {**(access().for_spark() if s3 else {}), **settings}
    if any(map(os.environ.get, SUBMITTED)):
        return SparkSession.builder.appName("skillshift").config(map=dict(settings)).getOrCreate()
    return _local_session(settings, jars.fetch_jars(s3=s3) if delta else jars.cached_jars())


def _local_session(settings: Mapping[str, str], delta_jars: list[Path]) -> "SparkSession":
    from pyspark import SparkConf, SparkContext
    from pyspark.errors import PySparkRuntimeError
    from pyspark.java_gateway import launch_gateway
    from pyspark.sql import SparkSession

    _check_java()
    slots = machine.task_slots()
    logging = Path(__file__).with_name("log4j2.properties").as_uri()
    conf = {
        "spark.app.name": "skillshift",
        "spark.master": f"local[{slots}]",
        # The arrays live in the Python workers, so the JVM needs little, and little compiling.
        "spark.driver.memory": f"{min(max(machine.memory() // 8 >> 20, 1024), 8192)}m",
        "spark.driver.extraJavaOptions": f"-XX:TieredStopAtLevel=1 -Xms64m -Dlog4j2.configurationFile={logging}",
        "spark.sql.shuffle.partitions": str(slots),
        "spark.sql.session.timeZone": "UTC",
        "spark.sql.artifact.isolation.enabled": "false",  # Or tasks would ask the driver for classes, over a socket.
        "spark.ui.enabled": "false",
        "spark.ui.showConsoleProgress": "false",
        "spark.driver.host": "127.0.0.1",
        "spark.driver.bindAddress": "127.0.0.1",
        "spark.authenticate": "true",
    }
    if delta_jars:
        conf |= _DELTA | {
            "spark.driver.extraClassPath": os.pathsep.join(map(str, delta_jars)),
            "spark.databricks.delta.snapshotPartitions": "1",
        }
    os.environ["PYSPARK_PYTHON"] = sys.executable
    os.environ.setdefault("SPARK_LOCAL_IP", "127.0.0.1")
    # Only what the JVM needs at launch goes on its command line, where other accounts could read a secret.
    conf |= settings
    at_launch = SparkConf(loadDefaults=False).setAll([kv for kv in conf.items() if kv[0].startswith("spark.driver.")])
    with tempfile.TemporaryFile() as noise:
        try:
            gateway = SparkContext._gateway or launch_gateway(at_launch, {"stderr": noise, "stdout": noise})
        except PySparkRuntimeError as error:
            noise.seek(0)
            raise SkillshiftError(f"Spark did not start: {noise.read(600).decode(errors='replace')}") from error
    SparkContext._ensure_initialized(gateway=gateway)
    return SparkSession.builder.config(map=dict(conf)).getOrCreate()


def _check_java() -> None:
    home = os.environ.get("JAVA_HOME")
    java = shutil.which("java", path=home and os.path.join(home, "bin"))
    answer = subprocess.run([java, "-version"], capture_output=True, text=True).stderr if java else ""
    found = re.search(r'version "(\d+)', answer)
    if not found or int(found[1]) < 17:
        problem = "this Java is older" if found else f"JAVA_HOME ({home}) has none" if home else "none is on the PATH"
        raise SkillshiftError(
            f"Spark needs Java 17 or later, and {problem}. Install one (adoptium.net, or your package manager's "
            'openjdk-17), or install skillshift[sail] and set engine = "sail".'
        )


@cache
def remote_session(address: str) -> "SparkSession":
    """A session on Apache Spark's Connect server."""
    session = _connect(address)
    # To compile generated code, executors ask the server for classes, which now and then stalls for minutes.
    session.conf.set("spark.sql.codegen.wholeStage", "false")
    session.conf.set("spark.sql.codegen.factoryMode", "NO_CODEGEN")
    return session


def _connect(address: str) -> "SparkSession":
    """A Spark Connect session that leaves the process's default session alone."""
    try:
        import grpc
        from pyspark.sql.connect.client import DefaultChannelBuilder
        from pyspark.sql.connect.session import SparkSession as ConnectSession
    except ImportError as error:
        raise SkillshiftError("Spark Connect needs the extra `connect`: install skillshift[connect].") from error
    # pyspark would try a server that is not there for ten minutes. The address may hold a token, so it is not shown.
    try:
        server = DefaultChannelBuilder(address)
    except ValueError:
        raise SkillshiftError("`remote` must look like sc://HOST:PORT, or sc://HOST:PORT/;NAME=VALUE.") from None
    try:
        with server.toChannel() as channel:
            grpc.channel_ready_future(channel).result(_CONNECT_SECONDS)
    except grpc.FutureTimeoutError:
        raise SkillshiftError(f"No Spark Connect server answers at {server.endpoint}.") from None
    # Left to the interpreter's teardown, closing can wait for ever on a gRPC thread that is already frozen.
    # This is registered last, and so runs before pyspark's own handler, which would wait for a server that has gone.
    session = ConnectSession(address)
    atexit.register(session.client.close)
    return session  # type: ignore[return-value]


@cache
def sail_session() -> "SparkSession":
    os.environ.setdefault("RUST_LOG", "off")
    os.environ.setdefault("SAIL_RUNTIME__MEMORY_POOL__TYPE", "fair")
    os.environ.setdefault("SAIL_RUNTIME__MEMORY_POOL__FAIR__MAX_SIZE", str(machine.memory() // 4))
    try:
        from pysail.spark import SparkConnectServer
    except ImportError as error:
        raise SkillshiftError('engine = "sail" needs the extra `sail`: install skillshift[sail].') from error
    server = SparkConnectServer("127.0.0.1")
    server.start()
    assert server.listening_address
    session = _connect(f"sc://127.0.0.1:{server.listening_address[1]}")
    session.sail_server = server  # type: ignore[attr-defined]  # The server stops when it is collected.
    return session
