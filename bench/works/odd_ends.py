"""DynamoDB's two export formats, sample rows, a function of whole rows, and the console."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from orders import data, digest, literal
from trial import BENCH, SLUICE, Call, Setup, Work, duckdb, made, python_with, sluice

from works.files import in_duckdb

ITEMS = {
    "ion": """printf('{Item:{id:%d.,name:"%s",email:"%s",active:%s}}', id, name, email, active::text)""",
    "dynamodb_json": """{'Item': {'id': {'N': id::text}, 'name': {'S': name}, 'email': {'S': email},
      'active': {'BOOL': active}}}::json""",
}
UNTYPED = "SELECT Item.id.N::bigint AS id, Item.name.S AS name, Item.email.S AS email, Item.active.BOOL AS active"
ROW_FUNCTION = """
import java.util.Map;

public class Initial {
    public static Map<String, Object> add(Map<String, Object> row) {
        row.put("initial", ((String) row.get("email")).substring(0, 1));
        return row;
    }
}
"""


def source_of(path: Path, options: str = "") -> str:
    return f"sources: [file: {{path: {json.dumps(str(path))}{options}}}]\n"


def export(spelling: str, scale: float) -> tuple[Path, str]:
    """The orders as items, and the pipeline that makes JSON Lines of them."""
    rows = data("orders", 2_000_000 * scale, "parquet")
    copy = f"COPY (SELECT {ITEMS[spelling]} FROM {literal(rows)}) TO"
    items = made(
        f"{rows.stem}.{spelling}",
        lambda path: duckdb(f"{copy} {literal(path)} (FORMAT csv, HEADER false, QUOTE '', ESCAPE '')"),
    )
    return items, source_of(items, f", format: {spelling}") + "sinks: [file: {path: out.jsonl}]"


@contextmanager
def ion(scale: float) -> Iterator[Work]:
    items, pipeline = export("ion", scale)
    peer = BENCH / "peers" / "ion_copy.py"
    tools = {
        "Sluice": lambda folder: sluice(folder, pipeline),
        "amazon.ion": lambda _: Call([python_with("amazon.ion==0.15.0"), peer, items, "out.jsonl"]),
    }
    yield Work(tools, lambda _, folder: digest(folder / "out.jsonl"), [items])


@contextmanager
def dynamodb_json(scale: float) -> Iterator[Work]:
    items, pipeline = export("dynamodb_json", scale)
    sql = f"COPY ({UNTYPED} FROM read_ndjson({literal(items)})) TO 'out.jsonl'"
    tools = {"Sluice": lambda folder: sluice(folder, pipeline), "DuckDB": lambda _: in_duckdb(sql)}
    yield Work(tools, lambda _, folder: digest(folder / "out.jsonl"), [items])


@contextmanager
def generate(scale: float) -> Iterator[Work]:
    pipeline = f"sources: [generate: {{rows: {round(4_000_000 * scale)}}}]\nsinks: [file: {{path: out.csv}}]"
    yield Work({"Sluice": lambda folder: sluice(folder, pipeline)}, lambda _, folder: digest(folder / "out.csv"))


@contextmanager
def row_function(scale: float) -> Iterator[Work]:
    source = data("orders", 4_000_000 * scale, "csv")
    sql = f"COPY (SELECT *, email[1] AS initial FROM {literal(source)}) TO 'out.csv'"

    def with_sluice(folder: Path) -> Call:
        (folder / "Initial.java").write_text(ROW_FUNCTION, encoding="utf-8")
        return sluice(folder, source_of(source) + "transforms: [udf: Initial.java]\nsinks: [file: {path: out.csv}]")

    tools = {"Sluice": with_sluice, "DuckDB": lambda _: in_duckdb(sql)}
    yield Work(tools, lambda _, folder: digest(folder / "out.csv"), [source])


@contextmanager
def console(scale: float) -> Iterator[Work]:
    source = data("orders", 4_000_000 * scale, "jsonl")

    def with_sluice(folder: Path) -> Call:
        sluice(folder, source_of(source) + "sinks: [console]")
        return Call(["sh", "-c", '"$0" run pipeline.yaml > out.jsonl', SLUICE])

    sql = f"COPY (FROM {literal(source)}) TO 'out.jsonl'"
    tools = {"Sluice": with_sluice, "DuckDB": lambda _: in_duckdb(sql)}
    yield Work(tools, lambda _, folder: digest(folder / "out.jsonl"), [source])


WORKS: dict[str, Setup] = {
    "survey-read-ion": ion,
    "survey-read-dynamodb-json": dynamodb_json,
    "survey-generate": generate,
    "survey-row-udf": row_function,
    "survey-console": console,
}
