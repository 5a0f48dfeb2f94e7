"""Each transform, between a CSV source of the sales and a CSV target."""

from collections.abc import Callable
from typing import Any

from .peers import duckdb, polars, read_csv, scan
from .workload import (
    SALE_TYPES,
    Bench,
    Trial,
    Workload,
    node,
    output,
    output_in_any_order,
    output_in_order,
    source,
    write_job,
)


def transform(
    name: str,
    settings: dict[str, Any],
    query: str,
    frame: Callable[[Any, Any], Any] | None = None,
    *,
    typed: tuple[str, ...] = (),
    port: str = "out",
    ordered: bool = False,
) -> Workload:
    """The name starts with the node's type. `query` reads `sales`, and `frame` takes Polars and the sales."""

    def prepare(bench: Bench) -> Trial:
        sales, types = bench.inputs.sales(), {column: SALE_TYPES[column] for column in typed}
        step = node("step", name.partition("/")[0], **({"input": "sales"} | settings))
        write_job(source("sales", sales, types), step, output(f"step.{port}"))
        peers = duckdb(f"WITH sales AS (FROM {read_csv(sales, types)}) {query}", keeps_order=ordered)
        if frame:
            peers |= polars(lambda pl: frame(pl, scan(pl, sales, types)), keeps_order=ordered)
        return Trial(peers, result=output_in_order if ordered else output_in_any_order)

    return Workload(name, prepare)


def named(values: dict[str, str]) -> list[dict[str, str]]:
    return [{"name": name, "value": value} for name, value in values.items()]


def listed(values: dict[str, str]) -> str:
    return ", ".join(f"{value} AS {name}" for name, value in values.items())


def derive(name: str, values: dict[str, str], frame: Callable[[Any, Any], Any] | None, *typed: str) -> Workload:
    """For expressions that DuckDB reads as Mapwright does."""
    return transform(
        f"derive/{name}", {"columns": named(values)}, f"SELECT *, {listed(values)} FROM sales", frame, typed=typed
    )


def aggregate(name: str, key: str) -> Workload:
    values = {"sales": "count(*)", "total": "sum(amount)", "most": "max(quantity)"}
    return transform(
        f"aggregate/{name}",
        {"group_by": [key], "columns": named(values)},
        f"SELECT {key}, {listed(values)} FROM sales GROUP BY {key}",
        lambda pl, sales: sales.group_by(key).agg(sales=pl.len(), total=pl.sum("amount"), most=pl.max("quantity")),
        typed=("quantity", "amount"),
    )


WORKLOADS = [
    derive(
        "numbers",
        {"total": "quantity * amount", "size": "CASE WHEN quantity > 6 THEN 'large' ELSE 'small' END"},
        lambda pl, sales: sales.with_columns(
            total=pl.col("quantity") * pl.col("amount"),
            size=pl.when(pl.col("quantity") > 6).then(pl.lit("large")).otherwise(pl.lit("small")),
        ),
        "quantity",
        "amount",
    ),
    derive(
        "text",
        {"label": "upper(city) || '/' || substr(id, 3, 6)", "short": "replace(city, 'Town ', 'T')"},
        lambda pl, sales: sales.with_columns(
            label=pl.col("city").str.to_uppercase() + "/" + pl.col("id").str.slice(2, 6),
            short=pl.col("city").str.replace_all("Town ", "T", literal=True),
        ),
    ),
    derive(
        "patterns",
        {"number": "regexp_replace(id, '^K-0*', 'N')", "odd": "city LIKE '%1_'"},
        lambda pl, sales: sales.with_columns(
            number=pl.col("id").str.replace("^K-0*", "N"), odd=pl.col("city").str.contains("1.$")
        ),
    ),
    derive(
        "times",
        {"sold_in": "extract(year FROM sold_at)", "due": "sold_at + INTERVAL '30 days'"},
        lambda pl, sales: sales.with_columns(
            sold_in=pl.col("sold_at").dt.year(), due=pl.col("sold_at") + pl.duration(days=30)
        ),
        "sold_at",
    ),
    derive("md5", {"digest": "md5(id || product)"}, None),
    transform(
        "filter",
        {"condition": "quantity > 9 AND amount < 1000"},
        "FROM sales WHERE quantity > 9 AND amount < 1000",
        lambda pl, sales: sales.filter(pl.col("quantity") > 9, pl.col("amount") < 1000),
        typed=("quantity", "amount"),
    ),
    transform(
        "route",
        {"routes": [{"port": "phone", "condition": "note = 'phone'"}, {"port": "bulk", "condition": "quantity > 6"}]},
        "FROM sales WHERE note <> 'phone' AND quantity > 6",
        lambda pl, sales: sales.filter(pl.col("note") != "phone", pl.col("quantity") > 6),
        typed=("quantity",),
        port="bulk",
    ),
    transform(
        "assert",
        {"condition": "quantity > 0"},
        "FROM sales WHERE if(quantity > 0, true, error('none sold'))",
        typed=("quantity",),
    ),
    transform(
        "select",
        {"columns": ["id", {"from": "amount", "to": "paid"}]},
        "SELECT id, amount AS paid FROM sales",
        lambda pl, sales: sales.select("id", paid="amount"),
    ),
    transform(
        "union",
        {"input": ["sales", "sales"]},
        "FROM sales UNION ALL FROM sales",
        lambda pl, sales: pl.concat([sales, sales]),
    ),
    transform(
        "unpivot",
        {"columns": ["amount", "city"], "name_to": "field", "value_to": "held"},
        "UNPIVOT sales ON amount, city INTO NAME field VALUE held",
        lambda pl, sales: sales.unpivot(
            ["amount", "city"],
            variable_name="field",
            value_name="held",
            index=["note", "order_id", "id", "product", "sold_at", "quantity"],
        ),
    ),
    transform(
        "sort",
        {"by": ["sold_at", "order_id"]},
        "FROM sales ORDER BY sold_at, order_id",
        lambda pl, sales: sales.sort("sold_at", "order_id"),
        typed=("sold_at", "order_id"),
        ordered=True,
    ),
    transform(
        "deduplicate",
        {"keys": ["id"], "order_by": "order_id"},
        "SELECT unnest(arg_max(sales, order_id)) FROM sales GROUP BY id",
        lambda pl, sales: sales.filter(pl.col("order_id") == pl.max("order_id").over("id")),
        typed=("order_id",),
    ),
    aggregate("few_groups", "product"),
    aggregate("many_groups", "id"),
]
