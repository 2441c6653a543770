// The CPU back end's kernels, in AssemblyScript. They take byte addresses, and allocate nothing.
export { addTransposeTimes, multiply, pack, packTransposed } from "./product";
export { addRows, centre, finishProduct } from "./rows";
export { packWide, sparseMultiply } from "./sparse";
export { combine, dot } from "./vectors";
