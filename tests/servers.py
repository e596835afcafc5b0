"""Real servers on loopback, for the length of a test."""

import http.server
import json
import os
import shutil
import socket
import subprocess
import sys
import sysconfig
import tarfile
import threading
import time
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from pathlib import Path

import psutil
import pyarrow.fs as pafs
import pyspark
import pytest

import skillshift
from workshop import ROOT

SPARK_HOME = Path(pyspark.__file__).parent
KEY, SECRET = "AKIATESTKEYOFTHELAKE", "test/secret+that/must/never/show"


def free_ports(count):
    with ExitStack() as held:
        return [held.enter_context(socket.create_server(("127.0.0.1", 0))).getsockname()[1] for _ in range(count)]


def wait_for(condition, what, seconds=180):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, f"waited in vain for {what}"
        time.sleep(0.05)


def kill(process):
    """A process of ours, and all that it started."""
    with suppress(psutil.NoSuchProcess):
        for each in (parent := psutil.Process(process.pid), *parent.children(recursive=True)):
            with suppress(psutil.NoSuchProcess):
                each.kill()
    process.wait()


@contextmanager
def running(line, log, environment=None):
    with log.open("w") as output:
        process = subprocess.Popen(
            list(map(str, line)), stdout=output, stderr=subprocess.STDOUT, env=environment, cwd=log.parent
        )
    try:
        yield process
    finally:
        if process.poll() is None:
            kill(process)


def wait_to_say(process, log, words):
    wait_for(lambda: words in log.read_text() or process.poll() is not None, f"{words!r} in {log}")
    assert words in log.read_text(), log.read_text()[-3000:]


@contextmanager
def web_server(folder):
    handler = partial(http.server.SimpleHTTPRequestHandler, directory=folder)
    with http.server.HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@contextmanager
def seaweedfs(folder, port):
    """An S3 server with the bucket `labour`."""
    if not shutil.which("weed"):
        pytest.skip("SeaweedFS (`weed`) is not on the PATH")
    identity = {"name": "tests", "credentials": [{"accessKey": KEY, "secretKey": SECRET}], "actions": ["Admin"]}
    (folder / "s3.json").write_text(json.dumps({"identities": [identity]}))
    names = [f"{part}.port{kind}" for part in ("master", "volume", "filer") for kind in ("", ".grpc")]
    options = dict(zip([*names, "s3.port.grpc"], free_ports(7), strict=True)) | {
        "dir": folder, "ip": "127.0.0.1", "ip.bind": "127.0.0.1", "master.telemetry": "false",
        "master.volumeSizeLimitMB": 64, "master.raftHashicorp": "true", "master.electionTimeout": "1s",
        "volume.max": 64, "volume.minFreeSpace": "100MiB",
        "s3": "true", "s3.port": port, "s3.port.iceberg": 0, "s3.config": "s3.json",
        "s3.localSocket": "s3.sock", "filer.localSocket": "filer.sock",
    }  # fmt: skip
    with ExitStack() as cleanup:
        for part in ("master", "volume", "filer", "s3"):  # It has no setting for where these go.
            cleanup.callback(Path(f"/tmp/seaweedfs-{part}-grpc-{options[f'{part}.port.grpc']}.sock").unlink, True)
        line = ["weed", "server", *(f"-{name}={value}" for name, value in options.items())]
        server = cleanup.enter_context(running(line, folder / "log"))
        wait_to_say(server, folder / "log", "Start Seaweed S3 API Server")
        store = pafs.S3FileSystem(
            access_key=KEY, secret_key=SECRET, region="us-east-1", endpoint_override=f"http://127.0.0.1:{port}",
            allow_bucket_creation=True,
        )  # fmt: skip

        def takes_files():
            with suppress(OSError):
                store.create_dir("labour")
                with store.open_output_stream("labour/ready") as file:
                    file.write(b"yes")
                return True

        wait_for(takes_files, "SeaweedFS")
        yield store


