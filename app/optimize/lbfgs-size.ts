export const UPDATES_KEPT = 15;

/** The vectors that L-BFGS holds besides the problem's own two. */
export const LBFGS_VECTORS = 2 * UPDATES_KEPT + 3;
