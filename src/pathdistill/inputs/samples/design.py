"""The groups file: which group each sample belongs to, and what else is known about it."""

import re
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa

from pathdistill.errors import InputError
from pathdistill.inputs.files.cells import as_text, is_missing, present, squeezed, unified
from pathdistill.inputs.files.sources import Content, Input, is_file, load, settled
from pathdistill.inputs.files.workbook import read_grid
from pathdistill.inputs.query import Fingerprint
from pathdistill.inputs.samples.control import control_by_name, given_name
from pathdistill.inputs.tables.table import Table, frame_fingerprint, frame_table, grid_table
from pathdistill.wording import examples

_CLS = re.compile(r"\A\s*\d+\s+\d+\s+1\s+#(?P<names>[^\r\n]*)(?P<labels>.*)", re.S)
_GROUP_NAMES = "group condition class treatment phenotype genotype status disease type label time"
_SUBJECT = re.compile(
    r"(subject|patient|donor|individual|participant|person|volunteer|mouse|animal)s?"
    r"(id|no|nr|number|code|name|label)?"
)
_BLOCK = re.compile(rf".*batch.*|(pair|block|litter)s?(id|ing|no|number)?|{_SUBJECT.pattern}")
_USUAL_COVARIATE = re.compile(r"age.*|sex|gender|bmi|rin|pmi|(sv|pc|w|ruv)\d+|cell(line|type)?")
# Numbers in these columns are names, not amounts.
_NUMBERED = re.compile(
    r".*(id|lane|plate|run|chip|slide|pool|cage|site|cent(er|re)|cohort|experiment|line|clone)"
    r"|.*rep(licate)?|index|no|number|order|x?|unnamed0|sample"
)
# What archives (SRA, ENA and GEO) and pipelines record about the reads, not about the sample.
_BOOKKEEPING = re.compile(
    r"lib(rary)?size|(norm|size)factors?|.*(bytes|bases|spots).*|size[mg]b|avg(spot)?len(gth)?"
    r"|.*(read|base)s?(count|length)s?|(total|mapped|raw|num|n)?reads|(seq(uencing)?)?depth"
    r"|(release|load|create|submission|(last)?update)date|(first|last)(public|created|updated).*"
    r"|ena.*|datastore.*|library(name|layout|selection|source|strategy)|insertsize|nominallength"
    r"|.*accession.*|bio(sample|project).*|sra.*|submission|consent|version|.*(md5|hash|ftp|url)"
    r"|fastq.*|downloadpath|datarowcount"
)


class Design(NamedTuple):
    groups: pd.Series  # indexed by the samples that have one, in the matrix's order
    covariates: pd.DataFrame  # for the same samples: numbers, or text; NaN where missing
    sheet: pd.DataFrame  # every column but the groups, as text
    notes: list[str]
    fingerprint: Fingerprint


def is_block(column: str) -> bool:
    """Whether a covariate names subjects or batches, which an analysis must never pass over."""
    return _BLOCK.fullmatch(squeezed(column)) is not None


def is_subject(column: str) -> bool:
    return _SUBJECT.fullmatch(squeezed(column)) is not None


def is_usual(column: str) -> bool:
    """Whether a column is known by its name as one that is meant to be adjusted for."""
    return is_block(column) or _USUAL_COVARIATE.fullmatch(squeezed(column)) is not None


def read_design(
    source: Input, samples: list[str], columns: list[str], control: str | None
) -> Design:
    """Labels in order go with `samples`. Labels by name can pick any of the matrix's `columns`."""
    source, notes = settled(source), list[str]()
    if is_file(source):
        content = load(source)
        labels = _from_file(content, samples, columns, notes)
        fingerprint = content.fingerprint("groups")
    else:
        labels = _from_object(source, samples, columns, notes)
        fingerprint = frame_fingerprint(labels, "groups")
    group = _group_column(labels, control)
    labels = labels[~labels[group].map(is_missing)]
    if left_out := [sample for sample in samples if sample not in labels.index]:
        notes.append(f"Samples with no group were left out: {examples(left_out)}.")
    groups = _unified(labels.pop(group))
    if len(names := groups.unique()) < 2:
        raise InputError(
            f"The samples need two groups or more; found: {examples(names) or 'none'}."
        )
    sheet = labels.apply(_unified).where(labels != "") if labels.shape[1] else labels
    return Design(groups, _covariates(labels, notes), sheet, notes, fingerprint)


def _from_file(
    content: Content, samples: list[str], columns: list[str], notes: list[str]
) -> pd.DataFrame:
    if not content.is_workbook and (cls := _CLS.search(content.text())):
        return _in_order(_cls_labels(cls["names"].split(), cls["labels"].split(), notes), samples)
    if content.suffix == ".cls":
        raise InputError(
            f"{content.name} is not a categorical CLS file: a line of counts, a line of class "
            "names after #, and a line with each sample's class."
        )
    grid = read_grid(content)
    if len(grid) == 1 or grid.extents.max() == 1:
        labels = grid.cells()
        return _in_order(labels[len(labels) == len(samples) + 1 :], samples)
    keys = set(map(squeezed, columns))
    table = grid_table(grid, keys.isdisjoint(map(squeezed, grid.head[0])))
    return _from_table(table, columns, notes)


