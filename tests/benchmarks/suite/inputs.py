"""Writes the input files. One shape and size always give the same bytes."""

import hashlib
import uuid
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path
from random import Random

START = datetime(2021, 1, 1)
DAYS = 1000
SECONDS = DAYS * 86400
SEGMENTS = ["home", "office", "school", "trade", "export"]
WIDE_COLUMNS = [f"c{number}" for number in range(200)]
FIXED_WIDTHS = {"order_id": 10, "id": 12, "product": 8, "sold_at": 19, "amount": 9}


def code(number: int) -> str:
    return f"K-{number:08}"


def integer(number: int) -> str:
    return str(number * 7919 % 2_147_483_647)


def random_uuid(number: int) -> str:
    return str(uuid.UUID(bytes=hashlib.md5(str(number).encode()).digest(), version=4))


def long_path(number: int) -> str:
    return f"https://accounts.example.com/organisations/europe/customers/by-number/{number:012}/profile"


def three_parts(number: int) -> str:
    return f"region {number % 13},{number // 13 % 1000},A{number // 13000}"


def foreign_name(number: int) -> str:
    return f"{('Ærøskøbing', 'Дмитрий', 'Ελλάδα', 'Žluťoučký', '東京 Ōta')[number % 5]} {number}"


@dataclass(frozen=True)
class Shape:
    key: Callable[[int], str] = code
    key_columns: tuple[str, ...] = ("id",)
    # The declared type of a key that has one column.
    key_type: str | None = None
    # Half of the sales spell their key in capitals.
    mixed_case: bool = False
    # The share of the sales that have the first key.
    hot_share: float = 0.0
    long_notes: bool = False
    versions: int = 2
    # Versions last for a random time, so that hundreds are in force at once.
    overlapping: bool = False
    typed: bool = False


def write_lines(path: Path, header: str, lines: Iterable[str]) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        file.write(header + "\n")
        file.writelines(lines)


