"""What the pages share: session state, controls, background work and figures."""
