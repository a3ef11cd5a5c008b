"""How cells and columns are understood."""

ENCODINGS = {
    "cp1252": "Western (Windows, Latin-1)",
    "mac_roman": "Western (Mac)",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "gb18030": "Simplified Chinese",
    "big5": "Traditional Chinese",
    "cp932": "Japanese",
    "cp949": "Korean",
    "utf-8": "UTF-8",
}
DECIMALS = {"point": "Point: 1,234.5", "comma": "Comma: 1.234,5"}
