"""Graphs to and from other libraries' objects. None of them is changed, and each library loads on first use."""

from typing import Any

import numpy as np
import pandas as pd
import polars as pl
from scipy import sparse

from engine.core.errors import InputError
from engine.core.graph import Graph
from engine.core.interpret.report import Report
from engine.sources.edges import RawGraph, assemble, choose_ends, choose_weight, report_columns
from engine.sources.settings import GraphSettings
from engine.sources.tables.table import ROWS_READ


def network_of(
    name: str, edges: pd.DataFrame, ends: Any, nodes: pd.DataFrame | None, settings: GraphSettings, report: Report
) -> RawGraph:
    """From the edges' attributes, their two `ends` as ids, and the nodes' attributes indexed by id."""
    edges = edges.rename(columns=str)
    sample = {column: _texts(cells.dropna().head(200)).fill_null("").to_pandas() for column, cells in edges.items()}
    weight = choose_weight(pd.DataFrame(sample).fillna("").astype(object), settings)
    report.add(ROWS_READ, len(edges))
    report_columns({"weight": weight} if weight else {}, list(edges), report)
    rows = pl.DataFrame({"source": _texts(ends[0]), "target": _texts(ends[1])}).with_row_index("row", 1)
    if weight:
        numeric = edges[weight].dtype.kind in "iuf"
        rows = rows.with_columns(weight=pl.Series(edges[weight].to_numpy(float)) if numeric else _texts(edges[weight]))
    if nodes is not None:
        ids = pd.Index(_texts(nodes.index).to_list(), dtype=object)
        if ids.has_duplicates or ids.hasnans:
            raise InputError(
                f"In {name}, each node needs an id of its own; {ids[ids.duplicated() | ids.isna()][0]!r} is not."
            )
        text = {str(column): _texts(cells).to_numpy() for column, cells in nodes.items()}
        nodes = pd.DataFrame(text, ids, dtype=object)
    return RawGraph(name, rows, nodes)


def networkx_tables(network: Any) -> tuple[pd.DataFrame, Any, pd.DataFrame]:
    links = list(network.edges(data=True))
    edges = pd.DataFrame([data for _, _, data in links], index=range(len(links)))
    nodes = pd.DataFrame([data for _, data in network.nodes(data=True)], index=[str(node) for node in network])
    return edges, [[str(link[end]) for link in links] for end in (0, 1)], nodes


def igraph_tables(network: Any, *id_attributes: str) -> tuple[pd.DataFrame, Any, pd.DataFrame]:
    """The ids are the first of `id_attributes` that tells all the vertices apart; else their positions."""
    edges, nodes = (
        pd.DataFrame({name: items[name] for name in items.attributes()}, index=range(len(items)))
        for items in (network.es, network.vs)
    )
    for attribute in id_attributes:
        if attribute in nodes and _texts(nodes[attribute]).drop_nulls().n_unique() == len(nodes):
            nodes = nodes.set_index(attribute)
            break
    ends = np.array(network.get_edgelist(), dtype=int).reshape(-1, 2).T
    return edges, [_texts(nodes.index).gather(end) for end in ends], nodes


def from_tables(name: str, edges: pd.DataFrame, ends: Any, nodes: pd.DataFrame | None, **settings: Any) -> Graph:
    chosen, report = GraphSettings.of(**settings), Report()
    return assemble(network_of(name, edges, ends, nodes, chosen, report), None, chosen, report)


def from_pandas(edges: pd.DataFrame, nodes: pd.DataFrame | None, **settings: Any) -> Graph:
    edges = edges.rename(columns=str)
    ends = choose_ends(edges.head(200).astype(str).fillna(""), GraphSettings.of(**settings))
    if nodes is not None and "node" in nodes:
        nodes = nodes.set_index("node")
    return from_tables("Table", edges.drop(columns=list(ends)), [edges[end] for end in ends], nodes, **settings)


def from_pyg(data: Any) -> Graph:
    def array(name: str) -> Any:
        return data[name].detach().cpu().numpy() if name in data else None

    size, (source, target), weight, labels = data.num_nodes, array("edge_index"), array("edge_weight"), array("y")
    if weight is None and "edge_attr" in data:
        if array("edge_attr").size != len(source):
            raise InputError("edge_attr has several columns. Put the one that is the weight in edge_weight.")
        weight = array("edge_attr").ravel()
    weight = np.ones(len(source)) if weight is None else weight
    labelled = labels is not None and labels.size == size
    return Graph.from_scipy(
        sparse.coo_array((weight.astype(float), (source, target)), shape=(size, size)),
        np.where(labels.ravel() < 0, None, labels.ravel()) if labelled else None,
        attributes=pd.DataFrame(array("x").reshape(size, -1)).add_prefix("x") if "x" in data else None,
    )


def to_pandas(graph: Graph) -> tuple[pd.DataFrame, pd.DataFrame]:
    source, target, weight = graph.edges
    edges = pd.DataFrame({"source": graph.ids[source], "target": graph.ids[target], "weight": weight})
    known = {"node": graph.ids, "name": graph.names, "label": graph.labels}
    nodes = pd.DataFrame({column: cells for column, cells in known.items() if cells is not None})
    return edges, nodes if graph.attributes is None else nodes.join(
        graph.attributes.drop(columns=list(nodes), errors="ignore")
    )


def to_networkx(graph: Graph) -> Any:
    import networkx as nx

    edges, nodes = to_pandas(graph)
    network = nx.Graph()
    for data in nodes.to_dict("records"):
        network.add_nodes_from([(data.pop("node"), {key: value for key, value in data.items() if pd.notna(value)})])
    network.add_weighted_edges_from(edges.itertuples(index=False))
    return network


def to_igraph(graph: Graph) -> Any:
    import igraph

    nodes = to_pandas(graph)[1].rename(columns={"name": "title", "node": "name"})  # igraph finds vertices by "name"
    source, target, weight = graph.edges
    pairs = np.column_stack([source, target])
    return igraph.Graph(
        graph.n_nodes, pairs, vertex_attrs=nodes.to_dict("list"), edge_attrs={"weight": weight.tolist()}
    )


def to_pyg(graph: Graph) -> Any:
    import torch
    from torch_geometric.data import Data

    entries = graph.adjacency.tocoo()
    data = Data(
        edge_index=torch.tensor(np.stack([entries.row, entries.col]), dtype=torch.long),
        edge_weight=torch.tensor(entries.data, dtype=torch.float),
        num_nodes=graph.n_nodes,
    )
    if graph.labels is not None:
        data.y = torch.tensor(pd.factorize(graph.labels, sort=True)[0])
    if graph.attributes is not None and not (numeric := graph.attributes.select_dtypes("number")).empty:
        data.x = torch.tensor(numeric.to_numpy(), dtype=torch.float)
    return data


def _texts(cells: Any) -> pl.Series:
    """As text, or null. A float that is whole is written without its point, as the file had it."""
    if isinstance(cells, pl.Series):
        return cells
    cells = pd.Series(cells)
    if cells.dtype.kind in "iu" or isinstance(cells.dtype, pd.StringDtype):
        return pl.Series(cells).cast(pl.String).replace("", None)
    whole = (int(cell) if isinstance(cell, float) and cell.is_integer() else cell for cell in cells)
    return pl.Series(
        [None if gap else str(cell) or None for cell, gap in zip(whole, cells.isna(), strict=True)], dtype=pl.String
    )
