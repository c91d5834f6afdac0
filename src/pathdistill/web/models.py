"""What the API takes and gives.

The library can take a string for a path, alone or in a list, so all text reaches it as an upload.
"""

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import Annotated, Any, Literal, Self

from pydantic import (
    Base64Bytes,
    BaseModel,
    ConfigDict,
    Field,
    StringConstraints,
    ValidationError,
    WrapValidator,
    create_model,
    model_validator,
)
from pydantic.json_schema import SkipJsonSchema

from pathdistill.errors import InputError
from pathdistill.inputs.files.sources import stem
from pathdistill.inputs.lists.layout import named_sources
from pathdistill.inputs.query import Upload
from pathdistill.options import OPTIONS, Option

Name = Annotated[str, StringConstraints(max_length=255)]
Entries = list[str | int]
UPLOAD_KEY = r"^[0-9a-f]{48}$"
UploadKey = Annotated[str, StringConstraints(pattern=UPLOAD_KEY)]
# The first four take files, so `Analysis` has fields for them. The server has its own workers.
_NOT_IN_OPTIONS = ("sources", "gmt", "network", "regulons", "jobs")


class Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)


def _field(option: Option) -> Any:
    """The type of an option's field. Its limits and its messages are those of the library."""

    def checked(value: Any, convert: Any) -> Any:
        if option.name == "species" and isinstance(value, int):  # a taxon
            value = str(value)
        try:
            value = convert(value)
        except ValidationError:
            option.checked(value)
            raise
        return value if value is None else option.checked(value)

    kind: Any = option.type if option.type in (bool, int, float) else Name
    if option.choices:
        kind = Literal[option.choices]
    limits = {"minimum": option.least, "maximum": option.most}
    default = f" Default: {option.shown_default}." if option.shown_default else ""
    field = Field(
        title=option.label,
        description=option.help + default,
        json_schema_extra={key: limit for key, limit in limits.items() if math.isfinite(limit)},
    )
    return Annotated[kind | None, WrapValidator(checked), field]


_FIELDS = {name: _field(option) for name, option in OPTIONS.items() if name not in _NOT_IN_OPTIONS}
Options: Any = create_model(  # type: ignore[call-overload]
    "Options",
    __base__=Strict,
    __doc__="The options, as Python spells them. Those left out keep their defaults.",
    **{name: (field, None) for name, field in _FIELDS.items()},
)
FileOptions: Any = create_model(  # type: ignore[call-overload]
    "FileOptions",
    __base__=Strict,
    __doc__="How to read this one file of genes. These win over the request's `options`.",
    **{name: (field, None) for name, field in _FIELDS.items() if OPTIONS[name].is_by_input},
)
MethodField: Any = _FIELDS["method"]
RankMethodField: Any = _field(replace(OPTIONS["rank_method"], name="rank"))


class File(Strict):
    """A file's content, as `text` or, for workbooks and packed files, as `base64`."""

    name: Name = Field("pasted text", description="A label. Its ending can tell the format.")
    text: str | None = None
    base64: Base64Bytes | None = None
    upload: SkipJsonSchema[UploadKey | None] = None  # the app's page sends its files ahead
    options: FileOptions = FileOptions()

    @model_validator(mode="after")
    def _has_one_content(self) -> Self:
        if [self.text, self.base64, self.upload].count(None) != 2:
            raise ValueError("a file needs either text or base64")
        return self

    def as_upload(self) -> Upload:
        return Upload(self.name, self.base64 or (self.text or "").encode(errors="replace"))


