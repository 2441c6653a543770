// The float64 loops of app/math, in AssemblyScript. They take byte addresses, and allocate nothing.
export { addRowSum, addToRows, exponentiate, reflectColumns, reflectRows, undoRotations } from "./float64";
export { addProduct } from "./product64";
export { addsLast } from "./simd";
