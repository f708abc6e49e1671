"""The table of algorithms. It feeds the selectors, the command line and the shared tests."""

from dataclasses import dataclass
from typing import Final

# Compiled code tells losses and optimisers apart by these numbers: passing it a function
# instead would defeat Numba's disk cache.
SQUARED: Final = 0
LOGISTIC: Final = 1
PERCEPTRON: Final = 2
HINGE: Final = 3
PLAIN, MOMENTUM, NESTEROV, ADAGRAD, RMSPROP, ADAM = range(6)

MOMENTUM_DECAY: Final = 0.9
RMSPROP_DECAY: Final = 0.99
ADAM_DECAY: Final = 0.999
EPSILON: Final = 1e-8
LONGEST_ADAPTIVE_STEP: Final = 10.0  # in units of α: RMSProp's first, and more than any other


@dataclass(frozen=True)
class Model:
    title: str
    meaning: str
    loss: int
    methods: tuple[str, ...]  # the default first
    needs_classes: bool
    scaled: bool = True  # by default
    smooth: bool = True  # so a line search makes sense
    curvature: float = 1.0  # the most that ∂²loss/∂s² can be; a nominal value at a kink


@dataclass(frozen=True)
class Method:
    title: str
    meaning: str
    descends: bool = True  # by gradient steps, with a rate
    stochastic: bool = False


@dataclass(frozen=True)
class Optimizer:
    title: str
    code: int
    formula: tuple[str, ...]  # LaTeX lines, in θ, α and the gradient g
    memory: tuple[str, ...] = ()  # what it keeps: the velocity v, the squares r
    adaptive: bool = False  # steps are about α long whatever the gradient's size
    stable_below: float | None = None  # α·λ must stay below this on a bowl of curvature λ
    caution: float = 1.0  # its default rate, as a share of the usual one


MODELS: Final = {
    "linear": Model(
        "Linear regression",
        "h = θᵀx, fitted by least squares",
        SQUARED,
        ("batch", "sgd", "minibatch", "exact"),
        needs_classes=False,
    ),
    "local": Model(
        "Locally weighted regression",
        "A new line for each query, fitted to the points near it",
        SQUARED,
        (),
        needs_classes=False,
        scaled=False,
    ),
    "perceptron": Model(
        "Perceptron",
        "h = sign θᵀx; each mistake adds y·x to the weights",
        PERCEPTRON,
        ("sgd", "batch", "minibatch"),
        needs_classes=True,
        scaled=False,
        smooth=False,
    ),
    "logistic": Model(
        "Logistic regression",
        "h = 1 / (1 + exp(−θᵀx)), fitted by maximum likelihood",
        LOGISTIC,
        ("batch", "sgd", "minibatch", "newton"),
        needs_classes=True,
        curvature=0.25,
    ),
    "svm": Model(
        "Linear SVM",
        "The hinge loss max(0, 1 − yθᵀx), which asks for a margin",
        HINGE,
        ("batch", "sgd", "minibatch"),
        needs_classes=True,
        smooth=False,
        curvature=2.0,
    ),
}

METHODS: Final = {
    "batch": Method("Batch descent", "One update from all the examples"),
    "sgd": Method("Stochastic (SGD)", "One update from each example", stochastic=True),
    "minibatch": Method("Mini-batch", "One update from b examples", stochastic=True),
    "exact": Method("Normal equations", "The optimum, in one step", descends=False),
    "newton": Method("Newton's method", "Steps that allow for the curvature", descends=False),
}

OPTIMIZERS: Final = {
    "plain": Optimizer("Plain", PLAIN, (), stable_below=2),
    "momentum": Optimizer(
        "Momentum",
        MOMENTUM,
        (rf"v \leftarrow {MOMENTUM_DECAY}\,v + g", r"\theta \leftarrow \theta - \alpha\,v"),
        ("v",),
        stable_below=2 * (1 + MOMENTUM_DECAY),
        caution=0.25,
    ),
    "nesterov": Optimizer(
        "Nesterov",
        NESTEROV,
        (
            rf"v \leftarrow {MOMENTUM_DECAY}\,v + g",
            rf"\theta \leftarrow \theta - \alpha\,(g + {MOMENTUM_DECAY}\,v)",
        ),
        ("v",),
        stable_below=2 * (1 + MOMENTUM_DECAY) / (1 + 2 * MOMENTUM_DECAY),
        caution=0.25,
    ),
    "adagrad": Optimizer(
        "AdaGrad",
        ADAGRAD,
        (r"r \leftarrow r + g^2", r"\theta \leftarrow \theta - \alpha\,g / (\sqrt{r} + 10^{-8})"),
        ("r",),
        adaptive=True,
        caution=5,
    ),
    "rmsprop": Optimizer(
        "RMSProp",
        RMSPROP,
        (
            rf"r \leftarrow {RMSPROP_DECAY}\,r + {1 - RMSPROP_DECAY:.2g}\,g^2",
            r"\theta \leftarrow \theta - \alpha\,g / (\sqrt{r} + 10^{-8})",
        ),
        ("r",),
        adaptive=True,
        caution=0.25,
    ),
    "adam": Optimizer(
        "Adam",
        ADAM,
        (
            rf"v \leftarrow {MOMENTUM_DECAY}\,v + {1 - MOMENTUM_DECAY:.2g}\,g",
            rf"r \leftarrow {ADAM_DECAY}\,r + {1 - ADAM_DECAY:.2g}\,g^2",
            rf"\theta \leftarrow \theta - \alpha\,\frac{{v / (1 - {MOMENTUM_DECAY}^t)}}"
            rf"{{\sqrt{{r / (1 - {ADAM_DECAY}^t)}} + 10^{{-8}}}}",
        ),
        ("v", "r"),
        adaptive=True,
    ),
}
