"""The comparisons in a table, each with measures whose values agree with one another."""

import re
from dataclasses import dataclass, replace

import numpy as np

from pathdistill.errors import InputError
from pathdistill.inputs.query import ReadOptions
from pathdistill.inputs.tables import blocks, signs
from pathdistill.inputs.tables.blocks import Block
from pathdistill.inputs.tables.columns import P_ROLES, Measure, find_columns, guessed, named_column
from pathdistill.inputs.tables.headings import Role
from pathdistill.inputs.tables.table import Table
from pathdistill.inputs.tables.values import FEWEST, disagree, following, has_both_signs, known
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
    effect: Measure | None = None  # 0 is no change; only its size, if there is no `sign`
    score: Measure | None = None
    sign: Measure | None = None  # above 0 for a raised gene
    score_is_signed: bool = False

    @property
    def p(self) -> Measure | None:
        """The finer of the two."""
        return self.raw or self.adjusted

    @property
    def columns(self) -> set[int]:
        used = (self.adjusted, self.raw, self.verdict, self.effect, self.score, self.sign)
        return {each.column.index for each in used if each}

    @property
    def score_is_test(self) -> bool:
        found = self.score and self.score.column
        is_test = found and ((found.rank < 0 and self.p) or not _BARE_SCORE.fullmatch(found.words))
        return bool(is_test and self.score_is_signed)


def find_comparisons(
    table: Table, genes: list[int], options: ReadOptions
) -> tuple[list[Comparison], list[str]]:
    """At least one, which may have no measure at all; and notes on what was left unused."""
    columns = find_columns(table, genes)
    wanted: dict[Role, str | None] = {
        "raw": options.p_column,
        "effect": options.effect_column,
        "statistic": options.score_column,
    }
    named = []
    for role, name in wanted.items():
        if table.is_off(name):
            off = {"raw": blocks.TESTS, "effect": blocks.SIGNED}.get(role, (role,))
            columns = [column for column in columns if column.role not in off]
        elif name is not None:
            named.append(named_column(table, name, role, columns))
    if table.named_format and table.format.adjusted and all(c.rank >= 0 for c in columns):
        raise InputError(
            f"{table.origin} has none of {table.format.title}'s columns: {table.listing()}. "
            "Check `format`."
        )
    if table.format.one_sided and (found := _two_sided(columns, named)):
        return found, []
    chosen = [blocks.named_block(columns, named)] if named else blocks.found_blocks(columns)
    signed = []
    if options.effect_column is options.score_column is None:
        if len(chosen) == 1 and not (table.format.effect or blocks.of(chosen[0], blocks.SIGNED)):
            signed = signs.signed_columns(table, genes, columns + named)
        chosen = [signs.with_signs(table, block, signed) for block in chosen]
    if not any(chosen):
        scores = [guessed(table, index, "statistic") for index in table.measured_columns(genes)]
        chosen = [scores if len(scores) == 1 else signs.with_signs(table, [], [])]  # as in a .rnk
    found = [_comparison(table, block, named) for block in chosen]
    if len({each.name for each in found} - {""}) < len(found) > 1:
        names = [min(block, key=blocks.preference).label for block in chosen]
        if len(set(names)) < len(names):
            names = [f"comparison {number + 1}" for number in range(len(names))]
        found = [replace(each, name=name) for each, name in zip(found, names, strict=True)]
    others = signed if named else blocks.of(columns + signed, (*P_ROLES, "effect"))
    unused = examples((c.label for c in others if not any(c in block for block in chosen)), 12)
    note = f"These columns were not used: {unused}. `p_column` or `effect_column` can name one."
    return found, [note] * bool(unused) + [
        f"{each.effect.column.label} has no sign, so the genes have no direction. If they are all "
        "raised, name it with `effect_column`."
        for each in found
        if each.effect and not each.sign
    ]


def _comparison(table: Table, block: Block, named: Block) -> Comparison:
    roles = (*blocks.TESTS, *blocks.SIGNED)
    adjusted, raw, verdict, effect, score, words = (_only(block, role) for role in roles)
    if adjusted and raw and adjusted.column not in named and np.isnan(adjusted.values).all():
        adjusted = None
    if raw and _is_chance_of_change(raw, effect or score):
        adjusted, raw = adjusted or Measure(f"1 - {raw.name}", 1 - raw.values, raw.column), None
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
    name = min(block, key=blocks.preference).subject if block else ""
    return _with_sign(table, Comparison(name, adjusted, raw, verdict, effect, score), words, named)


