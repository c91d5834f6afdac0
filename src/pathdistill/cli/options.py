"""The flags that the analysis commands share, and how their values reach the library."""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import click

from pathdistill.errors import InputError
from pathdistill.options import OPTIONS, Option, as_flags

F = TypeVar("F", bound=Callable[..., Any])

_FILE_OPTIONS = ("background", "matrix", "groups")

gene_files = click.argument("genes", nargs=-1, required=True, metavar="GENES...")
background = click.option(
    "--background", metavar="FILE", help="The genes that could have been in the list, or genome."
)
matrix = click.option("--matrix", metavar="FILE", help="Expression by gene and sample.")
groups = click.option(
    "--groups", metavar="FILE", help="Each sample's group and any covariates: a table or CLS."
)
table_output = click.option(
    "-o",
    "--output",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Write TSV to this file.",
)
hits_as_concepts = click.option(
    "--concepts", is_flag=True, help="Give only the significant pathways, grouped into concepts."
)


def flag(option: Option, *other_spellings: str, hidden: bool = False) -> Callable[[F], F]:
    """The library checks the limits and fills in the default, so a flag has neither."""
    kind: dict[str, Any] = {"type": option.type if option.type in (int, float) else str}
    if option.choices:
        kind = {"type": click.Choice(option.choices, case_sensitive=False)}
    elif option.type is bool:
        kind = {"is_flag": True}
    default = f"  [default: {option.shown_default}]" if option.shown_default else ""
    return click.option(
        *other_spellings,
        option.flag,
        option.name,
        metavar=option.metavar,
        multiple=option.name == "gmt" or _is_by_file(option),
        hidden=hidden,
        help=as_flags(option.help + default),
        **kind,
    )


def flags(used: type) -> Callable[[F], F]:
    """The help shows the options that a function uses. Any other gets the library's note."""

    def apply(command: F) -> F:
        taken = {name for each in getattr(command, "__click_params__", ()) for name in each.opts}
        for option in reversed([each for each in OPTIONS.values() if each.flag not in taken]):
            command = flag(option, hidden=option.name not in used.__annotations__)(command)
        return command

    return apply


def arguments(values: dict[str, Any]) -> dict[str, Any]:
    """The values that were given, as the library's keyword arguments."""
    given = {
        name: value
        for name, value in values.items()
        if not (value is None or value is False or value == ())
    }
    if [*given.get("genes", ()), *given.get("gmt", ()), *map(given.get, _FILE_OPTIONS)].count(
        "-"
    ) > 1:
        raise InputError("Only one input can come from standard input (-).")
    for name in given.keys() & {name for name, each in OPTIONS.items() if _is_by_file(each)}:
        given[name] = _by_file(given[name], given.get("genes", ()))
    for name in given.keys() & {"genes", "gmt"}:
        sources = [_source(text) for text in given[name]]
        given[name] = sources if len(sources) > 1 else sources[0]
    for name in given.keys() & set(_FILE_OPTIONS):
        given[name] = _source(given[name])
    return given


def check_output_is_no_input(output: Path | None, values: dict[str, Any]) -> None:
    named = [
        *values.get("genes", ()),
        *values["gmt"],
        *map(values.get, (*_FILE_OPTIONS, "network", "regulons")),
    ]
    if output and any(text and Path(text).resolve() == output.resolve() for text in named):
        raise InputError(f"{output} is an input. Choose another name for the output.")


def _is_by_file(option: Option) -> bool:
    return option.is_by_input and option.type is not bool


def _by_file(values: tuple[str, ...], files: tuple[str, ...]) -> Any:
    """A value such as a.xlsx=day7 is for that file. One that names none is for the rest."""
    own, usual = {}, None
    for value in values:
        if file := max((f for f in files if value.startswith(f"{f}=")), key=len, default=None):
            own[file] = value.removeprefix(f"{file}=")
        else:
            usual = value
    return (
        {"stdin" if f == "-" else str(Path(f)): own.get(f, usual) for f in files} if own else usual
    )


def _source(text: str) -> Any:
    from pathdistill.inputs.files.sources import MAX_BYTES
    from pathdistill.inputs.query import Upload

    # One byte past the limit is enough for the reader to refuse it.
    if text == "genome":  # the default background, by name
        return text
    return Upload("stdin", sys.stdin.buffer.read(MAX_BYTES + 1)) if text == "-" else Path(text)
