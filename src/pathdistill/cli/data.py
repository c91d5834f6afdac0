"""The `data` commands. Each imports what it needs, so that the others start quickly."""

import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from pathdistill.cli.terminal import printable, progress_bar, say, write_table
from pathdistill.errors import InputError
from pathdistill.wording import count

if TYPE_CHECKING:
    from pathdistill.store.databases.contract import Database
    from pathdistill.store.installing import Installation
    from pathdistill.store.release import Kind

_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
_output = click.option(
    "-o", "--output", type=click.Path(dir_okay=False, path_type=Path), help="Write to this file."
)


def _download_options(command: Callable[..., None]) -> Callable[..., None]:
    for option in (
        click.option(
            "--force",
            is_flag=True,
            help="Download again, and take a release that has lost most of its content.",
        ),
        click.option(
            "--retries",
            type=click.IntRange(0),
            default=3,
            show_default=True,
            help="Further tries after a passing failure.",
        ),
        click.option(
            "--timeout",
            type=click.FloatRange(0, min_open=True),
            default=60,
            show_default=True,
            metavar="SECONDS",
            help="How long a server may stay silent.",
        ),
        click.option(
            "--mirror",
            default="",
            envvar="PATHDISTILL_MIRROR",
            show_envvar=True,
            metavar="URL",
            help="Ask for https://HOST/PATH as URL/HOST/PATH.",
        ),
    ):
        command = option(command)
    return command


def _string_score(
    context: click.Context, option: click.Parameter, score: float | None
) -> int | None:
    """STRING's site writes 0.7 for the 700 of its files."""
    return None if score is None else round(score * 1000 if score < 1 else score)


@click.group()
def data() -> None:
    """List, add, update, remove and export databases."""


@data.command("list")
@click.option(
    "--details", is_flag=True, help="Add earlier releases, pins, addresses and citations."
)
@click.option("--redundancy", is_flag=True, help="Count the pathways that repeat another instead.")
@click.option("--sources", metavar="NAMES", help="The collections that --redundancy pools.")
@_output
def list_(details: bool, redundancy: bool, sources: str | None, output: Path | None) -> None:
    """Show each data set with its date, size and licence."""
    if redundancy:
        from pathdistill.reference.inventory import redundancy_table

        write_table(redundancy_table(sources), output)
        return
    if sources:
        raise InputError("--sources goes with --redundancy.")

    from pathdistill.reference.inventory import inventory

    found = inventory(details)
    if details and output is None and sys.stdout.isatty():  # too wide for a table
        for row in found.table.to_dict("records"):
            click.echo(printable("".join(f"{k:<10} {v}\n" for k, v in row.items() if v)))
    else:
        write_table(found.table, output)
    for note in found.notes:
        say(note)


