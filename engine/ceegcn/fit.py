"""CeeGCN from end to end: contract, train on the subgraph, infer on the whole graph."""

import numpy as np
import torch
from scipy import special

from engine.ceegcn.contraction import contract
from engine.ceegcn.inference import Inference
from engine.ceegcn.model import AttentionNetwork
from engine.ceegcn.settings import CeeGCNSettings
from engine.ceegcn.training import train
from engine.core.graph import Edges, edges_of
from engine.core.problem import Found, Problem
from engine.core.progress import Progress, portion
from engine.numerics.device import Sparse, generator, using
from engine.numerics.memory import reusing_memory
from engine.numerics.weights import rescaled, with_edge_values
from engine.partition import features, readout
from engine.partition.blockmodel import BlockModel
from engine.partition.trust import log_odds_real

MIN_TRUST = 0.05  # so that a node whose edges all look random still has them
LIKENESS_IN_ODDS = 2.0  # how far the cosine of its ends moves an edge's log-odds of being real


def fit(problem: Problem, settings: CeeGCNSettings, progress: Progress) -> Found:
    with using(settings.device) as device, reusing_memory():
        return _fit(problem, settings, device, progress)


def _fit(problem: Problem, settings: CeeGCNSettings, device: torch.device, progress: Progress) -> Found:
    random = generator(problem.seed, device)
    contraction = contract(problem, settings, device, portion(progress, 0, 0.1))
    network = _untrained_network(problem, settings, device, portion(progress, 0.1, 0.2))

    weights = rescaled(problem.adjacency, settings.weights)
    edges = edges_of(weights)
    log_odds = log_odds_real(weights, settings.epochs if settings.edge_trust else 0, problem.seed)
    trusted = with_edge_values(weights, edges.weight * (MIN_TRUST + (1 - MIN_TRUST) * special.expit(log_odds)))
    kept = np.flatnonzero(contraction.kept)
    history, checkpoints = train(network, trusted, kept, problem.k, settings, random, portion(progress, 0.2, 0.9))

    points, attention, zeroed = Inference(network, trusted, problem.is_main, settings).summary()
    shares = readout.memberships(
        points[torch.tensor(problem.main, device=device)],
        torch.tensor(problem.components, device=device),
        problem.k,
        settings.fuzziness,
        random,
        BlockModel(Sparse.of(problem.within(trusted), device)) if settings.last_pass else None,
        anchored=network.attributes.numel() > 0,
        progress=portion(progress, 0.9, 1),
    )
    memberships = problem.spread(shares.cpu().numpy())
    parameters = {name: tensor.cpu().numpy() for name, tensor in network.state_dict().items()}
    return Found(
        clusters=memberships.argmax(1),
        memberships=memberships,
        embedding=points.cpu().numpy(),
        attention=attention,
        noise_score=special.expit(LIKENESS_IN_ODDS * _unlikeness(points, edges) - log_odds.astype(float)),
        contraction=contraction,
        history=history,
        scores={"zeroed_attention": zeroed},
        model=parameters | checkpoints | {"trusted_weights": trusted.data},
        device=device.type,
    )


def _untrained_network(
    problem: Problem, settings: CeeGCNSettings, device: torch.device, progress: Progress
) -> AttentionNetwork:
    random = generator(problem.seed, torch.device("cpu"))
    weights = problem.within(rescaled(problem.adjacency, settings.weights))
    if settings.features == "ids":
        width = features.width_for(problem.k)
        columns = torch.randn(len(problem.main), width, generator=random, device="cpu").numpy() / width**0.5
    else:
        columns = features.spectral_features(weights, problem.k, device, progress)
    attributes = np.empty((len(columns), 0), np.float32)
    if settings.use_attributes and problem.attributes is not None:
        attributes = features.attribute_features(problem.attributes, weights)
    return AttentionNetwork(problem.spread(columns), problem.spread(attributes), settings, random).to(device)


def _unlikeness(points: torch.Tensor, edges: Edges, at_once: int = 2**16) -> np.ndarray:
    """1 − cosine of each edge's ends."""
    ends = torch.tensor(np.stack([edges.source, edges.target]), device=points.device)
    gaps = [
        points.index_select(0, one).sub_(points.index_select(0, other)).square_().sum(1) / 2
        for one, other in ends.split(at_once, 1)
    ]
    return torch.cat(gaps).cpu().numpy()
