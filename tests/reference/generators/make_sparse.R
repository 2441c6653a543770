# Writes tests/reference/sparse.json. Needs R with PMA; run from the repo root.
set.seed(5)
z <- rnorm(40)
view <- function(p, used) round(256 * (outer(z, c(seq(1.2, 0.6, length.out = used), rep(0, p - used))) + matrix(rnorm(40 * p), 40))) / 256
x <- view(30, 5); y <- view(18, 4)
fit <- PMA::CCA(x, y, K = 1, penaltyx = 0.35, penaltyz = 0.4, niter = 1000, trace = FALSE)
list_of <- function(v) paste0("[", paste(format(v, digits = 15, trim = TRUE), collapse = ","), "]")
rows_of <- function(m) paste0("[", paste(apply(m, 1, list_of), collapse = ","), "]")
cat(sprintf('{"sparsity":[0.35,0.4],"x":%s,"y":%s,"u":%s,"v":%s,"correlation":%.15g}\n',
            rows_of(x), rows_of(y), list_of(fit$u[, 1]), list_of(fit$v[, 1]), fit$cors), file = "tests/reference/sparse.json")