def node(folder, *, libraries):
    """The environment of a machine with Spark, and a Python without skillshift; with or without what that needs."""
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", folder / "python"], check=True)
    [site] = (folder / "python").glob("lib/*/site-packages")
    for entry in Path(sysconfig.get_path("purelib")).iterdir() if libraries else ():
        if "skillshift" not in entry.name and "spark" not in entry.name and entry.suffix != ".pth":
            (site / entry.name).symlink_to(entry)
    assert subprocess.run([folder / "python/bin/python", "-c", "import skillshift"], capture_output=True).returncode
    (folder / "conf").mkdir()
    (folder / "conf/spark-defaults.conf").write_text(
        "spark.authenticate true\nspark.authenticate.secret " + os.urandom(16).hex() + "\n"
        "spark.network.crypto.enabled true\nspark.master.rest.enabled false\nspark.ui.enabled false\n"
        "spark.driver.host 127.0.0.1\nspark.databricks.delta.snapshotPartitions 1\n"
    )
    inherited = {name: value for name, value in os.environ.items() if name in ("HOME", "JAVA_HOME") or "AWS" in name}
    return inherited | {
        "PATH": os.pathsep.join([f"{folder}/python/bin", f"{SPARK_HOME}/bin", os.environ["PATH"]]),
        "SPARK_HOME": str(SPARK_HOME),
        "SPARK_CONF_DIR": str(folder / "conf"),
        "SPARK_LOCAL_IP": "127.0.0.1",
        "SPARK_LOCAL_DIRS": str(folder),
        "JAVA_TOOL_OPTIONS": "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC",
    }


def build(folder, *options):
    """Run deploy/build.sh. What Numba has compiled here goes along, which saves every executor a quarter of a minute."""
    done = subprocess.run(
        [ROOT / "deploy/build.sh", "--out", folder, *options],
        env=os.environ | {"PYTHON": sys.executable}, capture_output=True, text=True,
    )  # fmt: skip
    assert done.returncode == 0, done.stderr
    if "--code-only" in options:
        package = Path(skillshift.__file__).parent
        with tarfile.open(folder / "environment.tar.gz") as archive:
            archive.extractall(folder / "shipped", filter="tar")
        for compiled in package.rglob("*.nb[ci]"):
            for copy in ("shipped", "environment"):
                shutil.copy(compiled, folder / copy / "site/skillshift" / compiled.relative_to(package))
        shutil.make_archive(folder / "environment", "gztar", folder / "shipped")
    return folder


@contextmanager
def standalone(folder, environment):
    """A master and two workers of one core each. Gives the master's address and the workers' processes."""
    [port] = free_ports(1)
    master, logs = f"spark://127.0.0.1:{port}", [folder / f"{name}.log" for name in ("master", "worker1", "worker2")]

    def daemon(kind, log, *options):
        line = ["spark-class", f"org.apache.spark.deploy.{kind}", "--host", "127.0.0.1", "--webui-port", 0, *options]
        return servers.enter_context(running(line, log, environment | {"SPARK_DAEMON_MEMORY": "256m"}))

    with ExitStack() as servers:
        wait_to_say(daemon("master.Master", logs[0], "--port", port), logs[0], "I have been elected leader")
        workers = [
            daemon("worker.Worker", log, "--cores", 1, "--memory", "2g", "--work-dir", log.with_suffix(""), master)
            for log in logs[1:]
        ]
        yield master, workers


@contextmanager
def connect_server(folder, environment, token, *options):
    [port] = free_ports(1)
    settings = {"grpc.binding.address": "127.0.0.1", "grpc.binding.port": port, "authenticate.token": token}
    line = [
        "spark-submit",
        "--class",
        "org.apache.spark.sql.connect.service.SparkConnectServer",
        "--master",
        "local[2,4]",  # Four attempts at a task, as on a cluster.
        "--conf=spark.files.io.connectionTimeout=10s",  # Spark now and then loses a new connection's first request.
    ]
    line += [f"--conf=spark.connect.{name}={value}" for name, value in settings.items()]
    with running([*line, *options], folder / "connect.log", environment) as server:
        wait_to_say(server, folder / "connect.log", "Spark Connect server started")
        yield f"sc://localhost:{port}/;token={token}"