def _cls_labels(names: list[str], labels: list[str], notes: list[str]) -> list[str]:
    """As GSEA reads them: labels that are not the names stand for them in order of appearance."""
    distinct = list(dict.fromkeys(labels))
    spelled = {label.casefold() for label in distinct} <= {name.casefold() for name in names}
    if spelled or len(distinct) != len(names):
        return labels
    meaning = dict(zip(distinct, names, strict=True))
    if distinct != sorted(distinct) and "".join(distinct).isdecimal():
        read = ", ".join(f"{label} is {name}" for label, name in meaning.items())
        notes.append(f"As in GSEA, the CLS file's first label stands for its first name: {read}.")
    return [meaning[label] for label in labels]


def _from_object(
    source: Any, samples: list[str], columns: list[str], notes: list[str]
) -> pd.DataFrame:
    if isinstance(source, Mapping):
        if all(isinstance(members, list | tuple | set) for members in source.values()):
            source = {sample: group for group, members in source.items() for sample in members}
        source = pd.Series(source)
    if isinstance(source, pd.Series) and not isinstance(source.index, pd.RangeIndex):
        source = source.to_frame("group")
    if isinstance(source, pd.DataFrame):
        return _from_table(frame_table(source), columns, notes)
    return _in_order([as_text(label) for label in source], samples)


def _in_order(labels: list[str], samples: list[str]) -> pd.DataFrame:
    if len(labels) != len(samples):
        raise InputError(
            f"There are {len(labels)} group labels for {len(samples)} samples "
            f"({examples(samples, 3)})."
        )
    return pd.DataFrame({"group": labels}, index=samples)


def _from_table(table: Table, samples: list[str], notes: list[str]) -> pd.DataFrame:
    columns = [table.texts(index).to_pylist() for index in range(len(table.names))]
    # R turns "WT-1" into "WT.1", so names need only agree in their letters and digits.
    loose = {squeezed(sample): sample for sample in samples}
    exact = {sample: sample for sample in samples}
    if len(loose) < len(exact):
        loose = {}
    found = [[exact.get(cell) or loose.get(squeezed(cell)) for cell in cells] for cells in columns]
    key = max(range(len(found)), key=lambda index: len(set(found[index]) - {None}))
    if not any(found[key]):
        raise InputError(
            f"{table.origin} names none of the matrix's samples ({examples(samples, 3)}). It needs "
            "a column of sample names and a column of groups."
        )
    if absent := [
        cell for cell, hit in zip(columns[key], found[key], strict=True) if cell and not hit
    ]:
        notes.append(f"These samples have a group, but are not in the matrix: {examples(absent)}.")
    others = {index: table.label(index) for index in range(len(columns)) if index != key}
    if not table.has_header and len(others) == 2:
        others[max(others)] = "subject"
    labels = pd.DataFrame({name: columns[index] for index, name in others.items()}, found[key])
    labels = labels[labels.index.notna()]
    if labels.index.has_duplicates:
        twice = labels.index[labels.index.duplicated()]
        raise InputError(f"{table.origin} has these samples twice: {examples(twice)}.")
    return labels.loc[[sample for sample in samples if sample in labels.index]]


def _group_column(labels: pd.DataFrame, control: str | None) -> str:
    """The one that holds `control`, or has a usual name, or holds a control by its name."""
    values = {name: present(labels[name].unique()) for name in labels if not is_block(name)}
    varied = [name for name, each in values.items() if 1 < len(each) < len(labels)] or [*values]
    if control is not None:
        varied = [name for name in varied if given_name(values[name], control)] or varied
    for usual in _GROUP_NAMES.split():
        for name in varied:
            if squeezed(name).removesuffix("s") == usual.removesuffix("s"):
                return name
    if len(varied) > 1:
        varied = [name for name in varied if control_by_name(values[name])]
    if len(varied) != 1:
        raise InputError(
            "It is not clear which column of `groups` holds the groups: "
            f"{examples(labels, 25) or 'it has only the samples'}. Call that column group."
        )
    return varied[0]


def _covariates(labels: pd.DataFrame, notes: list[str]) -> pd.DataFrame:
    """The columns that describe the samples, unlike file names, comments or a second id."""
    covariates = {}
    for name, texts in labels.items():
        values = _unified(texts).where(texts != "")
        numbers = pd.to_numeric(texts.str.replace(",", "."), errors="coerce").astype(float)
        are_names = is_block(name) or _NUMBERED.fullmatch(squeezed(name))
        alone = (values.value_counts() == 1).sum() / max(values.count(), 1)
        if _BOOKKEEPING.fullmatch(squeezed(name)):
            continue
        if numbers.count() == values.count() and numbers.nunique() > 2 and not are_names:
            covariates[name] = numbers.where(np.isfinite(numbers))
        elif alone < 1 if is_block(name) else alone <= 0.5:
            covariates[name] = values
    if unused := [name for name in labels if name not in covariates]:
        notes.append(
            f"These columns of `groups` were not taken for covariates: {examples(unused)}."
        )
    return pd.DataFrame(covariates, labels.index)


def _unified(labels: pd.Series) -> pd.Series:
    spelled = unified(pa.array(labels.tolist(), pa.string())).to_pylist()
    return pd.Series(spelled, labels.index, name=labels.name)
