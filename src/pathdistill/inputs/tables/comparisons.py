"""The comparisons in a table, each with measures whose values agree with one another."""

import re
from dataclasses import dataclass, replace

import numpy as np

from pathdistill.errors import InputError
from pathdistill.inputs.files.cells import squeezed
from pathdistill.inputs.query import ReadOptions
from pathdistill.inputs.tables import blocks
from pathdistill.inputs.tables.blocks import Block
from pathdistill.inputs.tables.columns import (
    P_ROLES,
    Column,
    Measure,
    disagree,
    find_columns,
    measure,
    named_column,
    rise_together,
)
from pathdistill.inputs.tables.headings import Reading, Role
from pathdistill.inputs.tables.table import Table
from pathdistill.wording import examples

_T_OR_Z = re.compile(r"(moderated|wald|norm|signed)?[tz](stat(istic)?|value|score)?")
_SIDE = re.compile("(?<![a-z])(neg|pos)(?![a-z])", re.I)
_BARE_SCORE = re.compile(r"scores?|.*metric|rank|signal2noise|")


@dataclass(frozen=True)
class Comparison:
    """Each measure has a value for every row of the table."""

    name: str = ""
    adjusted: Measure | None = None
    raw: Measure | None = None
    verdict: Measure | None = None  # not 0 where the table itself marks a row as significant
    effect: Measure | None = None  # 0 is no change
    score: Measure | None = None
    sign: Measure | None = None  # above 0 for a raised gene
    score_is_signed: bool = False
    place: int = 0  # of its last column

    @property
    def p(self) -> Measure | None:
        """The finer of the two."""
        return self.raw or self.adjusted

    @property
    def columns(self) -> set[int]:
        used = (self.adjusted, self.raw, self.verdict, self.effect, self.score, self.sign)
        return {each.column.index_ for each in used if each}

    @property
    def score_is_test(self) -> bool:
        found = self.score and self.score.column.reading
        is_test = found and ((found.rank < 0 and self.p) or not _BARE_SCORE.fullmatch(found.words))
        return bool(is_test and self.score_is_signed)


def find_comparisons(
    table: Table, genes: list[int], options: ReadOptions
) -> tuple[list[Comparison], list[str]]:
    """At least one, which may have no measure at all; and notes on the columns left unused."""
    columns = find_columns(table, genes)
    wanted: dict[Role, str | None] = {
        "raw": options.p_column,
        "effect": options.effect_column,
        "statistic": options.score_column,
    }
    named = []
    for role, name in wanted.items():
        if is_off(table, name):
            off = {"raw": blocks.TESTS, "effect": blocks.SIGNED}.get(role, (role,))
            columns = [column for column in columns if column.reading.role not in off]
        elif name is not None:
            named.append(named_column(table, name, role, columns))
    if table.named_format and table.format.adjusted and all(c.reading.rank >= 0 for c in columns):
        raise InputError(
            f"{table.origin} has none of {table.format.title}'s columns: {table.listing()}. "
            "Check `format`."
        )
    if table.format.one_sided and (found := _two_sided(table, columns, named)):
        return found, []
    if named:
        return [_comparison(table, blocks.named_block(table, columns, named), named)], []
    chosen = blocks.found_blocks(table, columns)
    chosen = [blocks.with_true_signs(table, block) for block in chosen]
    if not any(chosen):
        numeric = table.measured_columns(genes)  # A .rnk file has just one.
        scores = [Column(i, Reading("", "", "statistic", 0)) for i in numeric]
        chosen = [scores if len(scores) == 1 else blocks.with_true_signs(table, [])]
    found = [_comparison(table, block, named) for block in chosen]
    if len({each.name for each in found} - {""}) < len(found) > 1:
        names = [table.label(min(block, key=blocks.preference).index_) for block in chosen]
        if len(set(names)) < len(names):
            names = [f"comparison {number + 1}" for number in range(len(names))]
        found = [replace(each, name=name) for each, name in zip(found, names, strict=True)]
    unused = set(blocks.of(columns, (*P_ROLES, "effect"))).difference(*chosen)
    listed = examples((table.label(column.index_) for column in sorted(unused)), 12)
    note = f"These columns were not used: {listed}. `p_column` or `effect_column` can name one."
    return found, [note] if unused else []


def is_off(table: Table, name: str | None) -> bool:
    """Whether a column's option says that there is no such column."""
    return name is not None and name not in table.names and squeezed(str(name)) == "none"


def _comparison(table: Table, block: Block, named: Block) -> Comparison:
    roles = (*blocks.TESTS, *blocks.SIGNED)
    adjusted, raw, verdict, effect, score, words = (_only(table, block, role) for role in roles)
    if adjusted and raw and adjusted.column not in named and np.isnan(adjusted.values).all():
        adjusted = None
    if adjusted and raw and _contradict(adjusted, raw):
        if adjusted.column not in named:
            raise InputError(
                f"In {table.origin}, {adjusted.name} is smaller than {raw.name}, so it cannot be "
                "its adjusted value. Name the column to use with `p_column`."
            )
        raw = None
    # One column of words, such as up, down and unchanged, can be both verdict and direction.
    verdict = verdict or (words if words and 0 in words.values else None)
    words = next((m for m in (words, verdict) if m and (abs(m.values) == 1).any()), None)
    words = words and words._replace(values=np.nan_to_num(words.values, posinf=0))
    if verdict:
        adjusted, raw = (_beside_verdict(p, verdict, named) for p in (adjusted, raw))
    if adjusted or (raw and not table.format.trusts_marks):
        verdict = None
    if effect and words and effect.column not in named and disagree(effect.values, words.values):
        if (effect.values < 0).any() and words.column not in named:
            raise _opposed(table, effect, words)
        effect = effect._replace(values=abs(effect.values) * words.values, name=words.name)
    leads = table.format.sign_from == "statistic"
    is_signed = bool(
        score and (leads or (score.values < 0).any() or _T_OR_Z.fullmatch(score.words))
    )
    if score and score.column in named:
        leads = not blocks.of(named, ["effect"])
    elif score and not (leads and not named):
        leads = False
        score = _checked_score(table, score, is_signed, raw or adjusted, effect or words, named)
    signed = score if is_signed else None
    sign = _first_known([signed, effect, words] if leads else [effect, words, signed])
    if not sign and (p := raw or adjusted) and "log" in p.words:  # It may carry the effect's sign.
        logs = Measure(table.label(p.column.index_), table.numbers(p.column.index_), p.column)
        sign = logs if (logs.values > 0).any() and (logs.values < 0).any() else None
    name = min(block, key=blocks.preference).reading.subject if block else ""
    place = max((column.index_ for column in block), default=0)
    return Comparison(name, adjusted, raw, verdict, effect, score, sign, bool(signed), place)


