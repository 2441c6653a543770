// The float64 loops of app/math, in AssemblyScript. They take byte addresses, and allocate nothing.
export { addRowSum, reflectColumns, reflectRows, undoRotations } from "./float64";
export { addTimesTranspose } from "./product64";
export { addsLast } from "./simd";
