"""The sizes that the fused kernels are built for, and the constants of their entmax root.

With a = α − 1 and a row's scores e shifted so that their maximum is 0, entmax is w / Σw for

    y = max(1 + a·r·e, 0),   w = y^(1/a),   where r ≥ 1 solves r = (Σw)^a.

r is 1 / −τ in the paper's Eq. 6. Solving for it keeps float32 accurate both near α = 1, where τ is −1 to many digits,
and on hubs, where τ is nearly 0. Newton's step on the convex norm of y rises to the root without overshooting:

    r ← r / (1 − Σw / Σ(w/y) · (1 − r·(Σw)^−a)),   from Jensen's bound r = max(1, 1 / (size^−a − a·mean e)).
"""

HEADS = 8  # heads in one pass; other counts are padded or split
KEY_WIDTH = 8
VALUE_BLOCK = 32  # values are a multiple of this wide

MIN_A = 1e-10  # softmax to float32's precision, with no branch for α = 1
TOLERANCE = 2e-6  # the relative step in r at which the root counts as found
MAX_STEPS = 50
