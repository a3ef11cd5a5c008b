"""Folders, archives, compressed files, workbooks, Parquet and JSON rows, all seen as named streams of UTF-8 lines."""
