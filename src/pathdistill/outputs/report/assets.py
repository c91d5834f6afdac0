"""The browser code in frontend/, joined into one script or style sheet.

A report is one file, and a module inside a page cannot import another. So each ES module becomes a
function that returns its exports. ESLint allows only the forms of import and export read here.
"""

import posixpath
import re
from functools import cache
from graphlib import TopologicalSorter
from pathlib import Path

_FRONTEND = Path(__file__).parents[2] / "frontend"
_IMPORT = re.compile(r'^import (\{[^}]*\}) from "([^"]+)";$', re.MULTILINE)
_EXPORT = re.compile(r"^export (?=(?:async )?(?:function|class|const) (\w+))", re.MULTILINE)


def source(name: str) -> str:
    return (_FRONTEND / name).read_text("utf-8")


@cache
def script(entry: str) -> str:
    """A module with all that it imports. Its exports are then in `modules[entry]`."""
    functions: dict[str, str] = {}
    imports: dict[str, list[str]] = {}
    waiting = [entry]
    while waiting:
        if (name := waiting.pop()) not in functions:
            functions[name], imports[name] = _as_function(name)
            waiting += imports[name]
    ordered = (functions[name] for name in TopologicalSorter(imports).static_order())
    return "\n".join(['"use strict";', "const modules = {};", *ordered])


@cache
def style(*folders: str) -> str:
    paths = (path for folder in folders for path in sorted((_FRONTEND / folder).glob("*.css")))
    return "\n".join(path.read_text("utf-8") for path in paths)


def _as_function(name: str) -> tuple[str, list[str]]:
    imported = []

    def lookup(statement: re.Match[str]) -> str:
        imported.append(posixpath.normpath(posixpath.join(name, "..", statement[2])))
        return f'const {statement[1].replace(" as ", ": ")} = modules["{imported[-1]}"];'

    text = _IMPORT.sub(lookup, source(name))
    body = f"{_EXPORT.sub('', text)}return {{ {', '.join(_EXPORT.findall(text))} }};"
    return f'modules["{name}"] = (() => {{\n{body}\n}})();', imported
