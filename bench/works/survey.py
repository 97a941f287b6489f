"""Each remaining format and step, and odd shapes of data, beside the same work in DuckDB's SQL."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from orders import data, digest, literal
from trial import Setup, Work, sluice

from works.files import in_duckdb

ROWS = {"orders": 4_000_000, "nested": 2_000_000, "wide": 100_000, "large": 50}
TYPES = '{id: int, quantity: int, price: "decimal(12,2)", active: bool, created: timestamp}'
EMAIL = r"'[A-Za-z0-9._%+-]+@[A-Za-z0-9.-]+\.[A-Za-z]{2,}'"


@dataclass(frozen=True)
class Case:
    """Reads a file of that ending, and writes one of the other. The query does to `t` what the steps do."""

    source: str = "csv"
    target: str = "csv"
    steps: str = ""
    query: str = "FROM t"
    shape: str = "orders"
    streams: str = "t"

    @contextmanager
    def __call__(self, scale: float) -> Iterator[Work]:
        source = data(self.shape, ROWS[self.shape] * scale, self.source)
        output = f"out.{self.target}"
        pipeline = (
            f"sources: [file: {{path: {json.dumps(str(source))}, stream: t}}]\n"
            f"transforms: [{self.steps}]\n"
            f"sinks: [{{file: {{path: {output}}}, streams: {self.streams}}}]\n"
        )
        sql = f"COPY (WITH t AS (FROM {literal(source)}) {self.query}) TO '{output}'"
        yield Work(
            {"Sluice": lambda folder: sluice(folder, pipeline), "DuckDB": lambda _: in_duckdb(sql)},
            lambda _, folder: digest(folder / output),
            [source],
        )


def in_sql(query: str) -> Case:
    steps = f'convert: {{quantity: int}}, sql: {{name: result, query: "{query}"}}'
    return Case(steps=steps, query=query, streams="result")


def nested(steps: str, query: str) -> Case:
    return Case("jsonl", "jsonl", steps, query, "nested")


CASES = {
    "read-jsonl": Case("jsonl"),
    "read-json": Case("json", "jsonl"),
    "read-parquet": Case("parquet"),
    "read-gzip": Case("csv.gz"),
    "write-jsonl": Case("parquet", "jsonl"),
    "write-parquet": Case(
        "csv", "parquet", f"convert: {TYPES}", "SELECT * REPLACE (price::decimal(12, 2) AS price) FROM t"
    ),
    "write-gzip": Case(target="csv.gz"),
    "write-zstd": Case(target="csv.zst"),
    "filter": Case(
        steps='filter: "price > 500 and quantity < 50", columns: [id, name]',
        query="SELECT id, name FROM t WHERE price > 500 AND quantity < 50",
    ),
    "scrub": Case(
        steps="scrub: {detect: [email]}",
        query=f"SELECT * REPLACE (regexp_replace(email, {EMAIL}, '[EMAIL]', 'g') AS email) FROM t",
    ),
    "capture": Case(
        steps=r"capture: {field: email, pattern: '(\w+)@(.+)', into: [box, host]}",
        query=r"SELECT * EXCLUDE (email), unnest(regexp_extract(email, '(\w+)@(.+)', ['box', 'host'])) FROM t",
    ),
    "replace": Case(
        steps="replace: {field: name, pattern: '[^0-9]', with: ''}",
        query="SELECT * REPLACE (regexp_replace(name, '[^0-9]', '', 'g') AS name) FROM t",
    ),
    "split": Case(
        steps="split: {field: email, pattern: '@', into: [box, host]}",
        query="SELECT * EXCLUDE (email), split_part(email, '@', 1) AS box, split_part(email, '@', 2) AS host FROM t",
    ),
    "fill": Case(
        steps="add: {active: \"nullif(active, 'false')\"}, fill: [active]",
        query="SELECT * REPLACE (last(nullif(active, false) IGNORE NULLS) OVER (ORDER BY id) AS active) FROM t",
    ),
    "rename-drop": Case(
        steps="rename: {name: customer}, drop: [note]", query="SELECT * EXCLUDE (note) RENAME (name AS customer) FROM t"
    ),
    "melt": Case(
        steps="melt: {key: [id], fields: [name, note]}",
        query="SELECT id, variable, value FROM t UNPIVOT (value FOR variable IN (name, note))",
    ),
    "row-number": Case(steps="row_number: n", query="SELECT row_number() OVER () AS n, * FROM t"),
    "json-add": nested("add: {total: price * quantity}", "SELECT *, price::decimal(12, 2) * quantity AS total FROM t"),
    "json-columns": nested("columns: {id: id, name: customer.name}", "SELECT id, customer.name FROM t"),
    "json-flatten": nested(
        "flatten: [customer]",
        "SELECT id, customer.name AS customer_name, customer.email AS customer_email, * EXCLUDE (id, customer) FROM t",
    ),
    "json-explode": nested("explode: items", "SELECT * REPLACE (unnest(items) AS items) FROM t"),
    "sql-group": in_sql("SELECT name, SUM(quantity) AS total FROM t GROUP BY name"),
    "sql-sort": in_sql("SELECT * FROM t ORDER BY email"),
    "500-columns": Case(target="parquet", steps="convert: {'*': int}", shape="wide"),
    "10MB-records": Case(
        "jsonl",
        "jsonl",
        "scrub: {detect: [email]}",
        f"SELECT id, regexp_replace(text, {EMAIL}, '[EMAIL]', 'g') AS text FROM t",
        "large",
    ),
}
WORKS: dict[str, Setup] = {f"survey-{name}": case for name, case in CASES.items()}
