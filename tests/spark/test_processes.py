"""Spark as it runs outside a notebook: each test starts one of its own."""

import json
import os
import shutil
import socket
import sys
import time
from contextlib import suppress
from pathlib import Path

import pandas as pd
import psutil
import pyspark
import pytest

import address_er
from address_er.generate.records import records
from address_er.model.folder import locate

JOBS = Path(__file__).parents[2] / "jobs"
HOME = Path(pyspark.__file__).parent


# Late enough that the executors hold work, and early enough that most of the run is to come.
STEPS_BEFORE_KILL = 6


@pytest.fixture
def start(tmp_path, quick_spark):
    """Start a command in the test's folder. What is still running afterwards is ended."""
    started = []

    def in_folder(*command, **variables):
        environment = {
            **os.environ,
            "PATH": os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]]),
            "PYSPARK_PYTHON": sys.executable,
            "JAVA_TOOL_OPTIONS": quick_spark["spark.driver.extraJavaOptions"],
            "SPARK_LOCAL_IP": "127.0.0.1",
            **variables,
        }
        with (tmp_path / "log").open("a") as log:
            options = {"cwd": tmp_path, "env": environment, "stdout": log, "stderr": log}
            started.append(psutil.Popen(list(map(str, command)), **options))
        return started[-1]

    yield in_folder
    for process in started:
        with suppress(psutil.NoSuchProcess):
            for member in (*process.children(recursive=True), process):
                member.terminate()
        process.wait()


@pytest.fixture
def log(tmp_path):
    return (tmp_path / "log").read_text


def is_executor(process):
    with suppress(psutil.NoSuchProcess):
        return "ExecutorBackend" in " ".join(process.cmdline())


def wait_for(condition, process, log):
    while not condition():
        assert process.poll() is None, log()
        time.sleep(0.1)


def test_a_job_needs_no_flags_and_takes_its_defaults_from_conf(start, log, stored, tmp_path):
    assert start("spark-submit", JOBS / "generate.py", "--pairs", "20").wait() == 0, log()
    assert len(stored(tmp_path / "out" / "pairs")) == 20


def test_a_spark_without_delta_is_told_the_flag(start, log, tmp_path):
    home = tmp_path / "spark"
    (home / "jars").mkdir(parents=True)
    for name in ("bin", "python"):
        (home / name).symlink_to(HOME / name)
    for jar in (HOME / "jars").iterdir():
        if not jar.name.startswith("io.delta"):
            (home / "jars" / jar.name).symlink_to(jar)
    job = start(home / "bin" / "spark-submit", JOBS / "generate.py", SPARK_HOME=str(home))
    assert job.wait() == 2, log()
    assert "--packages io.delta:delta-spark" in log()


def test_a_cluster_loses_nothing_with_an_executor(start, log, quick_spark, stored, tmp_path):
    rows = records(0, 0, 200).to_pandas()[["id", "address"]]
    rows.to_csv(tmp_path / "rows.csv", index=False)
    shutil.copytree(locate(None), tmp_path / "model")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    settings = quick_spark | {
        "spark.connect.grpc.binding.address": "127.0.0.1",
        "spark.connect.grpc.binding.port": str(port),
        "spark.ui.enabled": "false",
        "spark.databricks.delta.snapshotPartitions": "1",
        "spark.locality.wait": "0",
    }
    server = start(
        *("spark-submit", "--master", "local-cluster[2,1,1024]"),
        *(part for key, value in settings.items() for part in ("--conf", f"{key}={value}")),
        *("--class", "org.apache.spark.sql.connect.service.SparkConnectServer", "spark-internal"),
        SPARK_HOME=str(HOME),
        SPARK_SCALA_VERSION="2.13",
    )
    wait_for(lambda: port in {end.laddr.port for end in server.net_connections()}, server, log)
    script, out = Path(__file__).with_name("on_cluster.py"), tmp_path / "out"
    client = start(sys.executable, script, out, SPARK_REMOTE=f"sc://127.0.0.1:{port}")

    wait_for(lambda: len(list(out.glob("_scratch/*/*"))) >= STEPS_BEFORE_KILL, client, log)
    next(filter(is_executor, server.children())).kill()
    assert client.wait() == 0, log()
    assert json.dumps(["pyspark.sql.connect.dataframe", 200, "match"]) in log()

    address_er.dedupe(rows, out=tmp_path / "embedded")
    tables = (stored(tmp_path / name / "buildings") for name in ("out", "embedded"))
    pd.testing.assert_frame_equal(*tables, atol=1e-4)
