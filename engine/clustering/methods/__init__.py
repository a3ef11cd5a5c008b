"""The clustering methods: one file each, and one line here."""

from engine.clustering.methods import ceegcn, dmon, hccg, leiden, spectral

METHODS = {
    "ceegcn": ceegcn.METHOD,
    "leiden": leiden.METHOD,
    "spectral": spectral.METHOD,
    "hccg": hccg.METHOD,
    "dmon": dmon.METHOD,
}
DEFAULT_METHOD = "ceegcn"
