"""The options that steer the tests, with their defaults filled in."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, fields
from typing import Any

from pathdistill.errors import InputError
from pathdistill.options import OPTIONS

PAPER_Z = 1.65
_PAPER = {
    "min_size": 1,
    "max_size": None,
    "method": "enrichment",
    "linkage": "average",
    "null": "uniform",
    "tail": "normal",
}


@dataclass(frozen=True)
class Settings:
    paper: bool
    min_size: int
    max_size: int | None
    alpha: float
    method: str
    go_everywhere: bool
    clusters: int | None
    similarity: float | None
    linkage: str
    null: str
    tail: str
    restart: float
    rank_method: str
    control: str | None
    permutations: int
    seed: int
    jobs: int
    by_z: bool  # network hits are those above the paper's z, since no alpha was given

    @classmethod
    def resolve(cls, given: Mapping[str, Any]) -> "Settings":
        """An option that is given wins over `paper`, and that over the default."""
        values = {each.name: OPTIONS[each.name].default for each in fields(cls)[:-1]}
        values["min_size"] = min(values["min_size"], given.get("max_size", values["max_size"]))
        if "similarity" in given:
            values |= {"clusters": None, "linkage": "average"}
        if given.get("paper"):
            values |= _PAPER
        values |= {name: given[name] for name in values.keys() & given.keys()}

        if "similarity" in given and "clusters" in given:
            raise InputError("`clusters` and `similarity` are two ways to cut one tree. Give one.")
        if "similarity" in given and values["linkage"] == "ward":
            raise InputError(
                "The heights of Ward's linkage are not similarities. With `similarity`, set "
                "`linkage` to average, complete or single."
            )
        if values["min_size"] > (values["max_size"] or values["min_size"]):
            raise InputError(
                f"`min_size={values['min_size']}` is above `max_size={values['max_size']}`."
            )
        by_z = values["paper"] and values["tail"] == "normal" and "alpha" not in given
        return cls(**values, by_z=by_z)

    @property
    def significance(self) -> str:
        return f"{'p' if self.paper else 'q'} ≤ {self.alpha:g}"

    @property
    def network_significance(self) -> str:
        return f"z > {PAPER_Z}" if self.by_z else self.significance

    def as_options(self) -> dict[str, Any]:
        """Options that resolve to these settings again, whatever the defaults have become."""
        options = asdict(self)
        del options["jobs"]
        if options.pop("by_z"):
            options["alpha"] = None
        return options
