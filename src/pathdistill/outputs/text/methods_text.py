"""A paragraph for a manuscript's methods, stating what one run did."""

from pathlib import PurePath

from pathdistill.analysis.run.record import DataRecord, Record
from pathdistill.options import DE_NOVO_METHODS
from pathdistill.results.tables import ResultTables
from pathdistill.wording import count, series

EDITED = "The authors renamed, merged or dropped some concepts."
CAUSELESS_KINDS = ("screen", "markers")
_DISTILLER = "Doderer et al. 2012, BMC Genomics 13(Suppl 6):S18"
_NETPEA = "Liu and Ruan 2013, IEEE BIBM, 218"
_CAMERA = "Wu and Smyth 2012, Nucleic Acids Res 40:e133"
_FDR = "Benjamini and Hochberg 1995, J R Stat Soc B 57:289"
_GSEA = "Subramanian et al. 2005, PNAS 102:15545"
_LIMMA = "Smyth 2004, Stat Appl Genet Mol Biol 3:3"
_SSGSEA = "Barbie et al. 2009, Nature 462:108"
_GSEAPY = "Fang et al. 2023, Bioinformatics 39:btac757"


def methods_paragraph(result: ResultTables) -> str:
    record, options = result.record, result.record["options"]
    sentences = [f"Pathway analysis was done with pathdistill {record['version']}."]
    if tool := record.get("tool"):
        sentences = [
            f"Terms from {tool} with {record['pathways']['significance']} were summarised with "
            f"pathdistill {record['version']}, keeping that tool's p-values."
        ]
    else:
        sentences += [_identifiers(record), _collections(record)]
    if result.differential is not None:
        sentences.append(
            f"Each gene was compared between the groups by a moderated t-test ({_LIMMA})."
        )
    if record["background"]:
        sentences += [_lists(record), _over_representation(record), _network(record)]
    if record["rank"]:
        sentences.append(_rank(record))
    sentences += [_causes(result), _cell_types(result), _sample_scores(result)]
    if result.summary is not None:
        sentences.append(_concepts(result, options["method"], options["clusters"]))
    sentences.append(EDITED * (options["method"] in record["edited"]))
    return " ".join(filter(None, sentences))


def _footprints(record: Record) -> str:
    assert record["causes"]
    title, citations = record["causes"]["title"], record["causes"]["citations"]
    return f"{title} ({'; '.join(citations)})" if citations else title


def sought_causes(result: ResultTables) -> bool:
    """A screen or markers are given no cause, so none was looked for."""
    if result.causes is None or result.causes.empty:
        return False
    kinds = {each["kind"] for each in result.record["lists"]}
    return not kinds <= set(CAUSELESS_KINDS) or result.causes["called"].any()


def _causes(result: ResultTables) -> str:
    if not sought_causes(result) or not result.record["causes"]:
        return ""
    return (
        f"Causes were inferred from {_footprints(result.record)}, by how well each one's signed "
        "targets fit the changes."
    )


def _cell_types(result: ResultTables) -> str:
    if result.cell_types is None:
        return ""
    return (
        "Each list of markers was given the cell type whose markers fit it best, with close "
        "relatives told apart by the genes in which they differ."
    )


def _sample_scores(result: ResultTables) -> str:
    if result.sample_scores is None:
        return ""
    record, samples = result.record, count(result.sample_scores.shape[1] - 2, "sample")
    causes = f", and so were the causes of {_footprints(record)}" if record["causes"] else ""
    return f"Pathways were scored in each of {samples} by single-sample GSEA ({_SSGSEA}){causes}."


def _cited(record: Record, kind: str) -> list[str]:
    """An earlier release also recorded collections that it did not test."""
    tested = record["options"].get("sources", ())
    releases = [each for each in record["data"] if each["kind"] == kind]
    return [_release(each) for each in releases if kind != "pathways" or each["name"] in tested]


def _release(release: DataRecord) -> str:
    version, date = release["version"], release["date"]
    dated = version if date in version else ", ".join(filter(None, [version, date]))
    return f"{release['title']} ({'; '.join(filter(None, [dated, release['citation']]))})"


def _own(record: Record, role: str, noun: str) -> list[str]:
    names = [PurePath(each["name"]).name for each in record["inputs"] if each["role"] == role]
    return [f"{noun} ({name})" if name else noun for name in names]


def _identifiers(record: Record) -> str:
    if record["options"]["ids"] == "as-is":
        return "Gene identifiers were matched exactly as written."
    mapped = f"Identifiers were mapped to approved symbols with {series(_cited(record, 'genes'))}"
    if record["species"] == record["symbols_of"]:
        return f"{mapped}."
    orthologs = series(_cited(record, "orthologs"))
    return f"{mapped}, after mapping {record['species']} genes to human with {orthologs}."


def _collections(record: Record) -> str:
    least, most = record["options"]["min_size"], record["options"]["max_size"]
    sizes = f"{least} to {most:,}" if most else f"{least} or more"
    sources = series(_cited(record, "pathways") + _own(record, "gmt", "custom gene sets"))
    return (
        f"Pathways came from {sources}; the {record['pathways']['tested']:,} with {sizes} genes in "
        + ("the matrix were used." if _has_only_samples(record) else "the background were tested.")
    )