def _beside_verdict(p: Measure | None, verdict: Measure, named: Block) -> Measure | None:
    """P-values with a doubtful name count only if they are small in the rows that are marked."""
    if p is None or p.column in named or not p.column.reading.is_weak or p.column.reading.rank < 0:
        return p
    return p if np.nanmedian([0, *p.values[verdict.values != 0]]) < 0.1 else None


def _only(table: Table, block: Block, role: str) -> Measure | None:
    """The preferred column of a role. If several are equally so, they must give the same lists."""
    rivals = sorted(blocks.best(block, role), key=lambda c: (len(k := table.keys[c.index_]), k))
    found = [measure(table, column) for column in rivals]
    decisive = "adjusted" if blocks.of(block, ["adjusted"]) else "raw"
    for one, other in ((found[0].values, each.values) for each in found[1:]):
        if (role in ("effect", "direction") and disagree(one, other)) or (
            role == decisive and ((one <= 0.05) != (other <= 0.05)).any()
        ):
            raise blocks.which(table, rivals)
    return found[0] if found else None


def _checked_score(
    table: Table,
    score: Measure,
    is_signed: bool,
    p: Measure | None,
    effect: Measure | None,
    named: Block,
) -> Measure | None:
    """Beside p-values or effects, a score is of use only if it is signed and agrees with them."""
    if not (p or effect):
        is_position = np.array_equal(np.sort(score.values), np.arange(1, len(table) + 1))
        return None if is_position and len(table) > 2 else score
    is_guess = score.column.reading.rank >= 0 and (
        score.column.reading.is_weak or _BARE_SCORE.fullmatch(score.words)
    )
    if not is_signed or (is_guess and p and not rise_together(abs(score.values), -p.values, 0.5)):
        return None
    if not effect or not disagree(score.values, effect.values):
        return score
    is_no_test = _BARE_SCORE.fullmatch(score.words) or not (score.values < 0).any()
    if is_no_test or table.format.sign_from or effect.column in named:
        return None
    raise _opposed(table, effect, score)


def _two_sided(table: Table, columns: Block, named: Block) -> list[Comparison]:
    """Each gene goes the way of its smaller one-sided p-value, which is then doubled."""
    screens: dict[str, tuple[Block, Block]] = {}
    for column in columns:
        if side := _SIDE.search(subject := column.reading.subject):
            name = _SIDE.sub("", subject).strip(" _.|-()")
            screens.setdefault(name, ([], []))[side[0].lower() == "pos"].append(column)
    found = []
    for name, sides in screens.items():
        down, up = (_comparison(table, side, []) for side in sides)
        either = down if down.p else up
        if either.p is None or not set(named) <= set(
            blocks.of(sides[0] + sides[1], (*P_ROLES, "effect"))
        ):
            continue
        lower, upper = (each.p.values if each.p else 1 - either.p.values for each in (down, up))
        sign = either.p._replace(name="selection", values=np.sign(lower - upper))
        fdr = [each.adjusted.values if each.adjusted else 1.0 for each in (down, up)]
        adjusted = either.adjusted and either.adjusted._replace(
            name=" or ".join(each.adjusted.name for each in (down, up) if each.adjusted),
            values=np.where(sign.values > 0, fdr[1], fdr[0]),
        )
        for given in blocks.of(named, P_ROLES):
            adjusted = measure(table, given)
        doubled = np.minimum(1, 2 * np.minimum(lower, upper))
        raw = either.raw and Measure("the doubled one-sided p-value", doubled, either.raw.column)
        found.append(
            Comparison(name, adjusted, raw, None, either.effect, None, sign, False, either.place)
        )
    return found


def _first_known(measures: list[Measure | None]) -> Measure | None:
    """The first one's values, with its zeros and gaps filled from the others."""
    if not (found := [each for each in measures if each]):
        return None
    values = found[0].values
    for other in found[1:]:
        values = np.where(abs(values) > 0, values, other.values)
    return found[0]._replace(values=values)


def _contradict(adjusted: Measure, raw: Measure) -> bool:
    """Storey's q-values and s-values may lie somewhat below their p-values; others may not."""
    margin = 10 if re.search("q|svalue", adjusted.words) else 1.1
    passing = (adjusted.values > 0) & (adjusted.values <= 0.05)
    return bool(2 * np.sum(raw.values[passing] > margin * adjusted.values[passing]) > passing.sum())


def _opposed(table: Table, effect: Measure, other: Measure) -> InputError:
    return InputError(
        f"In {table.origin}, {effect.name} and {other.name} disagree on which genes are raised. "
        "Name the one to go by with `effect_column`."
    )
