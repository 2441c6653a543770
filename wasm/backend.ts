// The kernels of the CPU back end, in AssemblyScript. They take byte addresses, and allocate nothing.
export { findBase, makeLists } from "./lists";
export { gatherPatches, sumPatches } from "./patches";
export { addTransposeTimes, multiply, pack, packTransposed } from "./product";
export { addRows, centre, finishProduct } from "./rows";
export { addsLast } from "./simd";
export { packWide, sparseMultiply } from "./sparse";
export { adam, combine, dot } from "./vectors";
