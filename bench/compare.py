#!/usr/bin/env python3
"""Runs Sluice and its peers in turn on the same work, checks that their outputs agree, and prints times and ratios."""

import argparse
import json
import os
import shutil
import subprocess
import sys
from dataclasses import asdict, dataclass
from fnmatch import fnmatch
from pathlib import Path
from statistics import median

from measurement import Measurement, measure
from trial import SCRATCH, SLUICE, Setup, Work
from works import airbyte, excel, files, more_tables, odd_ends, services, start_up, survey, tables

MODULES = (airbyte, tables, files, start_up, survey, excel, odd_ends, more_tables, services)
WORKS: dict[str, Setup] = {name: setup for module in MODULES for name, setup in module.WORKS.items()}


@dataclass(frozen=True)
class Result:
    seconds: float
    peak_bytes: int
    runs: int
    finished: bool
    digest: str | None


def run_afresh(work: Work, tool: str, folder: Path, limit: float) -> tuple[Measurement, str | None]:
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    call = work.tools[tool](folder)
    # Otherwise this run would pay for writing out what the one before it left in the page cache.
    os.sync()
    # Likewise for bringing the input back into the cache, from which some machines drop what lies idle.
    for path in work.inputs:
        with path.open("rb", buffering=0) as file:
            while file.read(1 << 20):
                pass
    run = measure([str(word) for word in call.command], call.environment, folder / "log", limit)
    print(f"{tool}: {run.seconds:.2f} s", file=sys.stderr)
    return run, work.digest(tool, folder) if run.finished else None


def time_tools(work: Work, folder: Path, options: argparse.Namespace) -> dict[str, Result]:
    runs: dict[str, list[Measurement]] = {tool: [] for tool in work.tools if matches(tool, options.only)}
    digests: dict[str, str | None] = {}
    for _ in range(options.runs):
        for tool, done in runs.items():
            if all(run.finished for run in done) and sum(run.seconds for run in done) < options.enough:
                run, digest = run_afresh(work, tool, folder, options.limit)
                done.append(run)
                if digests.setdefault(tool, digest) != digest and run.finished:
                    sys.exit(f"Two runs of {tool} disagree: {digests[tool]} and {digest}.")
    return {
        tool: Result(
            median(run.seconds for run in done),
            max(run.peak_bytes for run in done),
            len(done),
            all(run.finished for run in done),
            digests[tool],
        )
        for tool, done in runs.items()
    }


def merged(results: dict[str, Result], store: Path) -> dict[str, Result]:
    """These results with the last ones of the tools that were left out. Exits unless all their outputs agree."""
    earlier = json.loads(store.read_text(encoding="utf-8")) if store.exists() else {}
    results = {tool: Result(**result) for tool, result in earlier.items()} | results
    store.parent.mkdir(parents=True, exist_ok=True)
    store.write_text(json.dumps({tool: asdict(result) for tool, result in results.items()}), encoding="utf-8")
    digests = {tool: result.digest for tool, result in results.items() if result.digest is not None}
    if len(set(digests.values())) > 1:
        sys.exit(f"The outputs disagree: {json.dumps(digests, indent=2)}")
    return results


def report(name: str, results: dict[str, Result]) -> None:
    ours = results.get("Sluice")
    for tool, result in results.items():
        over = "" if result.finished else "over "
        ratio = f"{over}{result.seconds / ours.seconds:.2f}" if ours else ""
        peak = f"{result.peak_bytes / 1e6:.0f}" if result.finished else ""
        print(f"| {name} | {tool} | {over}{result.seconds:.2f} | {ratio} | {peak} | {result.runs} |", flush=True)


def matches(name: str, globs: list[str]) -> bool:
    return not globs or any(fnmatch(name.lower(), glob.lower()) for glob in globs)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter)
    parser.add_argument("works", nargs="*", help=f"globs over: {', '.join(WORKS)}")
    parser.add_argument("--scale", type=float, default=1.0, help="multiple of the usual number of rows")
    parser.add_argument("--runs", type=int, default=3, help="runs to take the median of")
    parser.add_argument("--enough", type=float, default=float("inf"), help="seconds after which a tool runs no more")
    parser.add_argument("--limit", type=float, default=3600, help="seconds after which a run is ended")
    parser.add_argument("--only", action="append", default=[], help="time this tool; others show their last result")
    options = parser.parse_args()
    names = [name for name in WORKS if matches(name, options.works)]
    if not names:
        parser.error("no work has such a name")

    # The first calls build the jar and archive its classes.
    for steps in ([], ["--sql", "SELECT 1"]):
        subprocess.run([SLUICE, "pipe", "--generate", "1", *steps], stdout=subprocess.DEVNULL, check=True)
    print("| Work | Tool | Seconds | Times Sluice's | Peak MB | Runs |\n| --- | --- | --- | --- | --- | --- |")
    for name in names:
        with WORKS[name](options.scale) as work:
            results = time_tools(work, SCRATCH / "runs" / name, options)
        report(name, merged(results, SCRATCH / "results" / f"{name}-{options.scale:g}.json"))


if __name__ == "__main__":
    main()
