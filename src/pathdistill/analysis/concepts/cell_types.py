"""Keeps a cell type of another organ from naming a concept."""

import numpy as np

from pathdistill.methods.arrays import Floats, Mask

_MACROPHAGE, _FIBROBLAST = "CL:0000235", "CL:0000057"
# Cell Ontology's types that belong to one organ or niche, each with the plainer type that shares
# many of its markers, if there is one. The table is model-labelled.
SPECIAL = {
    "CL:0000129": _MACROPHAGE,  # microglia
    "CL:0000875": "CL:0000576",  # non-classical monocyte: monocyte
    "CL:0000632": _FIBROBLAST,  # stellate cell
    "CL:0000077": _FIBROBLAST,  # mesothelial cell
    "CL:0000138": _FIBROBLAST,  # chondrocyte
    "CL:0000669": "CL:0000192",  # pericyte: smooth muscle cell
    "CL:0002138": "CL:0000115",  # lymphatic endothelial cell: endothelial cell
    **dict.fromkeys(["CL:0000127", "CL:0000128", "CL:0002453", "CL:0002573"], ""),  # glia
    **dict.fromkeys(["CL:0000210", "CL:0002586"], ""),  # retina
    **dict.fromkeys(["CL:0000158", "CL:0002062", "CL:0002063"], ""),  # lung
    **dict.fromkeys(["CL:0000584", "CL:0002204", "CL:0000162"], ""),  # gut
    **dict.fromkeys(["CL:0000182", "CL:1000488"], ""),  # liver
    **dict.fromkeys(["CL:0002064", "CL:0002079", "CL:0000171", "CL:0000169", "CL:0000173"], ""),
    **dict.fromkeys(["CL:0000653", "CL:0002306"], ""),  # kidney
    **dict.fromkeys(["CL:0000351", "CL:0000501"], ""),  # placenta and ovary
}


def are_believable(ids: list[str], strengths: Floats) -> Mask:
    """Such a type must have twice the strength of its plainer one, and half that of the list's
    best term. Organs share many markers, so anything less is an echo of some other cell."""
    strength = dict(zip(ids, strengths.tolist(), strict=True))
    least = strengths.max(initial=0) / 2
    return np.array(
        [
            each not in SPECIAL or strength[each] >= max(least, 2 * strength.get(SPECIAL[each], 0))
            for each in ids
        ],
        bool,
    )
