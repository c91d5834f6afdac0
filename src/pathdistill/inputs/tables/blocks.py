"""Which columns belong together: those whose names have the same subject, as a rule."""

from collections.abc import Iterable

import numpy as np

from pathdistill.errors import InputError
from pathdistill.inputs.tables.columns import P_ROLES, Column
from pathdistill.inputs.tables.values import correlation, disagree, following
from pathdistill.wording import examples

TESTS = (*P_ROLES, "verdict")
SIGNED = ("effect", "statistic", "direction")

Block = list[Column]  # of one comparison


def found_blocks(columns: Block) -> list[Block]:
    """Each test with its effects. With no test, each effect is a comparison.

    A test with a direction outranks one without. Then an adjusted one outranks a raw one, for the
    terms of a model that nobody adjusted are its covariates.
    """
    blocks = _by_subject(columns)
    tested = _having(blocks, P_ROLES) or _having(blocks, TESTS)
    if not tested:
        return _having(blocks, ["effect"]) or _having(blocks, SIGNED)
    strays = [block for block in blocks if block not in tested]
    _check_marks(tested, strays)
    if len(tested) == 2 and len(_having(tested, SIGNED)) < 2:  # as pvalue and padj_IHW are one
        raw, adjusted = (of(tested[0] + tested[1], [role]) for role in ("raw", "adjusted"))
        if len(raw) == len(adjusted) == 1 and _are_one_test(raw[0], adjusted[0]):
            tested = [tested[0] + tested[1]]
    tested = [_with_effects(block, strays, len(tested) == 1) for block in tested]
    signed = _having(tested, ["effect"]) or _having(tested, SIGNED)
    chosen = _having(signed or tested, ["adjusted"])
    shares_effect = not signed and len(tested) > 1 and _having(strays, ["effect"])
    if shares_effect or (not chosen and _having(tested, ["adjusted"])):
        raise which([column for block in tested for column in of(block, P_ROLES)])
    return chosen or signed or tested


def named_block(columns: Block, named: Block) -> Block:
    """The named columns, with the others of their comparison for the roles that are left."""
    first, blocks = named[0], _by_subject(columns)
    same = [b for b in blocks if b[0].subject_words == first.subject_words]
    own = next((block for block in blocks if first in block), same[0] if len(same) == 1 else [])
    taken = {column.role for column in named}
    if first.role in P_ROLES:
        taken |= {"adjusted", "verdict"}
        strays = [
            block
            for block in _having(blocks, SIGNED)
            if block is not own and all(_are_one_test(first, p) for p in best(block, *P_ROLES))
        ]
        if not of(own, ["effect"]):
            own = _with_effects([first, *own], strays, len(strays) == 1)[1:]
    elif not of(own, TESTS) and (tested := _having(found_blocks(columns), TESTS)):
        if len(tested := [block for block in tested if first in block] or tested) > 1:
            raise which([column for block in tested for column in of(block, P_ROLES)])
        own = tested[0]
    return [column for column in own if column.role not in taken] + named


def of(block: Block, roles: Iterable[str]) -> Block:
    return [column for column in block if column.role in roles]


def best(block: Block, *roles: str) -> Block:
    """The preferred columns of the first role that any column has."""
    fitting = next(filter(None, (of(block, [role]) for role in roles)), [])
    return [c for c in fitting if preference(c) == min(map(preference, fitting))]


def preference(column: Column) -> tuple[int, bool, bool, int]:
    """By role; then sure names, and p-values before their logarithms; then the name's rank."""
    is_log = column.role in P_ROLES and "log" in column.words
    return (*TESTS, *SIGNED).index(column.role), column.is_doubtful, is_log, column.rank


def which(columns: Block) -> InputError:
    what, option = ("p-values", "p") if columns[0].role in P_ROLES else ("effects", "effect")
    return InputError(
        f"{columns[0].table.origin} has several columns of {what} that give different lists: "
        f"{examples((c.label for c in columns), 12)}. Choose one with `{option}_column`."
    )


def _by_subject(columns: Block) -> list[Block]:
    """Where the very name of a test recurs, the order of its occurrences tells the blocks apart."""
    subjects: dict[tuple[str, ...], Block] = {}
    for column in columns:
        subjects.setdefault(column.subject_words, []).append(column)
    blocks = []
    for block in subjects.values():
        names = [column.label for column in block]
        times = names.count(min(block, key=preference).label)
        parts: list[Block] = [[] for _ in range(times)]
        for at, column in enumerate(block):
            if times in (1, names.count(names[at])):
                parts[names[:at].count(names[at]) % times].append(column)
        blocks += parts
    return blocks


def _with_effects(block: Block, strays: list[Block], is_only: bool) -> Block:
    """A test with no sure effect of its own subject takes the effects that can only be its own."""
    if _has_sure_effect(block):
        return block
    words = set(block[0].subject_words)
    near = [b for b in strays if words and words <= set(b[0].subject_words)]
    bare = [b for b in strays if _has_sure_effect(b) and not b[0].subject]
    found = [c for b in near or (bare or strays if is_only else []) for c in of(b, SIGNED)]
    if len(effects := of(block + found, ["effect"])) > 1 and (p := best(block, "raw", "adjusted")):
        fits = {column: following(column.values, p[0].values) for column in effects}
        if any(fit >= 0.5 for fit in fits.values()):  # Beside it, unrelated ones are no effects.
            found = [column for column in found if not fits.get(column, 1) < 0.2]
    effects = best(found, "effect")
    if any(disagree(effects[0].values, other.values) for other in effects[1:]):
        return block
    return block + of(found, [r for r in SIGNED if r == "effect" or len(best(found, r)) == 1])


def _check_marks(tested: list[Block], strays: list[Block]) -> None:
    """Ask, if a test of another subject passes over the rows that the table itself marks."""
    tests = [column for block in tested for column in of(block, P_ROLES)]
    bare = [column for block in strays for column in block if not column.subject]
    for column in of(bare, ["verdict", "direction"]) if tests else ():
        marked = column.values != 0
        if marked.mean() < 0.5 and all(np.mean(p.values[marked] <= 0.05) <= 0.25 for p in tests):
            raise InputError(
                f"In {column.table.origin}, the rows that {column.label} marks are not those with "
                f"a small {tests[0].label}. Name the p-values with `p_column`, or rename them to "
                "go by the marks."
            )


def _has_sure_effect(block: Block) -> bool:
    return not all(column.is_doubtful for column in of(block, ["effect"]))


def _are_one_test(one: Column, other: Column) -> bool:
    return not correlation(one.values, other.values) < 0.8


def _having(blocks: list[Block], roles: Iterable[str]) -> list[Block]:
    return [block for block in blocks if of(block, roles)]