def _has_only_samples(record: Record) -> bool:
    return not record["background"] and not record["rank"]


def _lists(record: Record) -> str:
    sizes = sorted(each["genes"] for each in record["lists"] if not each["problem"])
    genes = " to ".join(f"{size:,}" for size in dict.fromkeys([sizes[0], sizes[-1]]))
    subject = f"Each of {len(sizes)} lists" if len(sizes) > 1 else "The list"
    background = record["background"]
    assert background
    return (
        f"{subject} ({genes} genes; selection: {record['selection']}) was compared with a "
        f"background of {count(background['size'], 'gene')} ({background['reason']})."
    )


def _over_representation(record: Record) -> str:
    test = "one-sided Fisher's exact tests"
    if null := record["pathways"].get("null"):
        test = f"one-sided tests that allow for how well each gene was measured (null: {null})"
    text = (
        f"Over-representation was assessed by {test}, with q-values ({_FDR}) over all tested "
        f"pathways; those with {record['pathways']['significance']} were called significant."
    )
    is_cut = any(each.get("is_our_cut") for each in record["lists"])
    if is_cut and record["rank"] and not record["options"]["paper"]:
        text += " For a list cut from a ranking, a q-value was at least that of the whole ranking."
    return text


def _leaves_go_out(record: Record) -> bool:
    network = record["network"]
    return bool(network and record["pathways"]["sources"].keys() - set(network["sources"]))


def _network_name(record: Record) -> str:
    own = _own(record, "network", "a custom network")
    return series(own or _cited(record, "network"))


def _concepts(result: ResultTables, method: str, clusters: int | None) -> str:
    record, options = result.record, result.record["options"]
    if method == "themes":
        how = (
            "Genes were clustered into concepts by the significant terms that they share. A term "
            "was filed under a concept that holds at least half of its genes, and otherwise under "
            "none. Each concept was named after the term that describes its genes best, and is "
            "given with that term's q-value."
        )
        if result.rank is not None or result.network is not None:
            how += " What the other tests found joined these concepts, or else made further ones."
    elif method == "enrichment":
        how = (
            "Significant pathways were grouped into concepts by enrichment consolidation "
            f"({_DISTILLER}), in which a pathway joins a stronger one if it is no longer enriched "
            "without that one's genes."
        )
    elif method == "weighted":
        weights = "weighted by their interactions" if record["network"] else "equally weighted"
        how = (
            "Pathways that hold a list gene were grouped into concepts by weighted consolidation "
            f"({_DISTILLER}), from the list genes that they share, {weights}."
        )
    else:
        compared = {
            "membership": "member genes",
            "goslim": f"genes' terms in {series(_cited(record, 'goslim'))}",
            "ppi": "genes' network neighbours",
        }[method]
        clusters = clusters and min(clusters, int(result.pathways["in_trees"].sum()))
        cut = f"into {clusters} clusters" if clusters else f"at similarity {options['similarity']}"
        how = (
            f"Concepts were de novo clusters of all pathways ({_DISTILLER}), by the Jaccard "
            f"distance between their {compared}, with {options['linkage'].replace('ward', 'Ward')} "
            f"linkage, cut {cut}."
        )
    if method in ("weighted", *DE_NOVO_METHODS) and _leaves_go_out(record):
        how += " Only the terms of pathway databases were grouped."
    return how


def _network(record: Record) -> str:
    network, options = record["network"], record["options"]
    if not network:
        return ""
    cuts = [r["min_score"] for r in record["data"] if r["kind"] == "network" and r["min_score"]]
    text = (
        f"Interactions came from {_network_name(record)}"
        f"{f' at a score of {cuts[0]} or more' if cuts else ''}: "
        f"{count(network['edges'], 'interaction')} among {count(network['genes'], 'gene')}."
    )
    if not network["tested"]:
        return text
    matched = " matched for network degree" if options["null"] == "degree" else ""
    matched += " and abundance" * bool(network.get("null"))
    tail = "the normal tail of z" if options["tail"] == "normal" else "the tail of that null"
    pathways = "the pathway databases alone" if _leaves_go_out(record) else "pathways"
    return (
        f"{text} Network enrichment (NetPEA; {_NETPEA}) scored {pathways} by a random walk "
        f"from the list with restart probability {options['restart']:g}, against random "
        f"lists{matched}; p-values came from {tail}, and "
        f"{network['significance']} was called significant."
    )


def _rank(record: Record) -> str:
    network = _network_name(record)
    walk = f"a random walk on {network} seeded with every gene's strength"
    directional = (
        "a test of each set's mean normal score that allows for correlation between genes, after "
        f"CAMERA ({_CAMERA})"
    )
    both = (
        f"{directional}, and by {walk}, with the smaller p-value corrected for both by Šidák's rule"
    )
    test = {
        "gsea": f"preranked GSEA ({_GSEA}) in GSEApy ({_GSEAPY})",
        "network": walk,
        "directional": directional,
        "combined": both if network else directional,
    }[record["options"]["rank_method"]]
    assert record["rank"]
    return (
        f"All measured genes, ranked by {record['rank']['statistic']}, were tested without a "
        f"cut-off by {test} (null: {record['rank']['null']}), and "
        f"{record['pathways']['significance']} was called significant."
    )
