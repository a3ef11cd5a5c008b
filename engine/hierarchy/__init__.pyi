from .coarsening import coarsen as coarsen
from .comparison import compare as compare
from .comparison import curves_by_method as curves_by_method
from .kuramoto import synchronise as synchronise
from .study import paper_curves as paper_curves
from .tree import Hierarchy as Hierarchy
