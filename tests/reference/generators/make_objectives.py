"""Writes tests/reference/objectives.json by float64 automatic differentiation. Needs PyTorch; run from the repo root."""
import json

import torch
from torch.nn.functional import cross_entropy, normalize, relu

torch.set_default_dtype(torch.float64)
torch.manual_seed(11)
RIDGE, REDUNDANCY, TEMPERATURE = 1e-4, 0.5, 0.1


def covariances(a, b):
    a, b, m = a - a.mean(0), b - b.mean(0), len(a) - 1
    return a.T @ a / m, b.T @ b / m, a.T @ b / m


def off_diagonal(c):
    return (c**2).sum() - (c.diag() ** 2).sum()


def agreement(a, b):
    s1, s2, s12 = covariances(a, b)
    return s1.trace() + s2.trace() - 2 * s12.trace()


def eckart_young(a, b):
    s1, s2, s12 = covariances(a, b)
    return -4 * s12.trace() + ((s1 + s2) ** 2).sum()


def barlow_twins(a, b):
    s1, s2, s12 = covariances(a, b)
    c = s12 / torch.outer(s1.diag() + RIDGE, s2.diag() + RIDGE).sqrt()
    return ((1 - c.diag()) ** 2).sum() + REDUNDANCY * off_diagonal(c)


def vicreg(a, b):
    return agreement(a, b) + sum(
        2 * relu(1 - (s.diag() + RIDGE).sqrt()).sum() + REDUNDANCY * off_diagonal(s) for s in covariances(a, b)[:2]
    )


def infonce(a, b):
    logits, own = normalize(a) @ normalize(b).T / TEMPERATURE, torch.arange(len(a))
    return (cross_entropy(logits, own) + cross_entropy(logits.T, own)) / 2


shared = torch.randn(23, 5)
h1, h2 = ((((shared + torch.randn(23, 5)) * torch.tensor([0.3, 0.5, 0.6, 1, 1.5]) + 0.5) * 256).round() / 256 for _ in "12")
cases = []
for loss in (agreement, eckart_young, barlow_twins, vicreg, infonce):
    a, b = h1.clone().requires_grad_(), h2.clone().requires_grad_()
    value = loss(a, b)
    value.backward()
    cases.append({"objective": loss.__name__.replace("_", "-"), "loss": value.item(),
                  "gradient1": a.grad.tolist(), "gradient2": b.grad.tolist()})
with open("tests/reference/objectives.json", "w") as file:
    json.dump({"ridge": RIDGE, "redundancy": REDUNDANCY, "temperature": TEMPERATURE,
               "h1": h1.tolist(), "h2": h2.tolist(), "cases": cases}, file)
