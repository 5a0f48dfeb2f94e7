#!/usr/bin/python3
"""The schema agrees with `mapwright check`. Debian's own Python is named, since it is the one with jsonschema."""

import json
import os
import re
import subprocess
import unittest
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from jsonschema import Draft7Validator
from support import MAPWRIGHT, SOURCE, FolderTest, output_of

Json = dict[str, Any]

CASES = Path(os.environ["MAPWRIGHT_CASES"])
SCHEMA = output_of(MAPWRIGHT, "schema")
VALIDATOR = Draft7Validator(json.loads(SCHEMA))


def faults_of(job: Json) -> list[str]:
    return [f"{error.json_path}: {error.message}" for error in VALIDATOR.iter_errors(job)]


def valid_jobs_of(case: Path) -> Iterator[tuple[str, Json]]:
    """A case is a script and then its files. A job that some step expects to be refused is left out."""
    script, *files = re.split(r"^-- (\S+) --\n", case.read_text(), flags=re.MULTILINE)
    steps = re.split(r"^\$ ", script, flags=re.MULTILINE)
    accepted = [step.partition("\n")[0] for step in steps if not re.search(r"^\[2\]$", step, re.MULTILINE)]
    refused = [step.partition("\n")[0] for step in steps if re.search(r"^\[2\]$", step, re.MULTILINE)]
    for name, text in zip(files[::2], files[1::2]):
        is_wrong = any(name in step for step in refused) and not any(name in step for step in accepted)
        if name.endswith(".job.json") and not is_wrong:
            job = json.loads(text)
            yield name, {"format": 1} | ({"nodes": job} if isinstance(job, list) else job)


def job_with(source: Json | None = None, target: Json | None = None, connection: Json | None = None) -> Json:
    load = {"id": "load", "type": "table_target", "input": "rows", "connection": "dw", "table": "t"}
    return {
        "format": 1,
        "parameters": {"wait": 5},
        "connections": {"dw": {"driver": "sqlite", "database": "dw.sqlite"} | (connection or {})},
        "nodes": [{"id": "rows", "type": "csv_source", "path": "rows.csv"} | (source or {}), load | (target or {})],
    }


class JobSchemaTest(FolderTest):
    def status_of_check(self, job: Json) -> int:
        (self.folder / "rows.csv").write_text("id,city\n1,Oslo\n")
        (self.folder / "a.job.json").write_text(json.dumps(job))
        return subprocess.run([MAPWRIGHT, "check", "a.job.json"], cwd=self.folder, capture_output=True).returncode

    def test_is_a_schema(self) -> None:
        Draft7Validator.check_schema(json.loads(SCHEMA))

    def test_published_copy_is_current(self) -> None:
        published = (SOURCE / "resources/job.schema.json").read_text()
        self.assertTrue(published == SCHEMA, "Run: mapwright schema > resources/job.schema.json")

    def test_examples_are_valid(self) -> None:
        jobs = list((SOURCE / "resources/examples").rglob("*.job.json"))
        self.assertTrue(jobs)
        for job in jobs:
            with self.subTest(job.name):
                self.assertEqual(faults_of(json.loads(job.read_text())), [])

    @unittest.skipUnless(CASES.is_dir(), "there is no folder of acceptance cases")
    def test_jobs_of_the_cases_are_valid(self) -> None:
        jobs = {f"{case.name}: {name}": job for case in CASES.rglob("*.case") for name, job in valid_jobs_of(case)}
        self.assertTrue(jobs)
        print(f"{len(jobs)} jobs of cases")
        for name, job in jobs.items():
            with self.subTest(name):
                self.assertEqual(faults_of(job), [])

    def test_both_accept(self) -> None:
        jobs = {
            "plain": job_with(),
            "naming its schema": {"$schema": "job.schema.json"} | job_with(),
            "null for a default": job_with(source={"types": None}, target={"mode": None}),
            "a setting of its mode": job_with(target={"mode": "upsert", "keys": ["id"], "full_snapshot": True}),
            "a parameter for a count": job_with(connection={"lock_timeout": "${wait}"}),
            "a percentage": job_with(source={"max_rejects": "2.5%"}),
        }
        for name, job in jobs.items():
            with self.subTest(name):
                self.assertEqual((faults_of(job), self.status_of_check(job)), ([], 0))

    def test_both_refuse(self) -> None:
        jobs = {
            "another format": job_with() | {"format": 2},
            "an unknown part": job_with() | {"node": []},
            "a schema that is no text": job_with() | {"$schema": 7},
            "an unknown type": job_with(source={"type": "csv"}),
            "an unknown setting": job_with(source={"pth": "rows.csv"}),
            "no path": job_with(source={"path": None}),
            "no wire": job_with(target={"input": None}),
            "a wrong limit": job_with(source={"max_rejects": "few"}),
            "an unknown choice": job_with(target={"mode": "merge"}),
            "a wrong pair": job_with(target={"mode": "upsert", "keys": [{"to": "id"}]}),
            "a setting of another mode": job_with(target={"mode": "append", "full_snapshot": True}),
            "a setting of another driver": job_with(connection={"user": "me"}),
            "a password": job_with(connection={"password": "x"}),
        }
        for name, job in jobs.items():
            with self.subTest(name):
                self.assertNotEqual(faults_of(job), [])
                self.assertEqual(self.status_of_check(job), 2)


if __name__ == "__main__":
    unittest.main()
