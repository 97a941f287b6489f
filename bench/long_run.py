#!/usr/bin/env python3
"""Polls 1,000 times on a standalone cluster, then redeploys again and again, and reports what its JVMs hold.

It needs Linux and the JDK's jcmd.
"""

import argparse
import os
import re
import shutil
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

import flink

ROOT = Path(__file__).resolve().parent.parent
WORK = ROOT / "bench" / "work" / "long-run"
ENTRIES_PER_POLL = 20
PIPELINE = f"""\
mode: streaming
refresh_interval: 0
sources:
  - airbyte:
      executable: python3 -S "{ROOT}/jobs/src/test/connectors/unruly.py"
      streams: [keyed_lagging, keyless_lagging]
  - jdbc: {{url: "jdbc:sqlite:source.db", tables: {{orders: {{cursor: id}}}}}}
transforms: [scrub]
sinks:
  - file: {{path: "out/{{stream}}.jsonl"}}
  - jdbc: {{url: "jdbc:sqlite:target.db"}}
"""
MEASURES = ("heap MB", "metaspace MB", "open files", "threads")


def deploy(cluster: flink.Cluster) -> None:
    command = [str(ROOT / "sluice"), "deploy", "pipeline.yaml", "--to", cluster.address, "--watch", "0"]
    result = subprocess.run(command, cwd=WORK, capture_output=True, text=True, check=False)
    if result.returncode != 0:
        sys.exit(result.stderr)


def offer(polls: int) -> None:
    """Gives both sources the rows for that many polls in all."""
    (WORK / "next").write_text(str((polls + 1) * ENTRIES_PER_POLL))
    (WORK / "next").replace(WORK / "available")
    with closing(sqlite3.connect(WORK / "source.db", timeout=60)) as database, database:
        database.execute("CREATE TABLE IF NOT EXISTS orders (id INTEGER PRIMARY KEY, email TEXT)")
        database.executemany("INSERT INTO orders (email) VALUES (?)", [("ann@example.com",)] * ENTRIES_PER_POLL)


def poll_until(polls: int, cluster: flink.Cluster) -> None:
    done = -1
    while done < polls:
        if (now := len((WORK / "reads").read_text().splitlines())) > done:
            done = now
            offer(done)
            running_job(cluster)
        time.sleep(0.05)


def running_job(cluster: flink.Cluster) -> str:
    running = [job["id"] for job in cluster.get("/jobs")["jobs"] if job["status"] == "RUNNING"]
    return str(running[0]) if running else sys.exit("The job does not run.")


def held_by(pid: int) -> list[float]:
    """The histogram makes a full collection, and its last line has the bytes that survive."""
    live = subprocess.check_output(["jcmd", str(pid), "GC.class_histogram"], text=True).split()[-1]
    heap = subprocess.check_output(["jcmd", str(pid), "GC.heap_info"], text=True)
    metaspace = re.findall(r"Metaspace +used (\d+)K", heap)[0]
    handles = [len(list(Path(f"/proc/{pid}/{each}").iterdir())) for each in ("fd", "task")]
    return [int(live) / 1e6, int(metaspace) * 1024 / 1e6, *handles]


def report(moment: str, cluster: flink.Cluster) -> None:
    latest = cluster.get(f"/jobs/{running_job(cluster)}/checkpoints")["latest"]["completed"]
    files = sum(len(names) for _, _, names in os.walk(WORK / ".sluice"))
    pairs = [", ".join(f"{value:.0f}" for value in pair) for pair in zip(*map(held_by, cluster.processes), strict=True)]
    print("|", " | ".join([moment, *pairs, f"{latest['state_size'] / 1000:.1f}", str(files)]), "|", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--polls", type=int, default=1000)
    parser.add_argument("--redeploys", type=int, default=30)
    arguments = parser.parse_args()
    shutil.rmtree(WORK, ignore_errors=True)
    WORK.mkdir(parents=True)
    (WORK / "pipeline.yaml").write_text(PIPELINE)
    (WORK / "reads").touch()
    offer(0)
    # Soft references go before a JVM runs out of room, so what they hold is no leak.
    with flink.cluster(parallelism=1, java_options="-XX:SoftRefLRUPolicyMSPerMB=0") as cluster:
        deploy(cluster)
        print("Pairs are the TaskManager's and the JobManager's.")
        print("|", " | ".join(["After", *MEASURES, "checkpoint kB", "files in the state folder"]), "|")
        for polls in (arguments.polls * tenths // 10 for tenths in (1, 4, 7, 10)):
            poll_until(polls, cluster)
            report(f"{polls} polls", cluster)
        for redeploys in range(1, arguments.redeploys + 1):
            deploy(cluster)
            if redeploys == 1 or redeploys % 10 == 0:
                report(f"{redeploys} redeploys", cluster)
    shutil.rmtree(WORK)


if __name__ == "__main__":
    main()
