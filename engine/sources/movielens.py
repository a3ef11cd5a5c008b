"""Movies linked by being rated one after the other."""

from pathlib import Path

import numpy as np
import pandas as pd

from engine.graph import Graph


def build_movielens_graph(path: str | Path) -> Graph:
    ratings = pd.read_csv(Path(path) / "u.data", sep="\t", header=None).sort_values([0, 3], kind="stable")
    movies = pd.read_csv(Path(path) / "u.item", sep="|", header=None, encoding="latin-1")
    genres = movies.iloc[:, 5:].to_numpy()
    label = (genres * genres.sum(axis=0)).argmax(axis=1)
    kept = np.isin(label, np.argsort(-np.bincount(label))[:9])
    user, movie = ratings[0].to_numpy(), ratings[1].to_numpy() - 1
    linked = (user[1:] == user[:-1]) & kept[movie[1:]] & kept[movie[:-1]]
    source, target = (np.cumsum(kept)[ends[linked]] - 1 for ends in (movie[:-1], movie[1:]))
    parts = {"labels": label[kept].astype(str), "names": movies[1][kept], "title": "MovieLens"}
    return Graph.from_edges(movies[0][kept].astype(str).to_numpy(), source, target, np.ones(len(source)), **parts)
