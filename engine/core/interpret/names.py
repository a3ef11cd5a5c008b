"""What people call their columns, most telling name first."""

import re
from collections.abc import Iterable


def _ends(*marks: str) -> str:
    things = "node id nodeid vertex user gene protein character person author actor name item word v n u i"
    return " ".join(thing + mark for thing in things.split() for mark in marks)


_USUAL = {
    "source": "source from src sourceid sourcenode fromid fromnode fromnodeid nodefrom origin sender ego u i start "
    + _ends("1", "a"),
    "target": "target to dst tgt trg dest targetid targetnode toid tonode tonodeid nodeto destination receiver "
    "recipient alter v j end " + _ends("2", "b"),
    "weight": "weight weights edgeweight w wt value count counts strength frequency freq score similarity duration "
    "amount n encounters gewicht poids peso",
    "distance": "distance dist distancekm length cost dissimilarity km miles",
    "bookkeeping": "id edgeid index key row rowid unnamed0 time timestamp timeset date datetime year t start end type "
    "label sign direction directed color colour x y z size r g b shape xfact yfact fontsize",
    "node": "id node nodeid vertex vertexid mmsi vessel vesselid name",
    "name": "name title displayname fullname vesselname shipname",
    "label": "label class classname classlabel truelabel groundtruth gt group community cluster category club faction "
    "department dept team party homeport port genre type modularityclass value",
    "vessel": "mmsi sourcemmsi mmsinumber userid ssvid vesselid shipid vid vessel ship trackid boatid id",
    "time": "basedatetime datetimeutc timestamputc timestamp datetime msgtime positiontime timeutc utc sequencedttm "
    "receivedat unixtime epoch time ts t date",
    "date": "date dateutc day",
    "lat": "lat latitude latdd latdeg latitudedegrees latitudedeg y",
    "lon": "lon longitude long lng londd londeg longitudedegrees longitudedeg x",
    "speed": "sog speedoverground speed speedknots speedkn knots",
    "station": "typeofmobile mobiletype stationtype aisclass",
    "user": "userid user",
    "movie": "movieid itemid movie item",
    "rating": "rating",
    "genres": "genres genre",
}
USUAL = {role: names.split() for role, names in _USUAL.items()}
# A single letter is as likely a node as a column's name.
TELLING = {name for names in USUAL.values() for name in names if len(name) > 1 and not re.fullmatch(r".[12ab]", name)}


def key(name: str) -> str:
    """A name without its case, punctuation or unit: "Base Date_Time (UTC)" is "basedatetime"."""
    return re.sub(r"(?<=\S)\s*[(\[].*[)\]]|[\W_]", "", name.casefold())


def matching(columns: Iterable[str], *roles: str) -> list[str]:
    """The columns with a usual name for one of the roles, most telling first."""
    usual = [name for role in roles for name in USUAL[role]]
    return sorted((column for column in columns if key(column) in usual), key=lambda column: usual.index(key(column)))


def first(columns: Iterable[str], role: str) -> str | None:
    return next(iter(matching(columns, role)), None)
