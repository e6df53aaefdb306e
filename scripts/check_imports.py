"""Fails if a file in src/ imports from a higher layer, or if two files import each other."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

SOURCE = Path(__file__).resolve().parent.parent / "src"
# A module may import only from those after it.
LAYERS = ["report", "harness", "api", "tiles", "maze", "search", "util"]

ItemPath = tuple[str, ...]


def expand_use_tree(tree: str) -> Iterator[ItemPath]:
    """Yields the paths of a `use` tree such as `a::{b, c::{d, e}}`."""
    prefix, brace, rest = tree.partition("{")
    if not brace:
        segments = tree.split(" as ")[0].strip().split("::")
        yield tuple(segment for segment in segments if segment != "self")
        return
    depth, start = 0, 0
    for index, character in enumerate(rest):
        depth += {"{": 1, "}": -1}.get(character, 0)
        if (character == "," and depth == 0) or depth < 0:
            if rest[start:index].strip():
                yield from expand_use_tree(prefix + rest[start:index].strip())
            start = index + 1


def read_imports(module: ItemPath, text: str) -> Iterator[tuple[ItemPath, bool]]:
    """Yields the absolute path of each top-level import, and whether it is a re-export."""
    for visibility, tree in re.findall(
        r"^(pub[^ ]*(?: [^ ]*\))? )?use ([^;]*);", text, re.MULTILINE
    ):
        for path in expand_use_tree(tree):
            base = () if path[0] == "crate" else module
            while path and path[0] in ("crate", "super"):
                base, path = base[:-1], path[1:]
            yield base + path, bool(visibility)


def find_violations() -> Iterator[str]:
    files = {
        tuple(
            part
            for part in file.relative_to(SOURCE).with_suffix("").parts
            if part not in ("mod", "lib", "main")
        ): file
        for file in SOURCE.rglob("*.rs")
        if file.name != "tests.rs"
    }
    imports = {}
    for module, file in files.items():
        text = file.read_text()
        # The command is a crate of its own.
        imports[module] = list(
            read_imports(
                module,
                text.replace("use crate::", "use crate::cli::") if module[:1] == ("cli",) else text,
            )
        )

    def find_definition(path: ItemPath) -> ItemPath | None:
        if path in files:
            return path
        if len(path) < 2 and path not in [item[-1:] for item, _ in imports[()]]:
            return None
        if path[:-1] not in files:
            return (
                find_definition(path[:-1]) if path[:-2] in files and path[-2][0].isupper() else None
            )
        sources = (
            item for item, _ in imports[path[:-1]] if item[-1:] == path[-1:] and item != path
        )
        source = next(sources, None)
        return path[:-1] if source is None else find_definition(source)

    edges = {
        (module, target)
        for module, items in imports.items()
        for item, is_reexport in items
        if not is_reexport and (target := find_definition(item)) and target != module
    }
    for module, target in sorted(edges):
        if module < target and (target, module) in edges:
            yield f"{files[module]} and {files[target]} import each other"
        if module[0] in LAYERS and LAYERS.index(target[0]) < LAYERS.index(module[0]):
            yield f"{files[module]} imports from the higher layer {target[0]}"


if __name__ == "__main__":
    sys.exit("\n".join(find_violations()) or None)
