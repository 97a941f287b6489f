"""CSV through three conversions and a computed column into CSV: beside the peers, and through each interface."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import flink
from orders import data, digest, literal
from trial import BENCH, SLUICE, Call, Setup, Work, duckdb_python, python_with, sluice

PIPELINE = """
sources: [file: {{path: {path}}}]
transforms:
  - convert: {{quantity: int, price: "decimal(12,2)", name: upper}}
  - add: {{total: price * quantity}}
sinks: [file: {{path: out.csv}}]
"""
FLAGS = ["--convert", "quantity=int", "--convert", "price=decimal(12,2)", "--convert", "name=upper"]
QUERY = """
COPY (SELECT *, price * quantity AS total FROM (
  SELECT * REPLACE (quantity::bigint AS quantity, price::decimal(12, 2) AS price, upper(name) AS name)
  FROM read_csv({path}, all_varchar = true))) TO 'out.csv'
"""


def pipeline(source: Path) -> str:
    return PIPELINE.format(path=json.dumps(str(source)))


def in_duckdb(sql: str) -> Call:
    return Call([duckdb_python(), BENCH / "peers" / "duckdb_sql.py", sql])


@contextmanager
def convert(scale: float) -> Iterator[Work]:
    source = data("orders", 10_000_000 * scale, "csv")
    petl = BENCH / "peers" / "petl_convert.py"
    yield Work(
        {
            "Sluice": lambda folder: sluice(folder, pipeline(source)),
            "DuckDB": lambda _: in_duckdb(QUERY.format(path=literal(source))),
            "petl": lambda _: Call([python_with("petl==1.8.3"), petl, source, "out.csv"]),
        },
        lambda _, folder: digest(folder / "out.csv"),
        [source],
    )


@contextmanager
def interfaces(scale: float) -> Iterator[Work]:
    source = data("orders", 10_000_000 * scale, "csv")
    pipe = ["sh", "-c", '"$@" > out.csv', "sh", str(SLUICE), "pipe", str(source), *FLAGS]
    with flink.cluster(parallelism=2) as cluster:

        def on_cluster(folder: Path) -> Call:
            sluice(folder, pipeline(source))
            return cluster.run("pipeline.yaml")

        yield Work(
            {
                "Sluice": lambda folder: sluice(folder, pipeline(source)),
                "Java API": lambda folder: flink.java(folder, "Convert", source),
                "flink run": on_cluster,
                "sluice pipe": lambda _: Call([*pipe, "--add", "total=price * quantity"]),
            },
            lambda _, folder: digest(folder / "out.csv"),
            [source],
        )


@contextmanager
def parallelism(scale: float) -> Iterator[Work]:
    source = data("orders", 10_000_000 * scale, "csv")
    parts = pipeline(source).replace("out.csv", "out, format: csv")
    yield Work(
        {
            "Sluice": lambda folder: sluice(folder, parts + "flink: {parallelism: 2}"),
            "parallelism 1": lambda folder: sluice(folder, parts + "flink: {parallelism: 1}"),
        },
        lambda _, folder: digest(folder / "out" / "*.csv"),
        [source],
    )


WORKS: dict[str, Setup] = {"csv-csv": convert, "interfaces": interfaces, "parallelism": parallelism}
