"""Each public call's settings, for editors. Do not edit: `python -m engine.write_options` writes it."""

from typing import Literal, TypedDict


class CeeGCN(TypedDict, total=False):
    preset: Literal["shoal", "paper"] | None
    device: Literal["auto", "cpu", "cuda"]
    epsilon: float
    cores: int | None
    phi: float
    keep: float | None
    threshold: float | None
    sampling: Literal["cores", "random"]
    weights: Literal["balanced", "log", "raw"]
    alpha: float
    eta: float
    layers: int
    heads: int
    epochs: int
    learning_rate: float
    features: Literal["spectral", "ids"]
    use_attributes: bool
    scoring: Literal["cosine", "dot", "gat"]
    weight_factor: Literal["log", "share", "none"]
    self_loop: Literal["max", "mean", "min"]
    refinement: Literal["fresh", "cumulative", "none"]
    edge_trust: bool
    input_noise: float
    fuzziness: float
    last_pass: bool


class Cluster(TypedDict, total=False):
    device: Literal["auto", "cpu", "cuda"]
    epsilon: float
    cores: int | None
    phi: float
    keep: float | None
    threshold: float | None
    sampling: Literal["cores", "random"]
    weights: Literal["balanced", "log", "raw"]
    alpha: float
    eta: float
    layers: int
    heads: int
    epochs: int
    learning_rate: float
    features: Literal["spectral", "ids"]
    use_attributes: bool
    scoring: Literal["cosine", "dot", "gat"]
    weight_factor: Literal["log", "share", "none"]
    self_loop: Literal["max", "mean", "min"]
    refinement: Literal["fresh", "cumulative", "none"]
    edge_trust: bool
    input_noise: float
    fuzziness: float
    last_pass: bool
    resolution: float


class Coarsen(TypedDict, total=False):
    linkage: Literal["average", "single", "complete"]
    jaccard: Literal["weighted", "plain", "closed"]
    low_eigenvalues: int
    component: int
    seed: int


class Contract(TypedDict, total=False):
    device: Literal["auto", "cpu", "cuda"]
    epsilon: float
    cores: int | None
    phi: float
    keep: float | None
    threshold: float | None
    sampling: Literal["cores", "random"]
    weights: Literal["balanced", "log", "raw"]


class PaperCurves(TypedDict, total=False):
    method: Literal["hccg", "spectral", "random"]
    linkage: Literal["average", "single", "complete"]
    jaccard: Literal["weighted", "plain", "closed"]
    low_eigenvalues: int
    component: int
    seed: int


class Stability(TypedDict, total=False):
    method: Literal["ceegcn", "leiden", "spectral", "hccg", "dmon"]
    k: int | None
    preset: Literal["shoal", "paper"] | None
    device: Literal["auto", "cpu", "cuda"]
    epsilon: float
    cores: int | None
    phi: float
    keep: float | None
    threshold: float | None
    sampling: Literal["cores", "random"]
    weights: Literal["balanced", "log", "raw"]
    alpha: float
    eta: float
    layers: int
    heads: int
    epochs: int
    learning_rate: float
    features: Literal["spectral", "ids"]
    use_attributes: bool
    scoring: Literal["cosine", "dot", "gat"]
    weight_factor: Literal["log", "share", "none"]
    self_loop: Literal["max", "mean", "min"]
    refinement: Literal["fresh", "cumulative", "none"]
    edge_trust: bool
    input_noise: float
    fuzziness: float
    last_pass: bool
    resolution: float


class Synchronise(TypedDict, total=False):
    start: Literal["slowest", "random"]
    coupling: float
    spread: float
    seed: int


class Trial(TypedDict, total=False):
    method: Literal["ceegcn", "leiden", "spectral", "hccg", "dmon"]
    k: int | None
    seed: int
    preset: Literal["shoal", "paper"] | None
    device: Literal["auto", "cpu", "cuda"]
    epsilon: float
    cores: int | None
    phi: float
    keep: float | None
    threshold: float | None
    sampling: Literal["cores", "random"]
    weights: Literal["balanced", "log", "raw"]
    alpha: float
    eta: float
    layers: int
    heads: int
    epochs: int
    learning_rate: float
    features: Literal["spectral", "ids"]
    use_attributes: bool
    scoring: Literal["cosine", "dot", "gat"]
    weight_factor: Literal["log", "share", "none"]
    self_loop: Literal["max", "mean", "min"]
    refinement: Literal["fresh", "cumulative", "none"]
    edge_trust: bool
    input_noise: float
    fuzziness: float
    last_pass: bool
    resolution: float
