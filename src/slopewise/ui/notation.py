"""The same steps, in the letters of different lecture notes."""

from dataclasses import dataclass, replace

from slopewise.data.dataset import subscript
from slopewise.learn.settings import Settings

NOTATIONS = {
    "theta": "θ, α and the cost J",
    "error": "w, ε and the unhalved error E",
    "likelihood": "Ascent on the log-likelihood ℓ",
}


@dataclass(frozen=True)
class Notation:
    weight: str = "θ"
    rate: str = "α"
    cost: str = "J"
    cost_factor: float = 1.0  # from J; the gradient has the same factor

    @property
    def rate_factor(self) -> float:
        return 1 / abs(self.cost_factor)

    @property
    def climbs(self) -> bool:
        return self.cost_factor < 0

    def weight_name(
        self, index: int, shape: tuple[int, ...], bias: bool, classes: tuple[str, ...] = ()
    ) -> str:
        output, column = divmod(index, shape[1])
        name = self.weight + subscript(column + (not bias))
        return f"{name} of {classes[output]}" if shape[0] > 1 and classes else name


def notation_of(choice: str, settings: Settings) -> Notation:
    model, optimizer = settings.model, settings.optimizer
    if choice == "error":
        # An adaptive optimiser divides the gradient's 2 out again, so its rate is not halved.
        letters = Notation("w", "ε", "E")
        doubles = model == "linear" and optimizer in ("plain", "momentum", "nesterov")
        return replace(letters, cost_factor=2.0) if doubles else letters
    if choice == "likelihood" and model == "logistic":
        return Notation(cost="ℓ" if settings.cost == "sum" else "ℓ/m", cost_factor=-1.0)
    return Notation()
