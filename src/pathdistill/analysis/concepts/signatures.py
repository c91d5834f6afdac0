"""Keeps a signature from naming a cause that the genes do not point to.

Some Hallmark sets are named after the experiment that moved their genes, and much else moves those
too. TNF's set, for one, is half made of immediate-early genes.
"""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from pathdistill.analysis.concepts.concept import Evidence
from pathdistill.methods.arrays import Floats, Mask

# Each with the sharper set of its cause's own targets, if there is one. Model-labelled.
_WITNESSES = {
    f"HALLMARK_{signature}": f"RESPONSE:{response}"
    for signature, response in {
        "TNFA_SIGNALING_VIA_NFKB": "nfkb",
        "IL2_STAT5_SIGNALING": "stat5",
        "IL6_JAK_STAT3_SIGNALING": "stat3",
        "KRAS_SIGNALING_UP": "mapk",
        "ESTROGEN_RESPONSE_EARLY": "oestrogen",
        "ESTROGEN_RESPONSE_LATE": "oestrogen",
        "ANDROGEN_RESPONSE": "androgen",
        "P53_PATHWAY": "p53",
        "KRAS_SIGNALING_DN": "",
        "UV_RESPONSE_UP": "",
        "UV_RESPONSE_DN": "",
        "ALLOGRAFT_REJECTION": "",
    }.items()
}
_SHARE = 0.6  # of a signature's strength


def are_borne_out(hits: pa.Table, strengths: Floats, evidence: Evidence) -> Mask:
    """A signature is taken at its word where its witnesses were not tested."""
    strength = dict(zip(hits["pathway_id"].to_pylist(), strengths.tolist(), strict=True))
    doubted = {
        term
        for term in _WITNESSES.keys() & strength.keys()
        if strength.get(_WITNESSES[term], 0) < _SHARE * strength[term]
    }
    tested = next(iter(evidence.tables.values()))["pathway_id"]
    if not doubted or not pc.any(pc.starts_with(tested, "RESPONSE:")).as_py():
        return np.ones(len(hits), bool)
    return np.array([each not in doubted for each in hits["pathway_id"].to_pylist()])
