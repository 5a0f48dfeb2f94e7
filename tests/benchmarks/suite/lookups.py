"""The three lookups, on each shape of input."""

from typing import Any

from . import inputs
from .inputs import Shape
from .peers import duckdb, polars, read_csv, scan
from .workload import SALE_TYPES, Bench, Node, Trial, Workload, node, output, source, write_job

PERIOD_TYPES = {"valid_from": "timestamp", "valid_to": "timestamp"}


def key_types(shape: Shape) -> dict[str, str]:
    return {"id": shape.key_type} if shape.key_type else {}


def sale_types(shape: Shape) -> dict[str, str]:
    return key_types(shape) | (SALE_TYPES if shape.typed else {})


def lookup(kind: str, shape: Shape, **settings: Any) -> Node:
    loose = {"ignore_case": True} if shape.mixed_case else {}
    return node("lookup", kind, input="sales", reference="known", keys=shape.key_columns, **loose, **settings)


def sql_keys(shape: Shape, table: str) -> list[str]:
    return [f"lower({table}.{key})" if shape.mixed_case else f"{table}.{key}" for key in shape.key_columns]


def same_key(shape: Shape) -> str:
    return " AND ".join(f"{left} = {right}" for left, right in zip(sql_keys(shape, "s"), sql_keys(shape, "k")))


def keyed(pl: Any, shape: Shape, path: str, types: dict[str, str]) -> Any:
    """The file, with the columns that `polars_keys` names."""
    frame = scan(pl, path, types)
    return frame.with_columns(folded=pl.col("id").str.to_lowercase()) if shape.mixed_case else frame


def polars_keys(shape: Shape) -> list[str]:
    return ["folded"] if shape.mixed_case else list(shape.key_columns)


def static_on(bench: Bench, sales: str) -> Trial:
    shape, members = bench.inputs.shape, bench.inputs.members()
    types, member_types = sale_types(shape), key_types(shape) | ({"member_key": "integer"} if shape.typed else {})
    write_job(
        source("sales", sales, types),
        source("known", members, member_types),
        lookup("static_lookup", shape, returns=["member_key", "segment"]),
        output("lookup"),
    )

    def frame(pl: Any) -> Any:
        keys = polars_keys(shape)
        known = keyed(pl, shape, members, member_types).select(*keys, "member_key", "segment")
        return keyed(pl, shape, sales, types).join(known, on=keys, how="left").drop("folded", strict=False)

    query = f"""SELECT s.*, member_key, segment
                FROM {read_csv(sales, types)} s LEFT JOIN {read_csv(members, member_types)} k ON {same_key(shape)}"""
    return Trial(duckdb(query) | polars(frame))


def static(bench: Bench) -> Trial:
    return static_on(bench, bench.inputs.sales())


def ranged(bench: Bench) -> Trial:
    shape, sales, versions = bench.inputs.shape, bench.inputs.sales(), bench.inputs.versions()
    types, version_types = sale_types(shape) | {"sold_at": "timestamp"}, key_types(shape) | PERIOD_TYPES
    period = {"at": "sold_at", "from": "valid_from", "to": "valid_to"}
    choice = {"on_multiple": "last"} if shape.overlapping else {}
    write_job(
        source("sales", sales, types),
        source("known", versions, version_types),
        lookup("range_lookup", shape, returns=["version_key"], **period, **choice),
        output("lookup"),
    )
    if shape.overlapping:
        # Joining every version in force takes minutes. So the ends of all periods cut time into pieces, each piece
        # gets its latest version, and the sales meet the pieces.
        return Trial(
            duckdb(f"""
            WITH known AS MATERIALIZED (FROM {read_csv(versions, version_types)}),
            cuts AS (SELECT id, valid_from AS cut FROM known UNION SELECT id, valid_to FROM known),
            pieces AS (
                SELECT c.id, cut, max(version_key::BIGINT) AS version_key
                FROM cuts c LEFT JOIN known k ON c.id = k.id AND cut >= valid_from AND cut < valid_to GROUP BY ALL)
            SELECT s.*, version_key
            FROM {read_csv(sales, types)} s ASOF LEFT JOIN pieces k ON s.id = k.id AND sold_at >= cut""")
        )

    def frame(pl: Any) -> Any:
        keys = polars_keys(shape)
        known = keyed(pl, shape, versions, version_types).select(*keys, "version_key", *PERIOD_TYPES).sort("valid_from")
        has_ended = (pl.col("valid_to") <= pl.col("sold_at")).fill_null(False)
        return (
            keyed(pl, shape, sales, types)
            .sort("sold_at")
            .join_asof(known, left_on="sold_at", right_on="valid_from", by=keys, check_sortedness=False)
            .with_columns(pl.when(~has_ended).then("version_key"))
            .drop("folded", *PERIOD_TYPES, strict=False)
        )

    query = f"""SELECT s.*, if(valid_to <= sold_at, NULL, version_key) AS version_key
                FROM {read_csv(sales, types)} s ASOF LEFT JOIN {read_csv(versions, version_types)} k
                ON {same_key(shape)} AND sold_at >= valid_from"""
    return Trial(duckdb(query) | polars(frame))