class Inputs:
    """The files of one shape in one folder. Each is written when it is first asked for, and its name returned."""

    def __init__(self, folder: Path, shape: Shape, rows: int) -> None:
        self.folder = folder
        self.shape = shape
        self.rows = rows
        self.known = max(rows * 2 // 5 // shape.versions, 2)
        # One key in twenty is in no reference.
        self.keys = [shape.key(number) for number in range(self.known + self.known // 20 + 1)]
        self.key_header = ",".join(shape.key_columns)
        folder.mkdir(exist_ok=True)

    def sales(self) -> str:
        # The note comes first, so that the last line of a record has all that a lookup used and added.
        header = f"note,order_id,{self.key_header},product,sold_at,quantity,amount,city"
        return self._file("sales.csv", header, self._sales())

    def members(self) -> str:
        def lines() -> Iterator[str]:
            for number in Random(2).sample(range(self.known), self.known):
                yield f"{number + 1},{self.keys[number]},Member {number},Town {number % 3000},{SEGMENTS[number % 5]}\n"

        return self._file("members.csv", f"member_key,{self.key_header},name,city,segment", lines())

    def versions(self) -> str:
        def lines() -> Iterator[str]:
            random = Random(3)
            count = self.shape.versions
            starts = [START + timedelta(seconds=SECONDS * version // count + 3600) for version in range(count)]
            for version, start in enumerate(starts):
                period = f"{start},{starts[version + 1] if version + 1 < count else ''}"
                for number in range(self.known):
                    if self.shape.overlapping:
                        period = f"{start},{start + timedelta(seconds=1 + random.randrange(SECONDS // 2))}"
                    yield f"{number * count + version + 1},{self.keys[number]},{period}\n"

        return self._file("versions.csv", f"version_key,{self.key_header},valid_from,valid_to", lines())

    def changes(self) -> str:
        """As many as there are members, in time order; a third move to another city, and keys repeat."""

        def lines() -> Iterator[str]:
            random = Random(4)
            for row in range(self.known):
                number = random.randrange(len(self.keys))
                city = number % 3000 + (random.random() < 0.33)
                at = START + timedelta(seconds=row)
                yield f"{self.keys[number]},Member {number},Town {city},{SEGMENTS[number % 5]},{at}\n"

        return self._file("changes.csv", f"{self.key_header},name,city,segment,changed_at", lines())

    def wide(self) -> str:
        def lines() -> Iterator[str]:
            random = Random(5)
            cells = ["", "yes", "no", *map(str, range(0, 90000, 97)), *(f"word {number}" for number in range(300))]
            rests = [",".join(random.choices(cells, k=len(WIDE_COLUMNS))) for _ in range(min(self.rows, 1000))]
            for _ in range(max(self.rows // 20, 10)):
                yield f"{random.choice(self.keys)},{random.choice(rests)}\n"

        return self._file("wide.csv", ",".join([self.key_header, *WIDE_COLUMNS]), lines())

    def small_files(self) -> str:
        """A tenth of the sales in up to 1,000 files. Returns their pattern."""
        if not (self.folder / "parts").exists():
            (self.folder / "parts").mkdir()
            count = min(self.rows, 1000)
            with (self.folder / self.sales()).open(encoding="utf-8") as sales:
                header = next(sales).rstrip()
                for part in range(count):
                    lines = [next(sales) for _ in range(max(self.rows // 10 // count, 1))]
                    write_lines(self.folder / f"parts/{part:04}.csv", header, lines)
        return "parts/*.csv"

    def fixed_width(self) -> str:
        def lines() -> Iterator[str]:
            layout = "".join(f"{{:<{width}}}" for width in FIXED_WIDTHS.values()) + "\n"
            for row in range(self.rows):
                at = f"2022-03-{row % 28 + 1:02} 10:00:00"
                yield layout.format(row, self.keys[row % self.known], f"P{row % 5000}", at, f"{row % 900}.25")

        path = self.folder / "fixed.txt"
        if not path.exists():
            with path.open("w", encoding="utf-8") as file:
                file.writelines(lines())
        return path.name

    def _file(self, name: str, header: str, lines: Iterable[str]) -> str:
        if not (self.folder / name).exists():
            write_lines(self.folder / name, header, lines)
        return name

    def _sales(self) -> Iterator[str]:
        random = Random(1)
        pool = min(self.rows, 50_000)
        days = [f"{START + timedelta(days=day):%Y-%m-%d}" for day in range(DAYS)]
        clocks = [f"{at // 3600:02}:{at // 60 % 60:02}:{at % 60:02}" for at in random.choices(range(86400), k=pool)]
        sums = [f"{random.randint(1, 12)},{random.randrange(2000)}.{random.randrange(100):02}" for _ in range(pool)]
        notes = ["shop"] * 8 + ["phone", '"call first, then ring"']
        if self.shape.long_notes:
            words = [
                "parcel",
                "left",
                "with",
                "the",
                "neighbour,",
                '""urgent""',
                "door",
                "again.\n",
                "customer",
                "asked",
            ]
            notes = [f'"{" ".join(random.choices(words, k=random.randint(10, 60)))}, end"' for _ in range(200)]
        for first in range(0, self.rows, pool):
            count = min(pool, self.rows - first)
            numbers = random.choices(range(len(self.keys)), k=count)
            if self.shape.hot_share:
                numbers = [0 if random.random() < self.shape.hot_share else number for number in numbers]
            keys = [self.keys[number] for number in numbers]
            if self.shape.mixed_case:
                keys[::2] = [key.upper() for key in keys[::2]]
            drawn = [random.choices(values, k=count) for values in (notes, range(5000), days, clocks, sums, (0, 0, 1))]
            yield "".join(
                f"{note},{row},{key},P{product},{day} {clock},{sold},Town {number % 3000 + moved}\n"
                for row, number, key, note, product, day, clock, sold, moved in zip(
                    range(first, self.rows), numbers, keys, *drawn
                )
            )
