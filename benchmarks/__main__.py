"""`python -m benchmarks [NAME...]` runs them, and writes their tables into the docs."""

import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

DOCS = Path(__file__).resolve().parents[1] / "docs"


def main(names: list[str]) -> None:
    known = {
        name: page
        for page in (DOCS / "benchmarks.md", DOCS / "accuracy.md")
        for name in re.findall(r"<!-- benchmarks\.(\w+) -->", page.read_text(encoding="utf-8"))
    }
    if unknown := set(names) - set(known):
        sys.exit(f"No benchmark {', '.join(unknown)}. There are: {', '.join(known)}")
    # An empty home, so that databases which the user has added change no figure.
    with tempfile.TemporaryDirectory() as home:
        for name in names or known:
            print(f"## {name}\n", flush=True)
            done = subprocess.run(
                [sys.executable, "-m", f"benchmarks.{name}"],
                env=os.environ | {"PATHDISTILL_HOME": home, "PYTHONUTF8": "1"},
                stdout=subprocess.PIPE,
                encoding="utf-8",
            )
            print(done.stdout)
            if done.returncode == 0:
                _replace_section(known[name], name, done.stdout.strip())


def _replace_section(page: Path, name: str, text: str) -> None:
    opening = f"<!-- benchmarks.{name} -->"
    before, _, rest = page.read_text(encoding="utf-8").partition(opening)
    after = rest[rest.index("<!-- end -->") :]
    page.write_text(f"{before}{opening}\n{text}\n{after}", encoding="utf-8")


main(sys.argv[1:])
