from .coarsening import coarsen as coarsen
from .comparison import compare as compare
from .kuramoto import synchronise as synchronise
from .study import paper_curves as paper_curves
from .tree import Hierarchy as Hierarchy
