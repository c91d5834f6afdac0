"""Reactome's pathways of infection list the genes of microbes among the human ones."""

from pathdistill.store.genes import GeneTable

# Herpesvirus genes that are spelled like former human symbols.
_VIRAL = {"MCP", "NEC1", "NEC2", "TRM1", "TRM2", "TRS1"}


def is_microbial(member: str, genes: GeneTable) -> bool:
    """Whether a member, such as tat, NP or UL11, only resembles a name of a human gene."""
    found = genes.find(member)
    if found is None:
        return False
    doubtful = found.kind == "previous" and (len(member) <= 2 or member in _VIRAL)
    return member[0].islower() or found.kind == "alias" or doubtful
