"""`python -m tools.options_table` writes the table of options into docs/commands.md."""

import re
from pathlib import Path

from pathdistill.options import OPTIONS, Option, as_flags

PAGE = Path(__file__).resolve().parents[1] / "docs" / "commands.md"
_SECTION = re.compile(r"(?<=<!-- options -->\n).*?(?=<!-- end -->)", re.DOTALL)


def _limits(option: Option) -> str:
    return option.limits.removeprefix("of ").removeprefix("from ").capitalize()


def _row(option: Option) -> str:
    value = "|".join(option.choices) or option.metavar or ("" if option.type is bool else "X")
    limits = f" {_limits(option)}." if option.type in (int, float) else ""
    cells = f"`{f'{option.flag} {value}'.strip()}`", option.help + limits, option.shown_default
    return "| " + " | ".join(as_flags(cell).replace("|", r"\|") for cell in cells) + " |\n"


def page() -> str:
    table = "| Option | Meaning | Default |\n|---|---|---|\n" + "".join(map(_row, OPTIONS.values()))
    return _SECTION.sub(lambda _: table, PAGE.read_text(encoding="utf-8"))


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
