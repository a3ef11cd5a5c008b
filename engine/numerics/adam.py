"""Adam, through torch's functional form. Its Optimizer class imports the compiler, which takes a second."""

from collections.abc import Iterable, Sequence

import torch
from torch.optim.adam import adam


class Adam:
    """`slowed` gives each parameter its share of the learning rate."""

    def __init__(
        self,
        parameters: Iterable[torch.Tensor],
        rate: float,
        betas: tuple[float, float] = (0.9, 0.999),
        slowed: Sequence[float] | None = None,
    ) -> None:
        self.parameters, self.rate, self.betas = list(parameters), rate, betas
        self.shares = slowed or [1.0] * len(self.parameters)
        self.means, self.squares = ([torch.zeros_like(tensor) for tensor in self.parameters] for _ in range(2))
        self.steps = [tensor.new_zeros(()) for tensor in self.parameters]

    def descend(self, loss: torch.Tensor) -> None:
        gradients = [gradient.contiguous() for gradient in torch.autograd.grad(loss, self.parameters)]
        for share in set(self.shares):
            parameters, own_gradients, means, squares, steps = (
                [tensor for tensor, own in zip(tensors, self.shares, strict=True) if own == share]
                for tensors in (self.parameters, gradients, self.means, self.squares, self.steps)
            )
            with torch.no_grad():
                adam(
                    parameters,
                    own_gradients,
                    means,
                    squares,
                    [],
                    steps,
                    fused=True,
                    amsgrad=False,
                    beta1=self.betas[0],
                    beta2=self.betas[1],
                    lr=self.rate * share,
                    weight_decay=0.0,
                    eps=1e-8,
                    maximize=False,
                )
