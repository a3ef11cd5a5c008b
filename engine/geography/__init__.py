"""Where things are: coasts, places, and where a cluster of vessels gathers. Nothing here uses the network."""
