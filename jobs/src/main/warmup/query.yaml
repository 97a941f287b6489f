# The run from which the launcher makes its class-data archive for pipelines that have a query.
sources:
  - airbyte: {executable: sh connector.sh, config: {rows: 1}}
  - file: {path: warmup.csv, stream: items}
transforms:
  - scrub: {}
  - convert: {id: int, price: "decimal(12,2)"}
    streams: [items]
  - sql:
      name: totals
      query: SELECT a.email, SUM(price * 2) AS total FROM items JOIN a ON items.id = a.id WHERE price > 0 GROUP BY a.email ORDER BY total
sinks:
  - file: {path: "{stream}.jsonl"}
  - file: {path: out.csv}
    id: csv
    streams: [totals]
  - jdbc: {url: "jdbc:sqlite:out.db", key: [id]}
    streams: [items]
