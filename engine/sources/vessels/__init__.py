"""From position reports to a graph of encounters."""
