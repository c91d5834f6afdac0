"""What a column's name could mean, going by its whole words."""

import re
from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations
from typing import Literal, TypeAlias, get_args

from pathdistill.inputs.files.cells import squeezed
from pathdistill.inputs.tables.formats import Format

Role: TypeAlias = Literal["adjusted", "raw", "effect", "statistic", "verdict", "direction"]

# These apply to a whole name, without its case and punctuation.
GENE = re.compile(
    r"(official|approved|human|mouse|hugo|pg|external|primary|ensembl|ncbi|entrez|hgnc|mgi)?"
    r"(gene|symbol)s?(short)?(symbol|name|id|list|identifier|stableid)?s?(primary|version)?"
    r"|(entrez|ensembl|hgnc|ncbi|uniprot(kb)?|refseq|flybase)(id|acc|accession)?s?"
    r"|names|extgene|ensgene|(majority|pg)?proteins?(id|group|accession)?s?|accessions?"
)
LABEL = re.compile(  # These might hold genes, but as well probes or row numbers.
    r"|0|x1?|v1|unnamed0|index|name|id(ref|s|entifiers?)?|rownames?|rn|row|(primer|target|feature)id"
    r"|features?|probe(set)?(id)?|markers?|hits?|degs?"
)
CLUSTER = re.compile(r"(seurat)?clusters?(id|name)?|leiden|louvain|ident")
GROUP = re.compile(
    rf"{CLUSTER.pattern}|groups?|cell(type|state)s?|list(name)?"
    r"|(contrast|comparison)s?(id|name|label|group1group2)?"
)
CONDITION = re.compile(
    r"(time(point)?|day|treatment|condition|perturbation|drug|dose|coef(ficient)?|cellline|variable)"
    r"(name|label)?"
)
ANNOTATION = re.compile(
    r"module(color)?|(gene)?set(name)?|signature|stage|tissue|sample[12]?|label"
)
MARKER = re.compile(r"pct1|pctin|avglog2?fc|pvalsadj|logfoldchanges|pctnzgroup")
GUIDES = re.compile(
    r"sgrna|^(n|num|number|of)*(grna|guide|shrna|hairpin)s|^(normz|castle)|^numobs$"
)
CONTROL = re.compile(r"(?i)control|ctrl|wt|normal(?!i)|untreated|mock|vehicle|dmso|healthy")
ABUNDANCE = re.compile(r"basemean|logcpm|aveexpr")

# These apply to any run of a name's words. Within a role, an earlier pattern is preferred.
_LOG = "(neg(ative)?|minus|[mn])?log(10|2)?"
_TEST = (
    "(students?|welchs?|wald|moderated|t?test|anova|abundanceratio|summary|raw|nominal|empirical"
    f"|(un|non)(adj(usted)?|corrected)|{_LOG})*"
)
_P = f"{_TEST}p(val(ue)?s?)?{_TEST}"
_FDR = "(fdr|falsediscoveryrate|bh|benjamini|hochberg|stepup|adj(ust(ed)?)?|ajusted|corrected)"
_FWER = "(bonf(erroni)?|holm|fwer)"
_KIND = "(avg|average|mean|median|summary|shrunk(en)?|abundance|odds|hazard|linear)*"
_WORDS: tuple[tuple[Role, str], ...] = (
    ("adjusted", f"{_TEST}({_FDR}+{_P}|{_P}({_FDR}|corr)|{_FDR}*b?fdr|bh){_FDR}*{_TEST}"),
    ("adjusted", f"{_TEST}(falsediscoveryrate|benjamini(hochberg)?)"),
    ("adjusted", f"{_TEST}{_FDR}*q(val(ue)?s?)?{_FDR}*{_TEST}|svalues?"),
    ("adjusted", f"({_FDR}|{_P})*{_FWER}({_FDR}|{_P})*"),
    ("raw", f"{_P}|pr(t|f|z|chisq?)|ttest|anova|prob(ability)?|ppde"),
    (
        "effect",
        f"{_KIND}((log(2|10)?|ln|l2?)fc|(log(2|10)?|ln){_KIND}(fold(changes?)?|ratio)){_KIND}",
    ),
    ("effect", f"{_KIND}(fc|foldchanges?|ratio)log2?"),
    ("effect", f"{_KIND}(fc|foldchanges?){_KIND}"),
    (
        "effect",
        f"{_KIND}ratio|{_TEST}{_KIND}diff(erence)?|beta|coef(ficient)?|estimate|effect(size)?",
    ),
    ("effect", "delta|log2|fold|[ho]r|(spearmans?|pearsons?)?(correlation|rho)"),
    ("statistic", f"{_TEST}((norm|signed)?[tz](stat(istic)?|value|score)?|stat(istic)?)|wald"),
    ("statistic", "scores?|signal2noise|(rank(ing)?)?metric|rank"),
    ("verdict", f"{_TEST}(is)?(sig|signif|significant|significance|deg?|hit)"),
    ("direction", "direction|regulat(ion|ed)|updown|change|sign|diffexpressed|trend|status"),
)
# One group for each rank. It is compiled on first use, which takes a while.
_RANKED = "|".join(f"(?P<rank{rank}>{pattern})" for rank, (_, pattern) in enumerate(_WORDS))
# Samples and annotations are called these too, so they count only alone or with like columns.
_WEAK = re.compile(
    r"[pqtzb]|prob.*|ppde|bh|holm|ttest|anova|wald|ratio|diff(erence)?|beta|coef.*|estimate|effect|stat|scores?"
    r"|delta|log2|fold|[ho]r|correlation|rho|pr[tfz]|metric|rank|sig|sign|deg?|hit|change|trend|status|direction|regulat.*"
)
CONTRAST = re.compile(r"^(.+?)(?:[\s_.-]+(?:vs|versus)[\s_.-]+|(?<=\w)vs(?=[A-Z])|\s*/\s*)(.+)$")
_PERSEUS_TYPE = re.compile(r"^[CEMNT]: ")
_PIECE = re.compile(r"[A-Z](?=[a-z])|[A-Z]+?(?=[A-Z][a-z])|[A-Z]+|[a-z]+|\d+|[^\W_]")


