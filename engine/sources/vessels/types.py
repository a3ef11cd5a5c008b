"""Vessel types in words. AIS sends them as codes (ITU-R M.1371), and NOAA's older files have codes of their own."""

_BY_CODE = {
    "Fishing": (30, 1001, 1002),
    "Tug or tow": (31, 32, 52, 1023, 1025),
    "Dredger": (33,),
    "Military": (35, 1021),
    "Sailing": (36,),
    "Pleasure craft": (37, 1019),
    "High-speed craft": range(40, 50),
    "Pilot": (50,),
    "Search and rescue": (51,),
    "Law enforcement": (55,),
    "Passenger": (*range(60, 70), *range(1012, 1016)),
    "Cargo": (*range(70, 80), 1003, 1004, 1016),
    "Tanker": (*range(80, 90), 1017, 1024),
}
_WORDS = {code: word for word, codes in _BY_CODE.items() for code in codes}
NOT_STATED = ("undefined", "unknown", "0", "0.0")  # AIS's ways to say "not received yet"


def in_words(cell: str | None) -> str | None:
    code = (cell or "").removesuffix(".0")
    return _WORDS.get(int(code), "Other") if code.isdecimal() else cell