def dynamic(bench: Bench) -> Trial:
    shape, sales, members = bench.inputs.shape, bench.inputs.sales(), bench.inputs.members()
    types = sale_types(shape)
    write_job(
        source("sales", sales, types),
        source("known", members, key_types(shape)),
        lookup("dynamic_lookup", shape, columns=["city"]),
        output("lookup"),
    )

    # No city is null, so a null stands for a key that has not been seen.
    def frame(pl: Any) -> Any:
        keys = polars_keys(shape)
        known = keyed(pl, shape, members, key_types(shape)).select(*keys, held="city")
        held = pl.col("held")
        flag = pl.when(held.is_null()).then(pl.lit("insert")).when(held == pl.col("city")).then(pl.lit("unchanged"))
        return (
            keyed(pl, shape, sales, types)
            .join(known, on=keys, how="left", maintain_order="left")
            .with_columns(held=pl.coalesce(pl.col("city").shift().over(keys), held))
            .with_columns(row_flag=flag.otherwise(pl.lit("update")))
            .drop("folded", "held", strict=False)
        )

    query = f"""
        SELECT * EXCLUDE (held), CASE WHEN held IS NULL THEN 'insert' WHEN held = city THEN 'unchanged' ELSE 'update' END
                                 AS row_flag
        FROM (SELECT s.*, coalesce(lag(s.city) OVER by_key, k.city) AS held
              FROM {read_csv(sales, types)} s LEFT JOIN {read_csv(members, key_types(shape))} k ON {same_key(shape)}
              WINDOW by_key AS (PARTITION BY {", ".join(sql_keys(shape, "s"))} ORDER BY order_id::BIGINT))"""
    return Trial(duckdb(query) | polars(frame))


def ten_in_a_row(bench: Bench) -> Trial:
    sales, members = bench.inputs.sales(), bench.inputs.members()
    returned = {f"found{step}": ("member_key", "name", "segment")[step % 3] for step in range(10)}
    wires = ["sales", *returned]
    steps = [
        node(name, "static_lookup", input=wire, reference="known", keys=["id"], returns=[{"from": column, "to": name}])
        for wire, (name, column) in zip(wires, returned.items())
    ]
    write_job(source("sales", sales), source("known", members), *steps, output(wires[-1]))

    def frame(pl: Any) -> Any:
        rows, known = scan(pl, sales), scan(pl, members).cache()
        for name, column in returned.items():
            rows = rows.join(known.select("id", pl.col(column).alias(name)), on="id", how="left")
        return rows

    query = f"""WITH known AS MATERIALIZED (FROM {read_csv(members)})
                SELECT s.*, {", ".join(f"{name}.{column} AS {name}" for name, column in returned.items())}
                FROM {read_csv(sales)} s {" ".join(f"LEFT JOIN known {name} ON s.id = {name}.id" for name in returned)}"""
    return Trial(duckdb(query) | polars(frame))


SHAPES = {
    "text_key": Shape(),
    "integer_key": Shape(key=inputs.integer, key_type="integer"),
    "uuid_key": Shape(key=inputs.random_uuid),
    "long_key": Shape(key=inputs.long_path),
    "three_part_key": Shape(key=inputs.three_parts, key_columns=("region", "branch", "account")),
    "hot_key": Shape(hot_share=0.9),
    "ignore_case": Shape(key=inputs.foreign_name, mixed_case=True),
    "long_notes": Shape(long_notes=True),
    "typed": Shape(typed=True),
}

WORKLOADS = [
    *(
        Workload(f"{kind}/{name}", prepare, shape)
        for name, shape in SHAPES.items()
        for kind, prepare in {"static": static, "range": ranged, "dynamic": dynamic}.items()
    ),
    Workload("range/1000_versions", ranged, Shape(versions=1000)),
    Workload("range/overlapping", ranged, Shape(versions=200, overlapping=True)),
    Workload("static/200_columns", lambda bench: static_on(bench, bench.inputs.wide())),
    Workload("static/1000_files", lambda bench: static_on(bench, bench.inputs.small_files())),
    Workload("static/ten_in_a_row", ten_in_a_row),
]
