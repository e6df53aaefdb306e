#!/usr/bin/env python3
"""Check that the command parses third-party board files and gives the expected results."""

from __future__ import annotations

import argparse
import csv
import json
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

GOALS = {"princeton": "standard", "school42": "snail"}

# The substrings that an error message must contain, by the case's `message_names` value.
EXPECTED_SUBSTRINGS = {
    "the snail goal, which it can reach": ["snail"],
    "two tiles whose swap makes it solvable": ["14", "15"],
    "why": ["cannot pass"],
    "2x3 or 3x2, and --size": ["2x3", "3x2", "--size"],
    "the missing blank": ["blank is missing"],
    "5 repeated and 6 missing": ["5 is repeated", "6 is missing"],
    "line 2": ["line 2"],
    "what was expected": ["expected"],
}

# The subcommands whose cases in input-cases.jsonl are run.
SUBCOMMANDS = {"solve", "check"}

# The name of a case, and its failure message or None.
CaseResult = tuple[str, str | None]


@dataclass(frozen=True)
class Checker:
    binary: Path
    shared: Path

    def run_solve(self, *args: str | Path, text: str = "") -> subprocess.CompletedProcess[str]:
        command = [self.binary, "solve", *args]
        return subprocess.run(
            command, input=text, capture_output=True, encoding="utf-8", check=False, timeout=900
        )

    def collect_records(self, *args: str | Path, text: str = "") -> list[dict[str, str]]:
        run = self.run_solve("--format", "csv", *args, text=text)
        if run.returncode not in (0, 1, 3):
            print(run.stderr, end="", file=sys.stderr)
            return []
        return list(csv.DictReader(run.stdout.splitlines()))

    def check_typed_boards(self) -> Iterator[CaseResult]:
        lines = (self.shared / "typed-boards.jsonl").read_text(encoding="utf-8").splitlines()
        for case in map(json.loads, lines):
            as_json = ["--format", "json"] if "length" in case else []
            run = self.run_solve(*case["args"], *as_json, text=case["input"])
            output = run.stdout + run.stderr
            if run.returncode != case["exit"]:
                is_correct = False
            elif as_json:
                is_correct = json.loads(run.stdout)["length"] == case["length"]
            else:
                is_correct = all(
                    substring in output for substring in EXPECTED_SUBSTRINGS[case["message_names"]]
                )
            yield case["case"], None if is_correct else f"exit {run.returncode}: {output}"

    def check_input_cases(self) -> Iterator[CaseResult]:
        lines = (self.shared / "input-cases.jsonl").read_text(encoding="utf-8").splitlines()
        for case in map(json.loads, lines):
            if case["args"][0] not in SUBCOMMANDS:
                continue
            with tempfile.TemporaryDirectory() as directory:
                for name, text in case.get("files", {}).items():
                    Path(directory, name).write_text(text, encoding="utf-8")
                run = subprocess.run(
                    [self.binary, *case["args"], "--format", "json"],
                    input=case["input"],
                    cwd=directory,
                    capture_output=True,
                    encoding="utf-8",
                    check=False,
                    timeout=900,
                )
            failure = f"exit {run.returncode}: {run.stdout}{run.stderr}"
            yield case["case"], None if is_expected_result(case, run) else failure

    def check_course_files(self, course: str) -> Iterator[CaseResult]:
        directory = self.shared / "data/files" / course
        expected = {row["file"]: row for row in read_rows(Path(f"{directory}-expected.csv"))}
        for name in sorted(expected.keys() | {path.name for path in directory.iterdir()}):
            records = self.collect_records(directory / name, "--goal", GOALS[course])
            yield f"{course}/{name}", describe_mismatch(records, expected[name])

    def check_korf_files(self) -> Iterator[CaseResult]:
        """Check that each file has the boards of korf100.csv, by comparing their solutions."""
        search_options = ["--goal", "blank-first", "--heuristic", "manhattan", "--weight", "5"]

        def collect_solutions(path: Path) -> dict[str, str]:
            records = self.collect_records(path, *search_options)
            return {record["name"]: record["tiles"] for record in records if record["tiles"]}

        expected = collect_solutions(self.shared / "data/suites/korf100.csv")
        for path in sorted((self.shared / "data/files/korf").iterdir()):
            is_correct = len(expected) == 100 and collect_solutions(path) == expected
            yield f"korf/{path.name}", None if is_correct else "not the 100 boards of korf100.csv"


def is_expected_result(case: dict[str, Any], run: subprocess.CompletedProcess[str]) -> bool:
    """Whether `run` gave the expected fields, or an allowed refusal in the form "cause; fix"."""
    expected = case["expected"]
    if run.returncode == 2:
        is_allowed = expected == "refusal" or case.get("refusal_allowed", False)
        cause, _, fix = run.stderr.partition("; ")
        return bool(is_allowed and cause and fix.strip() and not run.stdout)
    if run.returncode != 0 or expected == "refusal":
        return False
    records = [json.loads(line) for line in run.stdout.splitlines()]
    if "lengths" in expected:
        return bool([record["length"] for record in records] == expected["lengths"])
    return len(records) == 1 and all(records[0].get(key) == expected[key] for key in expected)


def read_rows(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def describe_mismatch(records: list[dict[str, str]], expected: dict[str, str]) -> str | None:
    if len(records) != 1:
        return f"{len(records)} boards"
    record = records[0]
    fields = ["rows", "cols", "status"] + (["length"] if expected["length"] else [])
    mismatches = [
        f"{key} {record[key]}, not {expected[key]}"
        for key in fields
        if record[key] != expected[key]
    ]
    return "; ".join(mismatches) or None


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path, help="the tilestar command")
    parser.add_argument("shared", type=Path, help="the directory with the .jsonl cases and data/")
    args = parser.parse_args()
    checker = Checker(args.binary.resolve(), args.shared)
    results = [
        *checker.check_typed_boards(),
        *checker.check_input_cases(),
        *checker.check_korf_files(),
    ]
    for course in GOALS:
        results += checker.check_course_files(course)
    failures = [f"{name}: {message}" for name, message in results if message]
    print(*failures, f"{len(results) - len(failures)} of {len(results)} inputs correct", sep="\n")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