@dataclass(frozen=True)
class Reading:
    """One thing that a name could mean."""

    words: str  # those that say so, run together
    subject: str  # the rest of the name, as written
    role: Role
    rank: int  # the lower, the more it is preferred; below 0 if the format declares it

    @property
    def is_weak(self) -> bool:
        is_quotient = self.words in ("ratio", "log2") and CONTRAST.match(self.subject)
        return bool(_WEAK.fullmatch(self.words)) and not is_quotient

    @property
    def is_doubtful(self) -> bool:
        return self.is_weak and self.rank >= 0

    @property
    def subject_words(self) -> tuple[str, ...]:
        return tuple(re.findall(r"[^\W_]+|[+]", self.subject.casefold()))


def plain(name: str) -> str:
    """Without the letter by which Perseus marks a column's type."""
    return _PERSEUS_TYPE.sub("", name)


@lru_cache(4096)
def readings(name: str, tool: Format) -> tuple[Reading, ...]:
    """Inside a word, as in `padjKO`, a meaning may start or end where the case changes."""
    name = plain(name)[:200]
    found, split = [], []
    pieces = [piece.span() for piece in _PIECE.finditer(name)]
    for first, last in combinations(range(len(pieces) + 1), 2):
        if last - first > 12:
            continue
        start, end = pieces[first][0], pieces[last - 1][1]
        words = squeezed(name[start:end])
        glued = name[start - 1 : start].isalnum() or name[end : end + 1].isalnum()
        meaning, weak = _meaning(words, tool), _WEAK.fullmatch(words)
        splits_word = name[end - 1].isupper() and name[end : end + 1].islower()  # Log2Quantity
        if not meaning or splits_word or (glued and (weak or len(words) < 3)):
            continue
        rest = f"{name[:start].rstrip(' _.:|-([')} {name[end:].lstrip(' _.:|-)]')}".strip()
        found.append(Reading(words, rest, *meaning))
        # A word such as "adj" or "log2" may stand apart, as in adj_KO_pvalue.
        for apart in () if weak else re.finditer(r"[^\W_]+", rest):
            joined = apart[0].lower() + words
            if meaning := _meaning(joined, tool):
                others = rest[: apart.start()] + rest[apart.end() :]
                split.append(Reading(joined, others.strip(" _.:|-()"), *meaning))
    if any(r.role in ("adjusted", "raw") and not r.is_weak for r in found):
        split = [r for r in split if r.role != "effect"]  # The log of log10_p_FC is the p-value's.
    return (*found, *split)


@lru_cache(4096)
def _meaning(words: str, tool: Format) -> tuple[Role, int] | None:
    for role in get_args(Role) if tool.title else ():
        if words in (declared := getattr(tool, role, "").split("|")) and words:
            return role, declared.index(words) - len(declared)
    if not (found := re.fullmatch(_RANKED, words)):
        return None
    rank = int(str(found.lastgroup).removeprefix("rank"))
    return _WORDS[rank][0], rank


def is_heading(text: str) -> bool:
    """Whether a cell can only be a column name. Short words, such as T and IDS, can be genes."""
    name = squeezed(text)
    if len(name) < 4:
        return name in ("id", "fdr")
    if name == "rank" or len(name) > 60 or not re.search("[a-z]{2}", name):
        return False
    if any(p.fullmatch(name) for p in (GENE, LABEL, GROUP, CONDITION, ANNOTATION, ABUNDANCE)):
        return True
    if re.fullmatch(r"desc(ription)?|(gene)?title|scores?|stat", name):
        return True
    return is_measure(text, alone=text.isupper() or text.count(" ") > 2)


def is_measure(name: str, alone: bool = False) -> bool:
    """Whether a name is surely that of p-values, effects or statistics."""
    return any(not r.is_weak and not (alone and r.subject) for r in readings(name, Format()))
