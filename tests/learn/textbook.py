"""The rules as lecture notes give them, in plain NumPy. Nothing here calls Slopewise."""

from itertools import combinations_with_replacement

import numpy as np


def features(x, degree=1, bias=True, scale=True):
    def standardised(columns):
        return (columns - columns.mean(axis=0) * bias) / columns.std(axis=0)

    x = standardised(x) if scale else x
    powers = np.column_stack(
        [
            x[:, list(factors)].prod(axis=1)
            for power in range(1, degree + 1)
            for factors in combinations_with_replacement(range(x.shape[1]), power)
        ]
    )
    powers = standardised(powers) if scale else powers
    return np.column_stack([np.ones(len(x)), powers]) if bias else powers


def targets(y, classes):
    return np.eye(classes)[y.astype(int)] if classes > 2 else y[:, None]


def chances(s):
    if s.shape[-1] == 1:
        return 1 / (1 + np.exp(-s))
    return np.exp(s) / np.exp(s).sum(axis=-1, keepdims=True)


def slopes(model, s, t):
    sign = 2 * t - 1
    if model == "linear":
        return s - t
    if model == "logistic":
        return chances(s) - t
    return np.where(sign * s <= 0 if model == "perceptron" else sign * s < 1, -sign, 0)


def total_loss(model, s, t):
    if model == "linear":
        return ((s - t) ** 2).sum() / 2
    if model == "logistic":
        h = chances(s)
        return -np.log(np.where(t == 1, h, 1 - h if s.shape[1] == 1 else 1)).sum()
    return np.maximum(0, (model == "svm") - (2 * t - 1) * s).sum()


class Cost:
    def __init__(self, model, x, t, cost="mean", l2=0.0, l1=0.0, bias=True):
        self.model, self.x, self.t, self.mean = model, x, t, cost == "mean"
        self.l2, self.l1 = l2, l1
        self.is_weight = np.arange(x.shape[1]) >= bias

    def __call__(self, theta):
        w = theta[:, self.is_weight]
        losses = total_loss(self.model, self.x @ theta.T, self.t)
        penalty = self.l2 / 2 * (w**2).sum() + self.l1 * np.abs(w).sum()
        return losses / (len(self.x) if self.mean else 1) + penalty

    def share(self, batch):
        return 1 if self.mean else len(batch) / len(self.x)

    def gradient(self, theta, batch):
        total = np.zeros_like(theta)
        for i in batch:
            total += np.outer(slopes(self.model, theta @ self.x[i], self.t[i]), self.x[i])
        total /= len(batch) if self.mean else 1
        return total + self.share(batch) * self.l2 * theta * self.is_weight


def soft_threshold(theta, amount):
    return np.sign(theta) * np.maximum(np.abs(theta) - amount, 0)


def descent(cost, theta, batches, rate, optimizer="plain", decay=0.0):
    """Each iterate. With small batches, L1 is Tsuruoka, Tsujii and Ananiadou's algorithm."""
    v = r = u = q = np.zeros_like(theta)
    for t, batch in enumerate(batches, 1):
        alpha, g = rate / (1 + decay * (t - 1)), cost.gradient(theta, batch)
        if optimizer == "plain":
            d, gain = g, 1
        elif optimizer in ("momentum", "nesterov"):
            v = 0.9 * v + g
            d, gain = (v if optimizer == "momentum" else g + 0.9 * v), 10
        elif optimizer == "adam":
            v, r = 0.9 * v + 0.1 * g, 0.999 * r + 0.001 * g**2
            gain = 1 / (np.sqrt(r / (1 - 0.999**t)) + 1e-8)
            d = v / (1 - 0.9**t) * gain
        else:
            r = r + g**2 if optimizer == "adagrad" else 0.99 * r + 0.01 * g**2
            gain = 1 / (np.sqrt(r) + 1e-8)
            d = g * gain
        theta = theta - alpha * d
        pull = gain * cost.share(batch) * cost.l1 * cost.is_weight
        amount = alpha * (pull if np.isscalar(gain) else np.minimum(pull, 10))
        if len(batch) == len(cost.x):
            theta = soft_threshold(theta, amount)
        elif cost.l1:
            u = u + amount
            up, down = np.minimum(0, theta + (u - q)), np.maximum(0, theta - (u + q))
            clipped = np.where(theta > 0, down, np.where(theta < 0, up, 0))
            theta, q = clipped, q + clipped - theta
        yield theta


def line_search(cost, theta, rate):
    while True:
        g, alpha = cost.gradient(theta, range(len(cost.x))), rate
        while True:
            moved = soft_threshold(theta - alpha * g, alpha * cost.l1 * cost.is_weight)
            if cost(moved) <= cost(theta) - ((moved - theta) ** 2).sum() / (2 * alpha):
                break
            alpha /= 2
        theta = moved
        yield theta


def newton(cost, theta):
    while True:
        g = cost.gradient(theta, range(len(cost.x))).ravel()
        hessian = sum(
            np.kron(np.diag(h) - np.outer(h, h), np.outer(x, x))
            for x, h in zip(cost.x, chances(cost.x @ theta.T), strict=True)
        ) / (len(cost.x) if cost.mean else 1)
        hessian += np.diag(np.tile(cost.l2 * cost.is_weight, len(theta)))
        step, share = -(np.linalg.pinv(hessian, 1e-12) @ g).reshape(theta.shape), 1
        while cost(theta + share * step) > cost(theta) + 1e-4 * share * (g @ step.ravel()) + 1e-14:
            share /= 2
        theta = theta + share * step
        yield theta


def local_line(x, y, query, tau):
    roots = np.exp(-((x - query) ** 2).sum(axis=1) / (4 * tau**2))
    design = np.column_stack([np.ones(len(x)), x])
    theta = np.linalg.lstsq(design * roots[:, None], y * roots)[0]
    return theta[0] + theta[1:] @ query
