"""Files that Shoal knows and does not read. Each is refused by name, with a way to convert it."""

import re
from typing import NamedTuple

from engine.core.errors import InputError

_AS_CSV = "Save the table as CSV"
_UNPACK = "Unpack it first"


class Foreign(NamedTuple):
    what: str
    fix: str
    signature: bytes | None = None  # a pattern for its start
    suffixes: str = ""


def _with(reader: str) -> str:
    return f"Load it with {reader} and save it as GraphML"


# The first that fits is named, so the general ones come last.
FOREIGN = (
    Foreign("an old or locked Excel or Word file", "Save it as .xlsx or CSV", rb"\xd0\xcf\x11\xe0"),
    Foreign("a PDF", _AS_CSV, rb"%PDF-"),
    Foreign("an RTF document", "Save it as plain text", rb"\{\\rtf"),
    Foreign("a tar archive", _UNPACK, rb"(?s).{257}ustar[\0 ]"),
    Foreign("a 7z, RAR or xz archive", _UNPACK, rb"7z\xbc\xaf|Rar!\x1a|\xfd7zXZ"),
    Foreign("a web page", "Download the data file itself", rb"(?i)\s*<(!doctype html|html)"),
    Foreign("a Git LFS pointer", "Fetch the data file itself", rb"version https://git-lfs"),
    Foreign("a Gephi project", "In Gephi, export the graph as GEXF", suffixes=".gephi"),
    Foreign("a Cytoscape session or CX file", "In Cytoscape, export the network as GraphML", suffixes=".cys .cx .cx2"),
    Foreign("XGMML", "In Cytoscape, export the network as GraphML", rb"(?s)\s*<.{0,2000}?rpi\.edu/XGMML", ".xgmml"),
    Foreign("GXL", "Convert it to DOT with Graphviz's gxl2gv", rb"(?s)\s*<.{0,500}?gxl\b", ".gxl"),
    Foreign("a Tulip file", "In Tulip, export the graph as GML", rb'\s*\(tlp "', ".tlp .tlpb"),
    Foreign("a LEDA graph", _with("networkx.read_leda"), rb"(?:\s*+#.*\n)*+\s*LEDA\.GRAPH", ".gw .lgr"),
    Foreign("a DIMACS graph", "Keep only its e or a lines, without that letter", rb"(?:c.*\n)*+p [a-z]+ +\d+ +\d+\s"),
    Foreign("a METIS graph", "Load it with NetworKit and save it as GraphML", suffixes=".metis"),
    Foreign("a multi-line adjacency list", _with("networkx.read_multiline_adjlist"), rb"(?:#.*\n){3}\S+ \d+\n\S+ \{"),
    Foreign("graph6 or sparse6", _with("networkx.read_graph6"), rb">>(graph|sparse|digraph)6<<", ".g6 .s6 .d6"),
    Foreign("a graph-tool file", _with("graph-tool"), "⛾ gt".encode(), ".gt"),
    Foreign(
        "a Harwell-Boeing matrix", "Load it with scipy.io.hb_read and save it as .npz", suffixes=".rb .hb .rua .rsa"
    ),
    Foreign("a UCINET data set", "In UCINET, export it as DL", suffixes=".##h .##d"),
    Foreign("a Pajek partition or vector", "Give it inside a .paj project, or as a node table", suffixes=".clu .vec"),
    Foreign(
        "RDF", "Select the pairs with SPARQL and save them as CSV", rb"\s*(@prefix |<https?://\S+> <)", ".ttl .rdf"
    ),
    Foreign("a Mermaid diagram", "Write its links as an edge list", rb"\s*(graph|flowchart) (TD|TB|LR|RL|BT);?\n"),
    Foreign("a Newick tree", "Convert it with Bio.Phylo.to_networkx", suffixes=".nwk .newick"),
    Foreign("YAML", "Save it as node-link JSON", suffixes=".yaml .yml"),
    Foreign("an ARFF table", _AS_CSV + " in Weka", rb"(?i)(?:\s*+%.*\n)*+\s*@relation\s", ".arff"),
    Foreign("R data", "In R, save it with write.csv or igraph's write_graph", suffixes=".rds .rda .rdata"),
    Foreign("a MATLAB 7.3 file", "In MATLAB, save it again with the option -v7", rb"MATLAB 7\.3"),
    Foreign("an HDF5 file", "Save its matrix with scipy.sparse.save_npz", rb"\x89HDF"),
    Foreign("an SQLite database or GeoPackage", _AS_CSV, rb"SQLite format 3"),
    Foreign("an Arrow or Feather table", "Save it as Parquet or CSV", rb"ARROW1|FEA1"),
    Foreign("an SPSS, Stata or SAS file", _AS_CSV, suffixes=".sav .dta .sas7bdat"),
    Foreign(
        "a shapefile, KML or GPX", "Convert it to GeoJSON or CSV with ogr2ogr", suffixes=".shp .dbf .kml .kmz .gpx"
    ),
    Foreign("a PyTorch file", "Load it yourself, and pass the Data to engine.Graph.from_pyg", suffixes=".pt .pth"),
    Foreign("a Python pickle, which could run code", "Load it yourself and save it as GraphML", rb"\x80[\2-\5]"),
    Foreign("an archive inside an archive", _UNPACK, rb"PK\x03\x04"),
)
_CONTROL_CODES = re.compile(rb"(?s).{0,2000}?[\0-\x08\x0e-\x19]{2}")


def refuse(name: str, suffix: str, *starts: bytes) -> None:
    """`starts` are the file's first bytes: as they are, and last as UTF-8."""
    for what, fix, signature, suffixes in FOREIGN:
        if suffix in suffixes.split() or (signature and any(re.match(signature, start) for start in starts)):
            raise InputError(f"{name} is {what}. {fix}.")
    if starts and _CONTROL_CODES.match(starts[-1]):
        raise InputError(f"{name} is binary data, not text. Save it as CSV or a graph format.")
