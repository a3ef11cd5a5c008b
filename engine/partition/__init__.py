"""From points or weights to clusters, for CeeGCN and its peers alike: features, readout and the choice of K."""
