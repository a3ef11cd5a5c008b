"""The clustering methods: one file each, and one line here."""

from engine.clustering.methods import ceegcn, dmon, hccg, infomap, leiden, spectral

METHODS = {
    "ceegcn": ceegcn.METHOD,
    "leiden": leiden.METHOD,
    "infomap": infomap.METHOD,
    "spectral": spectral.METHOD,
    "hccg": hccg.METHOD,
    "dmon": dmon.METHOD,
}
DEFAULT_METHOD = "ceegcn"