class Analysis(Strict):
    """The inputs and settings of `pathdistill run`."""

    model_config = ConfigDict(
        json_schema_extra={
            "examples": [
                {"genes": ["TP53", "MDM2", "CDKN1A", "BAX", "DDB2"], "options": {"alpha": 0.01}}
            ]
        }
    )

    genes: File | list[File] | Entries | dict[Name, Entries] | None = Field(
        None, description="Identifiers, one or more files, or named lists of identifiers."
    )
    background: File | Entries | None = None
    sources: list[Name] | None = Field(
        None,
        description="Installed collections. +A adds to the default ones, and -A takes from them.",
    )
    gmt: list[File] = Field([], description="Own sets; used alone unless `sources` is given.")
    network: File | Name | None = Field(None, description="A file, or an installed name.")
    regulons: File | Name | None = Field(None, description="A file, or an installed name.")
    matrix: File | None = None
    groups: File | None = None
    control: Name | None = None
    method: MethodField = None
    rank: RankMethodField = Field(
        None,
        description="Only test the whole table, as `pathdistill rank` does, by this method. "
        "The table is `genes`, or `matrix` with `groups`.",
    )
    options: Options = Options()

    def described_files(self) -> dict[str, File]:
        """Those that options of their own can describe, each by the name of its list."""
        given = self.matrix if self.genes is None else self.genes
        files = [f for f in (given if isinstance(given, list) else [given]) if isinstance(f, File)]
        names = named_sources([Upload(f.name, b"") for f in files]) or [stem(f.name) for f in files]
        return dict(zip(names, files, strict=True))

    @model_validator(mode="after")
    def _has_no_idle_options(self) -> Self:
        described = list(map(id, self.described_files().values()))
        for file in self.files():
            if id(file) not in described and file.options.model_dump(exclude_none=True):
                raise InputError(f"Only a file of genes takes options, and {file.name} is none.")
        return self

    def files(self) -> Iterator[File]:
        for _, value in self:
            yield from (
                f for f in (value if isinstance(value, list) else [value]) if isinstance(f, File)
            )


Label = Annotated[str, StringConstraints(max_length=1000)]


class Edit(Strict):
    """A change to some concepts of one list."""

    action: Literal["rename", "merge", "drop"]
    list_name: str
    concepts: list[int] = Field(min_length=1, max_length=1000)
    name: Label = ""


class EditedGrouping(Strict):
    method: MethodField
    clusters: int | None = None
    edits: list[Edit] = Field(min_length=1, max_length=1000)


class Choices(Strict):
    """How to group and name the concepts in a download. By default, as in the run."""

    method: MethodField = None
    clusters: int | None = None
    names: dict[str, dict[int, Label]] = Field(
        {}, description="By the name of a list, the new name of each concept by its number."
    )
    edits: list[Edit] = Field([], max_length=1000, description="Made in turn, after `names`.")
    others: list[EditedGrouping] = Field(
        [], max_length=50, description="Edits of groupings other than the chosen one."
    )
    contrasts: dict[str, Label] = Field({}, description='By origin, what "up" means.')


class Progress(BaseModel):
    task: str
    done: int
    total: int = Field(description="0 if it is not known.")


class Status(BaseModel):
    id: str = Field(description="The only key to this analysis. Keep it as you would a password.")
    status: Literal["waiting", "running", "done", "failed"]
    ahead: int = Field(description="The analyses that are waiting before this one.")
    progress: Progress | None
    error: str | None
    tables: list[str]
    files: list[str]


class Reading(BaseModel):
    """How the entries were read."""

    lists: int
    counts: dict[str, int] = Field(description="Entries by status.")
    notes: list[str]
    cautions: list[str] = Field(description="Those of the notes that change the result.")
    entries: list[dict[str, str]] = Field(description="Rows of the `genes` table.")
    gene_lists: list[dict[str, Any]] = Field(
        description="Each list's name and size, and any `problem` that leaves it out."
    )
    tables: list[dict[str, Any]] = Field(description="The columns chosen in each table.")
    species: str = Field(description="The organism whose data would be tested.")
    summary: str = Field(description="What an input holds, if that is no list of genes.")
    files: list[dict[str, Any]] = Field(description="The sheets and columns of each file.")
    places: dict[str, list[tuple[int, int]]] = Field(
        description="With only_changed, where each unmatched entry stands in the text."
    )


class Refusal(BaseModel):
    detail: str


def source(given: File | list[File] | Entries | dict[str, Entries] | None, name: str) -> Any:
    """A field of a request as the library takes it: nothing but uploads, even for entries."""
    if given is None:
        return None
    if isinstance(given, File):
        return given.as_upload()
    if isinstance(given, dict):
        return {key: source(entries, key) for key, entries in given.items()}
    if uploads := [file.as_upload() for file in given if isinstance(file, File)]:
        return uploads if len(uploads) > 1 else uploads[0]
    return File(name=name, text="\n".join(map(str, given))).as_upload()