class _AddCommand(click.Command):
    """Lists the databases only when help is asked for, since their modules are slow to import."""

    def format_epilog(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        from pathdistill.store.databases.catalogue import DATABASES

        with formatter.section("Databases"):
            formatter.write_dl([(name, database.title) for name, database in DATABASES.items()])


@data.command(cls=_AddCommand)
@click.argument("name")
@click.argument("more_files", nargs=-1, type=_FILE, metavar="[--from FILE...]")
@click.option(
    "--from",
    "files",
    multiple=True,
    type=_FILE,
    metavar="FILE...",
    help="Read these files instead of downloading.",
)
@click.option(
    "--taxon",
    "--species",
    "organism",
    default="",
    metavar="TAXON|NAME",
    help="The organism to install, or the one to add a database for.",
)
@click.option("--accept-license", is_flag=True, help="Accept a restricted source's terms.")
@click.option(
    "--min-score",
    type=click.FloatRange(0, 999),
    callback=_string_score,
    metavar="SCORE",
    help="STRING's lowest combined score: at first 700, then the cut in use.",
)
@click.option(
    "--kind",
    type=click.Choice(["pathways", "network", "regulons"]),
    help="What your own file holds, if its name does not say.",
)
@click.option(
    "--opt-in", is_flag=True, help="Analyse your own sets only when --sources names them."
)
@_download_options
def add(
    name: str,
    files: tuple[Path, ...],
    more_files: tuple[Path, ...],
    organism: str,
    accept_license: bool,
    min_score: int | None,
    kind: "Kind | None",
    opt_in: bool,
    **settings: Any,
) -> None:
    """Install a public database, an organism, or your own GMT, network or regulons.

    \b
    pathdistill data add kegg
    pathdistill data add kegg --species mouse
    pathdistill data add species --taxon 3702
    pathdistill data add lab-sets --from signatures.gmt
    """
    from pathdistill.reference.own_data import build_own
    from pathdistill.store.building import from_export
    from pathdistill.store.databases.catalogue import DATABASES, find_database
    from pathdistill.store.installing import installer

    if more_files and not files:
        raise InputError(f"Put --from before the files: `data add {name} --from {more_files[0]}`.")
    name, paths = name.lower(), [*files, *more_files]
    if streams := [path for path in paths if not path.is_file()]:
        raise InputError(f"{streams[0]} is a pipe or a device. Save it to a file first.")
    if name == "species":
        _add_species(organism, paths, min_score, settings)
        return
    name = _for_organism(name, organism) if organism else name
    is_export = len(paths) == 1 and paths[0].suffix == ".parquet"
    source = find_database(name) if not is_export else DATABASES.get(name.rpartition(".")[2])
    if not source and not paths:
        raise InputError(
            f"No database is called {name!r}. Choose from {', '.join(sorted(DATABASES))}, "
            "or give your own file with --from."
        )
    if source and (kind or opt_in):
        raise InputError(f"--kind and --opt-in are for your own files, and {name} is a database.")
    if source and source.terms and (paths or source.locate):
        _agree(source, accept_license)
    with progress_bar() as progress, installer(**settings, progress=progress) as install:
        if is_export:
            new = from_export(paths[0])
            if new.release.name != name:
                raise InputError(f"{paths[0]} holds {new.release.name}. Add it under that name.")
            outcome = install.add(new)
        elif not source:
            own = build_own(
                name, paths, kind=kind, opt_in=opt_in, min_score=min_score, progress=progress
            )
            outcome = install.add(own)
        elif paths:
            outcome = install.add_files(source, paths, min_score)
        else:
            outcome = install.download(source, min_score)
    say(_summary(outcome))
    release = outcome.release
    if release.kind == "network" and release.source != "string":
        say(f"Use it with --network {release.source}.")
    elif release.kind == "regulons":
        say(f"Use it with --regulons {release.source}.")
    elif release.opt_in:
        say(f"It is analysed only when you name it: --sources {release.source}.")
    elif release.kind == "pathways":
        say(f"It is one of the default sources for {release.species} genes.")


def _add_species(
    organism: str, paths: list[Path], min_score: int | None, settings: dict[str, Any]
) -> None:
    from pathdistill.store.installing import installer

    if not organism and not paths:
        raise InputError("Say which organism: `pathdistill data add species --taxon 3702`.")
    with progress_bar() as progress, installer(**settings, progress=progress) as install:
        outcomes = install.add_species(organism, paths, min_score)
    for outcome in outcomes:
        say(_summary(outcome))
    release = outcomes[-1].release
    say(f"Analyse {release.scientific_name} with --species {release.species}.")


def _for_organism(name: str, organism: str) -> str:
    """The name of an installed organism's copy of a database."""
    from pathdistill.store import installed
    from pathdistill.store.databases.catalogue import DATABASES

    if name not in DATABASES:
        raise InputError(f"--species goes with a database, and {name} is none.")
    species = installed.find_species(organism)
    if species is None or species not in installed.species():
        raise InputError(
            f"Install the organism first: `pathdistill data add species --taxon {organism}`."
        )
    return species.data_set(name)


@data.command()
@click.argument("paths", nargs=-1, required=True, type=click.Path(exists=True, path_type=Path))
def restore(paths: tuple[Path, ...]) -> None:
    """Bring back the releases that an old run used, without putting them in use.

    PATHS are exported .parquet files, or an earlier pathdistill's wheel or folder.
    """
    from pathdistill.store import installing

    with progress_bar() as progress:
        releases = installing.restore(paths, progress)
    say(f"Available for repeats: {', '.join(release.pin for release in releases)}.")


@data.command()
@click.argument("names", nargs=-1)
@_download_options
def update(names: tuple[str, ...], **settings: Any) -> None:
    """Download the current release of everything installed, or of NAMES.

    A name is a data set or an organism. Earlier releases are kept.
    """
    from pathdistill.store.download import DownloadError
    from pathdistill.store.installing import installer, updatable
    from pathdistill.store.species import Species

    lines: list[str] = []
    failed = []
    try:
        with progress_bar() as progress, installer(**settings, progress=progress) as install:
            for source in updatable(names):
                name = source.name if isinstance(source, Species) else source.data_set
                try:
                    if isinstance(source, Species):
                        lines += map(_summary, install.add_species(name))
                    else:
                        lines.append(_summary(install.download(source)))
                except (OSError, InputError) as error:
                    lines.append(f"{name}: not updated. {error}")
                    failed.append(name)
    finally:
        for line in lines:
            say(line)
    if failed:
        raise DownloadError(f"Not updated, and left as they were: {', '.join(failed)}.")


@data.command()
@click.argument("name")
def remove(name: str) -> None:
    """Remove what was added: a data set, one release (NAME@CHECKSUM), or a whole organism."""
    from pathdistill.store import installed

    with progress_bar() as progress, installed.changing(progress):
        for data_set in installed.added_for(name) or [name]:
            installed.remove(data_set)
    say(f"Removed {name}.")
    with suppress(InputError):  # no copy is left, or that one is damaged too
        release = installed.find(name.partition("@")[0]).release
        say(f"In use: {release.pin}, of {release.date}.")


@data.command()
@click.argument("name")
@_output
@click.option("--force", is_flag=True, help="Replace the file if it exists.")
def export(name: str, output: Path | None, force: bool) -> None:
    """Write NAME as text or, to a .parquet file, as the exact release."""
    from pathdistill.store import exporting, installed
    from pathdistill.store.databases.catalogue import DATABASES

    stored = installed.find(name)
    if output and str(output) != "-":
        exporting.export(stored, output, force)
    else:
        sys.stdout.buffer.writelines(line.encode() for line in exporting.export_lines(stored))
    if (source := DATABASES.get(stored.release.source)) and source.terms:
        say(f"This copy is restricted too. {source.terms}")


def _agree(source: "Database", accepted: bool) -> None:
    say(source.terms)
    if accepted:
        return
    if not sys.stdin.isatty():
        raise InputError(
            f"{source.title} is restricted. If you accept its terms, add --accept-license."
        )
    if not click.confirm("Do you accept these terms?", err=True):
        raise InputError(f"{source.title} was not installed, because its terms were not accepted.")


def _summary(outcome: "Installation") -> str:
    from pathdistill.store.changes import UNITS

    release, previous = outcome.release, outcome.previous
    text = f"{release.size:,} {UNITS[release.kind]} of {release.date}"
    if release.version.replace("-", "") != release.date.replace("-", ""):
        text += f", version {release.version}"
    if release.min_score:
        text += f", score {release.min_score} or more"
    if previous and not outcome.changes:
        return f"{release.name}: unchanged, {text}."
    text = f"{release.name}: installed {text} ({release.pin})."
    if previous:
        text += f"\n  Changed {outcome.changes}."
        text += f"\n  The release of {previous.date} is kept as {previous.pin}."
    if outcome.unmatched:
        text += f"\n  Left out {count(outcome.unmatched, 'identifier')} of no single gene."
    return text
