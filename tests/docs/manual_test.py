"""Holds the manual against the program: its commands, its made pages and its links."""

import os
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
# Their commands work as they stand, one after another, in an empty folder.
WALKS = ["README.md", "docs/tutorial.md", "docs/recipes.md"]
STEP = re.compile(r"^```(?:\w+ file=(?P<file>\S+)|output)\n(?P<text>.*?)^```|^    (?P<command>mapwright [^\n]*)", re.M | re.S)


def printed(command, folder=None):
    environment = {**os.environ, "XDG_STATE_HOME": f"{folder}/state"} if folder else None
    done = subprocess.run(command, shell=True, cwd=folder, env=environment, capture_output=True, text=True)
    if done.returncode != 0:
        raise AssertionError(f"{command} ended with {done.returncode}: {done.stderr}")
    return done.stdout


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.M)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


class Manual(unittest.TestCase):
    def test_the_walks_run_and_print_what_they_show(self):
        for name in WALKS:
            with self.subTest(name), tempfile.TemporaryDirectory() as folder:
                outputs = []
                for step in STEP.finditer((ROOT / name).read_text()):
                    if step["command"]:
                        outputs.append(printed(step["command"], folder))
                    elif step["file"]:
                        Path(folder, step["file"]).write_text(step["text"])
                    else:
                        self.assertIn(step["text"].strip(), outputs[-1])
                self.assertGreaterEqual(len(outputs), 3)

    def test_every_other_command_and_option_exists(self):
        calls = {}
        for page in PAGES:
            for command, rest in re.findall(r"(?:^    |`)mapwright ([a-z]+)([^`#\n]*)", page.read_text(), re.M):
                calls.setdefault(command, set()).update(re.findall(r"--[a-z-]+", rest))
        self.assertIn("--pushdown", calls["run"])
        for command, options in calls.items():
            with self.subTest(command):
                self.assertIn(f"  {command} ", printed("mapwright --help"))
                self.assertLessEqual(options, set(re.findall(r"--[a-z-]+", printed(f"mapwright {command} --help"))))

    def test_the_node_reference_is_current(self):
        page = (ROOT / "docs/node-reference.md").read_text()
        self.assertEqual(page, printed("mapwright nodes"), "Run: mapwright nodes > docs/node-reference.md")

    def test_every_link_leads_somewhere(self):
        broken = []
        for page in PAGES:
            prose = re.sub(r"`[^`\n]*`|\n    .*", "", page.read_text())
            for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
                target = page.parent / path if path else page
                if not target.exists() or (anchor and anchor not in anchors_of(target)):
                    broken.append(f"{page.name}: {path}#{anchor}")
        self.assertEqual(broken, [])


if __name__ == "__main__":
    unittest.main()
