"""Compiles summary.tex with pdflatex, for many solvers and for names in many writing systems.

Usage: check_latex.py BIN [OUTPUT_DIRECTORY]

Fails on a LaTeX error, a missing glyph, or a table that is wider or taller than the page.
"""

import csv
import re
import string
import subprocess
import sys
import tempfile
from pathlib import Path

DOCUMENT = r"\documentclass{article}\begin{document}\input{summary}\end{document}"
LAYOUT_WARNING = re.compile(r"^Overfull.*|.*Float too large.*|^Missing character.*", re.MULTILINE)

HEURISTICS = ["misplaced", "manhattan", "euclidean", "linear-conflict"]
MANY_SOLVERS = [
    f"astar:{heuristic}:{1 + step / 8}" for heuristic in HEURISTICS for step in range(11)
]
SAMPLE_NAMES = [
    "średnio trudnę Ąą Đđ þð «ß»",
    "tre\u0300s facile",
    "очень легко",
    "简单 εύκολο سهل dễ 🙂",
    string.punctuation,
    "[a] *b -- ''c'' !` ?` ,,",
    "W" * 40,
    "a long difficulty name with many words in it",
]
# Latin letters and symbols, which include every character that pdfLaTeX defines by default.
CODE_POINTS = [
    *range(0xA0, 0x300),
    *range(0x1E00, 0x1F00),
    *range(0x2000, 0x2200),
    *[0xE3F, 0x2329, 0x232A, 0x2422, 0x2423, 0x25E6, 0x25EF, 0x266A, 0x27E8, 0x27E9],
    *range(0xFB00, 0xFB07),
]


def check_report(binary: Path, directory: Path, names: list[str], arguments: list[str]) -> None:
    """Runs `bench` with `arguments` on one board for each of `names`, and compiles its tables."""
    directory.mkdir(parents=True)
    with (directory / "suite.csv").open("w", encoding="utf-8", newline="") as suite:
        rows = [["difficulty", "board"], *([name, "120453786"] for name in names)]
        csv.writer(suite, quoting=csv.QUOTE_ALL).writerows(rows)
    (directory / "document.tex").write_text(DOCUMENT, encoding="utf-8")
    for command in [
        [str(binary), "bench", "suite.csv", "--out", ".", *arguments],
        ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "document.tex"],
    ]:
        result = subprocess.run(
            command, cwd=directory, capture_output=True, errors="replace", timeout=300, check=False
        )
        if result.returncode != 0:
            sys.exit(f"{directory.name}: {command[0]} failed\n{result.stdout}{result.stderr}")
    log = (directory / "document.log").read_text(encoding="utf-8", errors="replace")
    if warnings := LAYOUT_WARNING.findall(log):
        sys.exit("\n".join([f"{directory.name}:", *warnings]))
    print(f"{directory.name}: passed")


def main() -> None:
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    binary = Path(sys.argv[1]).resolve()
    with tempfile.TemporaryDirectory() as temporary_directory:
        root = Path(sys.argv[2] if len(sys.argv) == 3 else temporary_directory)
        arguments = ["--solvers", ",".join(MANY_SOLVERS), "--repeat", "2", "--shard", "1/2"]
        check_report(binary, root / "solvers", [f"level {n}" for n in range(100)], arguments)
        arguments = ["--solvers", "manhattan,greedy,idastar:linear-conflict"]
        check_report(binary, root / "names", SAMPLE_NAMES, arguments)
        # A table has at most 36 difficulties, and a name at most 40 characters.
        characters = "".join(map(chr, CODE_POINTS))
        names = [characters[start : start + 39] for start in range(0, len(characters), 39)]
        check_report(binary, root / "characters", names, ["--solvers", "manhattan"])


if __name__ == "__main__":
    main()
