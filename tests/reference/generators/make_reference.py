"""Writes tests/reference/*.json. Needs PyTorch and NumPy; run from the repo root.

Gradients come from float64 automatic differentiation, not from the paper's closed form,
so they check that form independently.
"""
import json

import numpy as np
import torch

torch.set_default_dtype(torch.float64)
torch.manual_seed(7)


def draw(*shape, scale=1.0):
    """Random values that float32 holds exactly, so every back end gets the same input."""
    return (torch.randn(*shape) * scale * 256).round() / 256


def cube_root(x):
    return 2 * torch.sinh(torch.asinh(1.5 * x) / 3)


def singular_values(h1, h2, r1, r2):
    a, b, m = h1 - h1.mean(0), h2 - h2.mean(0), len(h1) - 1
    l1 = torch.linalg.cholesky(a.T @ a / m + r1 * torch.eye(a.shape[1]))
    l2 = torch.linalg.cholesky(b.T @ b / m + r2 * torch.eye(b.shape[1]))
    return torch.linalg.svdvals(l1.inverse() @ (a.T @ b / m) @ l2.inverse().T)


def objective(name, h1, h2, r1, r2):
    h1, h2 = h1.clone().requires_grad_(), h2.clone().requires_grad_()
    values = singular_values(h1, h2, r1, r2)
    values.sum().backward()
    return dict(name=name, h1=h1, h2=h2, r1=r1, r2=r2, singularValues=values,
                correlation=values.sum(), gradient1=h1.grad, gradient2=h2.grad)


def objectives():
    z, twin = draw(37, 5), draw(24, 3)
    return [
        objective("related views", z + draw(37, 5), z.flip(1) + draw(37, 5), 1e-3, 1e-2),
        objective("unequal widths", z + draw(37, 5), z[:, :2] + draw(37, 2), 1e-4, 1e-4),
        objective("identical views", twin, twin, 1e-2, 1e-2),
        objective("means far from zero", z + 1000, z + draw(37, 5) - 500, 1e-4, 1e-4),
    ]


def network():
    x1 = draw(45, 7)
    x2 = (x1[:, :5] ** 2 * 256).round() / 256 + draw(45, 5, scale=0.5)
    views = [[dict(w=draw(b, a, scale=0.6).requires_grad_(), b=draw(b, scale=0.5).requires_grad_())
              for a, b in zip(widths, widths[1:])] for widths in ([7, 9, 6, 3], [5, 11, 3])]
    outputs = []
    for h, layers in zip((x1, x2), views):
        for layer in layers:
            h = cube_root(h @ layer["w"].T + layer["b"])
        outputs.append(h)
    correlation = singular_values(*outputs, 1e-3, 1e-2).sum()
    loss = -correlation + 1e-3 * sum((p ** 2).sum() for v in views for l in v for p in l.values())
    loss.backward()
    gradients = [[{k: p.grad for k, p in l.items()} for l in v] for v in views]
    return dict(x1=x1, x2=x2, layers=views, r1=1e-3, r2=1e-2, weightDecay=1e-3, outputs=outputs,
                correlation=correlation, loss=loss, gradients=gradients)


def autoencoder():
    x = draw(32, 6)
    x = x - x.mean(0)
    noisy = x + draw(32, 6, scale=0.3)
    w, b = draw(9, 6, scale=0.4).requires_grad_(), draw(9, scale=0.3).requires_grad_()
    loss = ((cube_root(noisy @ w.T + b) @ w - x) ** 2).sum() + 0.05 * ((w ** 2).sum() + (b ** 2).sum())
    loss.backward()
    return dict(x=x, noisy=noisy, w=w, b=b, decay=0.05, loss=loss, gradientW=w.grad, gradientB=b.grad)


def kernel_cca():
    t = draw(70, 1)
    x1 = torch.cat([t, draw(70, 1)], 1).numpy()
    x2 = torch.cat([(t * t * 256).round() / 256 + draw(70, 1, scale=0.3), draw(70, 2)], 1).numpy()
    kernels = [
        (dict(kernel="rbf", bandwidth=1.5), lambda a, b: np.exp(-((a[:, None] - b) ** 2).sum(2) / 4.5)),
        (dict(kernel="poly", degree=2, offset=1), lambda a, b: (a @ b.T + 1) ** 2),
    ]
    m, ridge, cases = 50, 0.01, []
    for settings, kernel in kernels:
        raw = [kernel(x, x[:m]) for x in (x1, x2)]
        centred = [k - k.mean(1, keepdims=True) - k[:m].mean(0) + k[:m].mean() for k in raw]
        k1, k2 = (k[:m] for k in centred)
        r = (m - 1) * ridge * np.eye(m)
        values, vectors = np.linalg.eig(np.linalg.solve(k1 + r, k2) @ np.linalg.solve(k2 + r, k1))
        top = np.argsort(-values.real)[:3]
        a1 = vectors[:, top].real
        u, v = centred[0] @ a1, centred[1] @ np.linalg.solve(k2 + r, k1 @ a1)
        pearson = lambda rows: [np.corrcoef(u[rows, j], v[rows, j])[0, 1] for j in range(3)]
        cases.append(dict(**settings, ridge=ridge, objective=np.sqrt(values.real[top]),
                          train=pearson(slice(m)), test=pearson(slice(m, None))))
    return dict(x1=x1, x2=x2, trainRows=m, cases=cases)


for name, make in dict(objective=objectives, network=network, autoencoder=autoencoder, kcca=kernel_cca).items():
    with open(f"tests/reference/{name}.json", "w") as out:
        json.dump(make(), out, default=lambda array: array.tolist(), separators=(",", ":"))
