from .any_source import build_graph as build_graph
from .builtin.examples import example_graph as example_graph
from .builtin.examples import from_recipe as from_recipe
from .graphs import read_graph as read_graph
from .knn import build_knn_graph as build_knn_graph
from .movielens.build import build_movielens_graph as build_movielens_graph
from .noise import add_noise as add_noise
from .vessels.build import build_vessel_graph as build_vessel_graph
