"""DMoN (Tsitsulin and others 2023): PyG's pooling layer over one graph convolution, on CeeGCN's features."""

import pandas as pd
from torch.nn import functional
from torch_geometric.nn import DenseGCNConv, DMoNPooling

from engine.ceegcn.features import spectral_features
from engine.clustering.settings import DMoNSettings
from engine.errors import InputError
from engine.method import Found, Problem
from engine.numerics.adam import Adam
from engine.numerics.device import floats, seeded_globally, using
from engine.numerics.weights import rescaled
from engine.progress import Progress, Step

MOST_NODES = 10_000  # PyG's layer takes a dense nodes × nodes matrix
WIDTH = 64
LEARNING_RATE = 0.01


def fit(problem: Problem, settings: DMoNSettings, progress: Progress) -> Found:
    if len(problem.main) > MOST_NODES:
        raise InputError(f"DMoN takes at most {MOST_NODES:,} nodes, and this graph has {len(problem.main):,}.")
    weights = problem.within(rescaled(problem.adjacency, settings.weights))
    with using(settings.device) as device:
        features, dense = (
            floats(spectral_features(weights, problem.k, device), device),
            floats(weights.toarray(), device),
        )
        with seeded_globally(problem.seed):
            convolve, pool = DenseGCNConv(features.shape[1], WIDTH).to(device), DMoNPooling(WIDTH, problem.k).to(device)
        optimiser = Adam([*convolve.parameters(), *pool.parameters()], LEARNING_RATE)
        losses = []
        for epoch in range(settings.epochs + 1):
            embedding = functional.selu(convolve(features, dense))
            memberships, _, _, modularity_loss, _, collapse_loss = pool(embedding, dense)
            if epoch < settings.epochs:
                progress(Step(epoch / settings.epochs, "Training"))
                optimiser.descend(modularity_loss + collapse_loss)
                losses.append((epoch + 1, (modularity_loss + collapse_loss).item(), -modularity_loss.item()))
    shares, points = (problem.spread(tensor[0].detach().cpu().numpy()) for tensor in (memberships, embedding))
    history = pd.DataFrame(losses, columns=["epoch", "loss", "modularity"])
    return Found(clusters=shares.argmax(1), memberships=shares, embedding=points, history=history, device=device.type)
