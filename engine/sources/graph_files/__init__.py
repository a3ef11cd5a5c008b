"""Graph formats that are not tables. A format is one file, which declares its `FORMAT`, and one line of `formats`."""
