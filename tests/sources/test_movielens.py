import functools
import hashlib
import http.server
import shutil
import threading

import pytest

from engine import InputError, build_movielens_graph
from engine.sources.movielens.build import GENRES_100K
from engine.sources.movielens.download import download_movielens_graph

MOVIES = [
    (1, "Été, Un (1990)", "Comedy|Drama"),
    (2, "B: C (1991)", "Drama"),
    (3, "D (1992)", "Drama|War"),
    (4, "E", "War"),
]
# User 1 rates 1, then 3 and 2 at the same moment; user 2 rates 1, 4 and 3.
RATINGS = [(1, 3, 4, 20), (2, 1, 3, 5), (1, 2, 5, 20), (2, 3, 1, 7), (1, 1, 2, 10), (2, 4, 2, 6)]


def lines(rows, separator):
    return "".join(separator.join(map(str, row)) + "\n" for row in rows)


FLAGS = [(n, title, "", "", "", *(int(genre in genres) for genre in GENRES_100K)) for n, title, genres in MOVIES]
RELEASES = {
    "100k": {"u.data": lines(RATINGS, "\t"), "u.item": lines(FLAGS, "|").encode("latin-1"), "u1.base": "1\t1\t1\t1\n"},
    "1m": {"ratings.dat": lines(RATINGS, "::"), "movies.dat": lines(MOVIES, "::").encode("latin-1")},
    "10m": {"ratings.dat": lines(RATINGS, "::"), "movies.dat": lines(MOVIES, "::"), "tags.dat": "1::1::x::1\n"},
    "csv": {
        "ratings.csv": "userId,movieId,rating,timestamp\n" + lines(RATINGS, ","),
        "movies.csv": "movieId,title,genres\n" + lines([(n, f'"{title}"', genres) for n, title, genres in MOVIES], ","),
    },
    "from a spreadsheet": {
        "ratings.csv": lines([(f"{user}.0", *rest, f"881.250.9{time:02},0") for user, *rest, time in RATINGS], ";"),
        "movies.csv": lines(MOVIES, ";"),
    },
    "renamed": {"a.txt": lines(MOVIES, "\t"), "b.txt": lines(RATINGS, ";")},
}


@pytest.fixture
def release(write, tmp_path):
    def save(name):
        paths = [write(content, f"ml/{file}") for file, content in RELEASES[name].items()]
        return paths, tmp_path / "ml", shutil.make_archive(tmp_path / "ml-100k", "zip", tmp_path, "ml")

    return save


@pytest.mark.parametrize("name", RELEASES)
def test_every_release_reads_as_loose_files_folder_or_zip(release, weights, name):
    for graph in map(build_movielens_graph, release(name)):
        assert weights(graph) == {"1 3": 1, "1 4": 1, "2 3": 1, "3 4": 1}
        assert list(graph.names) == [title for _, title, _ in MOVIES]
        assert list(graph.labels) == ["Drama", "Drama", "Drama", "War"]


def test_movies_are_left_out_after_linking(release, weights):
    assert weights(build_movielens_graph(release("csv")[1], genres=1)) == {"1 3": 1, "2 3": 1}


def test_download_checks_the_published_checksum_and_says_what_to_do_without_it(release, tmp_path, monkeypatch):
    release("100k")
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=tmp_path)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setenv("SHOAL_MOVIELENS_URL", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        with pytest.raises(InputError, match=r"could not be reached.*upload it"):
            download_movielens_graph("ml-100k")
        published = tmp_path / "ml-100k.zip.md5"
        published.write_text(f"MD5 (ml-100k.zip) = {hashlib.md5((tmp_path / 'ml-100k.zip').read_bytes()).hexdigest()}")
        assert download_movielens_graph("ml-100k").n_edges == 4
        published.write_text("0" * 32 + "  ml-100k.zip")
        with pytest.raises(InputError, match="checksum"):
            download_movielens_graph("ml-100k")
        server.shutdown()
