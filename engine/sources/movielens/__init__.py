"""MovieLens ratings, from files or from GroupLens."""
