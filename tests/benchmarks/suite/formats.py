"""Reading and writing each file format. The other side is always plain CSV."""

import gzip
import shutil
from pathlib import Path

from .inputs import FIXED_WIDTHS, Shape, foreign_name
from .peers import duckdb, polars, read_csv, scan
from .workload import OUTPUT, SALE_TYPES, Bench, Trial, Workload, digest_of_lines, node, output, source, write_job

# Whatever the scale, since a sheet ends at row 1,048,576.
SHEET_ROWS = 200_000


def copy(path: str, types: dict[str, str] | None = None) -> Trial:
    write_job(source("rows", path, types), output("rows"))
    return Trial(duckdb(f"FROM {read_csv(path, types)}") | polars(lambda pl: scan(pl, path, types)))


def read_gzip(bench: Bench) -> Trial:
    with open(bench.inputs.sales(), "rb") as plain, gzip.open("sales.csv.gz", "wb", compresslevel=1) as packed:
        shutil.copyfileobj(plain, packed)
    return copy("sales.csv.gz")


def write_gzip(bench: Bench) -> Trial:
    sales, packed = bench.inputs.sales(), OUTPUT + ".gz"
    write_job(source("rows", sales), output("rows", packed))
    return Trial(
        duckdb(f"FROM {read_csv(sales)}", packed),
        result=lambda: digest_of_lines(gzip.decompress(Path(packed).read_bytes()).splitlines()),
    )


def read_utf16(bench: Bench) -> Trial:
    with open(bench.inputs.sales(), encoding="utf-8") as plain, open("utf16.csv", "w", encoding="utf-16") as recoded:
        shutil.copyfileobj(plain, recoded)
    write_job(source("rows", "utf16.csv"), output("rows"))
    return Trial(duckdb("FROM " + read_csv("utf16.csv", options=", encoding = 'utf-16'")))


def read_fixed_width(bench: Bench) -> Trial:
    path, widths = bench.inputs.fixed_width(), list(FIXED_WIDTHS.values())
    places = {name: (sum(widths[:at]), widths[at]) for at, name in enumerate(FIXED_WIDTHS)}
    fields = [{"name": name, "start": start + 1, "width": width} for name, (start, width) in places.items()]
    write_job(source("rows", path, fields=fields, header_row=0), output("rows"))
    cut = ", ".join(f"trim(line[{start + 1}:{start + width}]) AS {name}" for name, (start, width) in places.items())
    return Trial(
        duckdb(f"SELECT {cut} FROM read_csv('{path}', header = false, columns = {{line: 'text'}}, auto_detect = false)")
        | polars(
            lambda pl: pl.scan_csv(path, has_header=False, schema={"line": pl.String}).select(
                pl.col("line").str.slice(*place).str.strip_chars().alias(name) for name, place in places.items()
            )
        )
    )


def write_workbook(bench: Bench, path: str = "out.xlsx") -> Trial:
    write_job(
        source("sales", bench.inputs.sales(), SALE_TYPES),
        node("rows", "filter", input="sales", condition=f"order_id < {SHEET_ROWS}"),
        node("out", "xlsx_target", input="rows", path=path),
    )
    return Trial()


def read_workbook(bench: Bench) -> Trial:
    bench.mapwright(*write_workbook(bench, "sales.xlsx").arguments)
    write_job(node("rows", "xlsx_source", path="sales.xlsx", types=SALE_TYPES), output("rows"))
    return Trial()


WORKLOADS = [
    Workload("csv/text", lambda bench: copy(bench.inputs.sales())),
    Workload("csv/typed", lambda bench: copy(bench.inputs.sales(), SALE_TYPES)),
    Workload("csv/read_gzip", read_gzip),
    Workload("csv/write_gzip", write_gzip),
    Workload("csv/read_utf16", read_utf16, Shape(key=foreign_name)),
    Workload("csv/read_fixed_width", read_fixed_width),
    Workload("xlsx/write", write_workbook),
    Workload("xlsx/read", read_workbook),
]
