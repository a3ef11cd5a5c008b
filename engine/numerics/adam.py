"""Adam, through torch's functional form. Its Optimizer class imports the compiler, which takes a second."""

from collections.abc import Iterable

import torch
from torch.optim.adam import adam


class Adam:
    def __init__(
        self, parameters: Iterable[torch.Tensor], rate: float, betas: tuple[float, float] = (0.9, 0.999)
    ) -> None:
        self.parameters, self.rate, self.betas = list(parameters), rate, betas
        self.means, self.squares = ([torch.zeros_like(tensor) for tensor in self.parameters] for _ in range(2))
        self.steps = [tensor.new_zeros(()) for tensor in self.parameters]

    def descend(self, loss: torch.Tensor) -> None:
        gradients = [gradient.contiguous() for gradient in torch.autograd.grad(loss, self.parameters)]
        with torch.no_grad():
            adam(
                self.parameters,
                gradients,
                self.means,
                self.squares,
                [],
                self.steps,
                fused=True,
                amsgrad=False,
                beta1=self.betas[0],
                beta2=self.betas[1],
                lr=self.rate,
                weight_decay=0.0,
                eps=1e-8,
                maximize=False,
            )