def _with_sign(table: Table, found: Comparison, words: Measure | None, named: Block) -> Comparison:
    p, effect, way, score = found.p, found.effect, found.effect, found.score
    leads = table.format.sign_from == "statistic"
    is_signed = score and (
        leads or (score.values < 0).any() or _T_OR_Z.fullmatch(score.column.words)
    )
    if effect and effect.column not in named and not (effect.values < 0).any():
        way = words or (
            score if score and effect.column.is_fold and has_both_signs(score.values) else None
        )
        way = way or (effect if effect.column.rank < 0 else signs.sign_of_sizes(effect, p))
        effect = effect._replace(values=effect.values * np.sign(way.values)) if way else effect
    elif effect and words and effect.column not in named and disagree(effect.values, words.values):
        if words.column not in named:
            raise _opposed(effect, words)
        way = effect = Measure(words.name, abs(effect.values) * words.values, effect.column)
    if score and score.column in named:
        leads = not blocks.of(named, ["effect"])
    elif score and not (leads and not named):
        leads, score = False, _checked_score(score, bool(is_signed), p, effect or words, named)
    signed = score if is_signed else None
    sign = _first_known([signed, way, words] if leads else [way, words, signed])
    if not sign and p and has_both_signs(logs := table.numbers(p.column.index)):
        sign = Measure(p.column.label, logs, p.column)  # A log p-value may carry the effect's sign.
    return replace(found, effect=effect, score=score, sign=sign, score_is_signed=bool(signed))


def _is_chance_of_change(p: Measure, size: Measure | None) -> bool:
    """As NOISeq's prob is. It runs the wrong way: the larger, the more the gene changed."""
    if (p.column.words and not p.column.is_doubtful) or not len(chances := known(p.values)):
        return False
    is_high = p.column.words.startswith(("prob", "pp")) and bool(np.median(chances) > 0.7)
    return is_high or bool(
        size and len(chances) >= FEWEST and following(size.values, p.values) < -0.4
    )


def _beside_verdict(p: Measure | None, verdict: Measure, named: Block) -> Measure | None:
    """P-values with a doubtful name count only if they are small in the rows that are marked."""
    if p is None or p.column in named or not p.column.is_doubtful:
        return p
    return p if np.nanmedian([0, *p.values[verdict.values != 0]]) < 0.1 else None


def _only(block: Block, role: str) -> Measure | None:
    """The preferred column of a role. If several are equally so, they must give the same lists."""
    rivals = sorted(blocks.best(block, role), key=lambda c: (len(k := c.table.keys[c.index]), k))
    decisive = "adjusted" if blocks.of(block, ["adjusted"]) else "raw"
    for one, other in ((rivals[0].values, each.values) for each in rivals[1:]):
        if (role in ("effect", "direction") and disagree(one, other)) or (
            role == decisive and ((one <= 0.05) != (other <= 0.05)).any()
        ):
            raise blocks.which(rivals)
    return rivals[0].measure if rivals else None


def _checked_score(
    score: Measure, is_signed: bool, p: Measure | None, effect: Measure | None, named: Block
) -> Measure | None:
    """Beside p-values or effects, a score is of use only if it is signed and agrees with them."""
    column, is_bare = score.column, _BARE_SCORE.fullmatch(score.column.words)
    if not (p or effect):
        is_position = np.array_equal(np.sort(score.values), np.arange(1, len(score.values) + 1))
        return None if is_position and len(score.values) > 2 else score
    is_guess = column.rank >= 0 and (column.is_weak or is_bare)
    if not is_signed or (is_guess and p and following(score.values, p.values) < 0.5):
        return None
    if not effect or not disagree(score.values, effect.values):
        return score
    if (
        is_bare
        or not (score.values < 0).any()
        or column.table.format.sign_from
        or effect.column in named
    ):
        return None
    raise _opposed(effect, score)


def _two_sided(columns: Block, named: Block) -> list[Comparison]:
    """Each gene goes the way of its smaller one-sided p-value, which is then doubled."""
    screens: dict[str, tuple[Block, Block]] = {}
    for column in columns:
        if side := _SIDE.search(column.subject):
            name = _SIDE.sub("", column.subject).strip(" _.|-()")
            screens.setdefault(name, ([], []))[side[0].lower() == "pos"].append(column)
    found = []
    for name, sides in screens.items():
        down, up = (_comparison(columns[0].table, side, []) for side in sides)
        either, own = down if down.p else up, blocks.of(sides[0] + sides[1], (*P_ROLES, "effect"))
        if either.p is None or not set(named) <= set(own):
            continue
        lower, upper = (each.p.values if each.p else 1 - either.p.values for each in (down, up))
        sign = either.p._replace(name="selection", values=np.sign(lower - upper))
        fdr = [each.adjusted.values if each.adjusted else 1.0 for each in (down, up)]
        adjusted = either.adjusted and either.adjusted._replace(
            name=" or ".join(each.adjusted.name for each in (down, up) if each.adjusted),
            values=np.where(sign.values > 0, fdr[1], fdr[0]),
        )
        adjusted = next((given.measure for given in blocks.of(named, P_ROLES)), adjusted)
        doubled = np.minimum(1, 2 * np.minimum(lower, upper))
        raw = either.raw and Measure("the doubled one-sided p-value", doubled, either.raw.column)
        found.append(Comparison(name, adjusted, raw, None, either.effect, None, sign))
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
    margin = 10 if re.search("q|svalue", adjusted.column.words) else 1.1
    passing = (adjusted.values > 0) & (adjusted.values <= 0.05)
    return bool(2 * np.sum(raw.values[passing] > margin * adjusted.values[passing]) > passing.sum())


def _opposed(effect: Measure, other: Measure) -> InputError:
    return InputError(
        f"In {effect.column.table.origin}, {effect.name} and {other.name} disagree on which genes "
        "are raised. Name the one to go by with `effect_column`."
    )
