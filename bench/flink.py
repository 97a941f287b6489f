"""Flink without Sluice's launcher: a plain Java program, and a standalone cluster."""

import json
import os
import signal
import subprocess
import tempfile
import time
import urllib.request
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from servers import free_port
from trial import BENCH, SCRATCH, Call

TARGET = BENCH.parent / "jobs" / "target"
JAR = TARGET / "sluice.jar"


def java(folder: Path, program: str, *arguments: str | Path) -> Call:
    """Compiles the program of that name in peers/. It runs with Java's default options."""
    classes = f"{JAR}:{TARGET}/lib/*"
    subprocess.run(["javac", "-cp", classes, "-d", folder, BENCH / "peers" / f"{program}.java"], check=True)
    return Call(["java", "-cp", f"{folder}:{classes}", program, *arguments])


@dataclass(frozen=True)
class Cluster:
    home: Path
    address: str
    environment: Mapping[str, str]
    processes: list[int]
    """The TaskManager's and the JobManager's."""

    def run(self, file: str) -> Call:
        return Call([self.home / "bin" / "flink", "run", JAR, file], self.environment)

    def get(self, path: str) -> Any:
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(self.address + path) as answer:
            return json.load(answer)


@contextmanager
def cluster(parallelism: int, java_options: str = "") -> Iterator[Cluster]:
    """One JobManager and one TaskManager, set up as in flink-conf/."""
    home = Path(os.environ.get("FLINK_HOME", SCRATCH / "flink"))
    subprocess.run([BENCH.parent / ".ci" / "install-flink", home], check=True)
    rest = free_port()
    with tempfile.TemporaryDirectory() as folder, ExitStack() as daemons:
        own = {
            "rest.port": rest,
            "jobmanager.rpc.port": free_port(),
            "parallelism.default": parallelism,
            "io.tmp.dirs": folder,
        }
        lines = (BENCH.parent / "flink-conf" / "config.yaml").read_text(encoding="utf-8").splitlines()
        # The Prometheus reporter would listen on every address.
        kept = [line for line in lines if not line.startswith((*own, "metrics.reporter"))]
        settings = "\n".join([*kept, *(f"{key}: {value}" for key, value in own.items())])
        Path(folder, "config.yaml").write_text(settings, encoding="utf-8")
        for logging in (BENCH.parent / "flink-conf").glob("log4j*"):
            Path(folder, logging.name).write_bytes(logging.read_bytes())
        environment = {"FLINK_CONF_DIR": folder, "FLINK_LOG_DIR": folder, "FLINK_PID_DIR": folder}
        started = Cluster(home, f"http://localhost:{rest}", environment, [])
        for script in ("taskmanager.sh", "jobmanager.sh"):
            daemon = subprocess.Popen(
                [home / "bin" / script, "start-foreground"],
                env={**os.environ, **environment, "JVM_ARGS": java_options},
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                start_new_session=True,
            )
            daemons.callback(daemon.wait)
            daemons.callback(os.killpg, daemon.pid, signal.SIGKILL)
            started.processes.append(daemon.pid)
        await_slots(started)
        yield started


def await_slots(started: Cluster) -> None:
    for _ in range(240):
        time.sleep(0.5)
        with suppress(OSError):
            if started.get("/overview")["slots-total"]:
                return
    raise TimeoutError("The Flink cluster did not start.")
