"""Writes tests/reference/views.json and convolution.json by float64 automatic differentiation.
Needs PyTorch, and Rscript with PMA on the PATH. Run from the repo root."""
import itertools
import json
import subprocess

import torch
from torch.nn.functional import conv2d, relu

torch.set_default_dtype(torch.float64)
torch.manual_seed(23)
exact = lambda values: (values * 256).round() / 256


def covariances(views):
    centred = [view - view.mean(0) for view in views]
    return [[a.T @ b / (len(a) - 1) for b in centred] for a in centred]


def multiset(views, k, ridge):
    s, m = covariances(views), len(views)
    white = [torch.linalg.inv(torch.linalg.cholesky(s[i][i] + ridge * torch.eye(len(s[i][i])))).T for i in range(m)]
    t = torch.cat([torch.cat([white[i].T @ s[i][j] @ white[j] * (i != j) for j in range(m)], 1) for i in range(m)])
    values, vectors = torch.linalg.eigh(t)
    parts = vectors.flip(1)[:, :k].split([len(each) for each in white])
    return values.flip(0)[:k] / (m - 1), [a @ b for a, b in zip(white, parts)]


def eckart_young(views):
    s, m = covariances(views), len(views)
    cross = sum(s[i][j].trace() for i in range(m) for j in range(m) if i != j)
    return -2 * cross / (m - 1) + (sum(s[i][i] for i in range(m)) ** 2).sum()


def pearson(a, b):
    a, b = a - a.mean(0), b - b.mean(0)
    return ((a * b).sum(0) / a.norm(dim=0) / b.norm(dim=0)).tolist()


def draw(rows, widths):
    cause = torch.randn(rows, 2)
    return [exact(cause @ torch.randn(2, width) * 0.7 + torch.randn(rows, width) + 0.5) for width in widths]


linear = []
views = draw(40, [5, 3, 4])
for ridge in (0, 0.5):
    values, weights = multiset(views, 3, ridge)
    scores = [view @ w for view, w in zip(views, weights)]
    pairs = [{"views": [i, j], "correlations": pearson(scores[i], scores[j])} for i, j in itertools.combinations(range(3), 2)]
    linear.append({"ridge": ridge, "objective": values.tolist(), "pairs": pairs})

outputs, losses = [each.requires_grad_() for each in draw(23, [4] * 4)], []
for name, loss in (("trace-norm", -multiset(outputs, 4, 1e-4)[0].sum()), ("eckart-young", eckart_young(outputs))):
    losses.append({"objective": name, "loss": loss.item(), "gradients": [g.tolist() for g in torch.autograd.grad(loss, outputs)]})

cause = torch.randn(40, 1)
wide = [exact(cause * (torch.arange(width) < 4) + torch.randn(40, width)) for width in (20, 12, 16)]
matrices = ",".join(f"matrix(c({','.join(map(repr, view.flatten().tolist()))}),40,byrow=TRUE)" for view in wide)
script = f"""x <- list({matrices.replace('),matrix', '),' + chr(10) + 'matrix').replace(',-', ',' + chr(10) + '-')})
w <- NULL
for (i in 1:20) w <- PMA::MultiCCA(x, penalty = 0.4 * sqrt(sapply(x, ncol)), ws = w, niter = 1000, trace = FALSE)$ws
for (each in w) cat(format(each, digits = 12), "\\n")"""
printed = subprocess.run(["Rscript", "-"], input=script, capture_output=True, text=True, check=True).stdout
sparse = {"sparsity": 0.4, "views": [v.tolist() for v in wide], "weights": [list(map(float, line.split())) for line in printed.splitlines()]}

with open("tests/reference/views.json", "w") as file:
    json.dump({"linear": {"views": [v.tolist() for v in views], "cases": linear},
               "losses": {"ridge": 1e-4, "outputs": [h.tolist() for h in outputs], "cases": losses}, "sparse": sparse}, file)

pictures, upstream = exact(torch.rand(3, 3, 9, 6)), exact(torch.randn(3, 6, 3, 2))
layers = [[exact(torch.randn(shape) * 0.3).requires_grad_() for shape in (size, size[:1])] for size in ((5, 3, 5, 5), (6, 5, 3, 3))]
out = pictures
for w, b in layers:
    out = relu(conv2d(out, w, b, stride=2, padding=w.shape[-1] // 2))
(out * upstream).sum().backward()
with open("tests/reference/convolution.json", "w") as file:
    json.dump({"pictures": pictures.tolist(), "output": out.tolist(), "upstream": upstream.tolist(),
               "layers": [{"w": w.tolist(), "b": b.tolist(), "dw": w.grad.tolist(), "db": b.grad.tolist()} for w, b in layers]}, file)
