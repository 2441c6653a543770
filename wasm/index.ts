// The kernels of the CPU back end and of app/math, in AssemblyScript. They take byte addresses, and allocate nothing.
export { reflectColumns, reflectRows, undoRotations } from "./float64";
export { findBase, makeLists } from "./lists";
export { gatherPatches, sumPatches } from "./patches";
export { addTransposeTimes, multiply, pack, packTransposed } from "./product";
export { addTimesTranspose } from "./product64";
export { addRows, centre, finishProduct } from "./rows";
export { addsLast } from "./simd";
export { packWide, sparseMultiply } from "./sparse";
export { adam, combine, dot } from "./vectors";
