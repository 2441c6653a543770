import { gridOfPatches, type PatchShape } from "../../math/patches";
import { clamp } from "../../math/statistics";
import { gridStrides, padded, type Shape } from "../layout";
import {
  FUNCTIONS,
  type Block,
  type Centre,
  type Operation,
  type OuterSum,
  type Patches,
  type PatchSum,
  type Product,
  type RowSum,
  type Table,
  type Vector,
} from "../operations";
import { groupsFor, THREADS, type KernelName } from "./kernels";
import type { Constants } from "./shader-text";

/** The result that one thread of a product computes, in 4 × 4 blocks. */
export interface Tile {
  rows: number;
  cols: number;
  /** Whether the blocks pass through workgroup memory. */
  staged?: boolean;
}

/** X · W, D · W′ and X′ · D. */
export const PRODUCT_SHAPES = ["forward", "backward", "gradient"] as const;
export type ProductShape = (typeof PRODUCT_SHAPES)[number];
export type TilesByShape = Record<ProductShape, Tile[]>;

/** Stands for the buffer that holds a reduction's splits. */
export const SPLITS = "splits";

/** One launch of a kernel. */
export interface Dispatch {
  kernel: KernelName;
  constants?: Constants;
  /** The shader's `Shape`: its whole numbers, then its float if it has one. */
  shape: number[];
  float?: number;
  /** The buffer written, then those read. */
  bindings: (Table | Vector | typeof SPLITS)[];
  groups: [number, number?, number?];
  /** About how long it takes, in multiply-adds. */
  work: number;
  /** The floats it writes to SPLITS. */
  splitFloats?: number;
}

export interface ChunkPlan {
  rows: number;
  rowsInPass: number;
  /** A product takes the largest of these that still gives it `fewestGroups` workgroups, or else the first. */
  tiles: TilesByShape;
  fewestGroups: number;
  /** Reductions are split until they give about this many floats. */
  splitBudget: number;
}

/** Shorter runs of rows would spend more on storing partial sums than on computing them. */
const SHORTEST_SPLIT = 64;
/** One thread adds up an entry's splits. */
const MOST_SPLITS = 256;
/** Moving a float costs about as much as this many multiply-adds. */
const WORK_PER_FLOAT = 16;

const vec4s = (floats: number) => padded(floats) / 4;

/** The launches that apply one operation to one chunk. */
export function dispatchesFor(operation: Operation, plan: ChunkPlan): Dispatch[] {
  const rowsOf = ({ positions }: Table) => ({ ...plan, rows: plan.rows * positions });
  switch (operation.kind) {
    case "product":
      return [product(operation, rowsOf(operation.input))];
    case "centre":
      return [centre(operation, plan)];
    case "outer-sum":
      return outerSum(operation, rowsOf(operation.left));
    case "row-sum":
      return rowSum(operation, rowsOf(operation.input));
    case "patches":
      return [patches(operation, plan)];
    case "patch-sum":
      return [patchSum(operation, plan)];
  }
}

/** Lays a workgroup's threads over the result: as a square, or taller where the result is narrow. */
function grid(rows: number, cols: number, tile: Tile): { across: number; x: number; y: number } {
  const tilesAcross = Math.ceil(vec4s(cols) / tile.cols);
  const across = Math.min(Math.sqrt(THREADS), 2 ** Math.ceil(Math.log2(tilesAcross)));
  return {
    across,
    x: Math.ceil(tilesAcross / across),
    y: Math.ceil(vec4s(rows) / tile.rows / (THREADS / across)),
  };
}

function tileFor(shape: ProductShape, [rows, cols]: Shape, splits: number, plan: ChunkPlan): Tile {
  const [tiles, { fewestGroups }] = [plan.tiles[shape], plan];
  const fills = (tile: Tile) => {
    const { x, y } = grid(rows, cols, tile);
    return x * y * splits >= fewestGroups;
  };
  return tiles.findLast(fills) ?? tiles[0];
}

/** The staged kernel's threads lie in a square, so a narrow result takes the direct one. */
function kernelFor({ staged }: Tile, across: number): KernelName {
  return staged && across * across === THREADS ? "stagedProduct" : "product";
}

function productConstants(tile: Tile, transposeA: boolean, options: Partial<Product>): Constants {
  return {
    TILE_ROWS: tile.rows,
    TILE_COLS: tile.cols,
    TRANSPOSE_A: transposeA,
    TRANSPOSE_B: options.transposed ?? false,
    HAS_BIAS: options.bias !== undefined,
    HAS_PLUS: options.plus !== undefined,
    ACTIVATION: FUNCTIONS.indexOf(options.activation ?? "linear"),
    POWER: options.power ?? 1,
    SLOPE: FUNCTIONS.indexOf(options.slope?.activation ?? "linear"),
  };
}

function product(operation: Product, plan: ChunkPlan): Dispatch {
  const { input, weights, bias, plus, slope, out } = operation;
  const [{ rows }, tile] = [
    plan,
    tileFor(operation.transposed ? "backward" : "forward", [plan.rows, out.cols], 1, plan),
  ];
  const { across, x, y } = grid(rows, out.cols, tile);
  const inner = vec4s(input.cols);
  return {
    kernel: kernelFor(tile, across),
    constants: productConstants(tile, false, operation),
    shape: [rows, out.cols, inner, inner, across, weights.offset / 4, (bias?.offset ?? 0) / 4],
    float: plus?.factor,
    // The shader never reads a binding that its constants turn off, but something has to be bound there.
    bindings: [
      out,
      input,
      weights.vector,
      bias?.vector ?? input,
      plus?.table ?? input,
      slope?.output ?? input,
    ],
    groups: [x, y],
    work: rows * out.cols * (input.cols + WORK_PER_FLOAT),
  };
}

function centre({ input, sums, out }: Centre, { rows, rowsInPass }: ChunkPlan): Dispatch {
  return {
    kernel: "centre",
    shape: [rows, vec4s(input.cols), sums.offset / 4],
    float: 1 / rowsInPass,
    bindings: [out, input, sums.vector],
    groups: [groupsFor(padded(rows) * vec4s(input.cols))],
    work: rows * input.cols * WORK_PER_FLOAT,
  };
}

function patchConstants(grids: Table, shape: PatchShape): Constants {
  const [out, { sample, pixel }] = [gridOfPatches(shape), gridStrides(grids, shape)];
  return {
    HEIGHT: shape.height,
    WIDTH: shape.width,
    CHANNELS: shape.channels,
    TALL: shape.kernel[0],
    WIDE: shape.kernel[1],
    STRIDE: shape.stride,
    PADDING: shape.padding,
    DOWN: out.height,
    ACROSS: out.width,
    SAMPLE_STRIDE: sample,
    PIXEL_STRIDE: pixel,
  };
}

function patches({ input, shape, out }: Patches, { rows }: ChunkPlan): Dispatch {
  return {
    kernel: "patches",
    constants: patchConstants(input, shape),
    shape: [rows],
    bindings: [out, input],
    groups: [groupsFor(padded(rows * out.positions) * (shape.channels % 4 === 0 ? shape.kernel[0] : 1))],
    work: rows * out.positions * out.cols * WORK_PER_FLOAT,
  };
}

function patchSum({ input, shape, slope, out }: PatchSum, { rows }: ChunkPlan): Dispatch {
  return {
    kernel: "patchSum",
    constants: { ...patchConstants(out, shape), SLOPE: FUNCTIONS.indexOf(slope.activation) },
    shape: [rows],
    bindings: [out, input, slope.output],
    groups: [groupsFor(padded(rows * out.positions))],
    work: rows * input.positions * input.cols * WORK_PER_FLOAT,
  };
}

/** The splits follow from the shapes alone, never from the tile, so that every tile sums in one order. */
function split(floats: number, { rows, splitBudget }: ChunkPlan): { splits: number; rowsPerSplit: number } {
  const wanted = clamp(Math.floor(splitBudget / floats), 1, MOST_SPLITS);
  const rowsPerSplit = padded(Math.max(SHORTEST_SPLIT, Math.ceil(rows / wanted)));
  return { splits: Math.ceil(rows / rowsPerSplit), rowsPerSplit };
}

function outerSum({ left, right, into }: OuterSum, plan: ChunkPlan): Dispatch[] {
  const floats = padded(left.cols) * padded(right.cols);
  const { splits, rowsPerSplit } = split(floats, plan);
  const tile = tileFor("gradient", [left.cols, right.cols], splits, plan);
  const { across, x, y } = grid(left.cols, right.cols, tile);
  const multiply: Dispatch = {
    kernel: kernelFor(tile, across),
    constants: productConstants(tile, true, {}),
    shape: [left.cols, right.cols, vec4s(plan.rows), rowsPerSplit / 4, across, 0, 0],
    bindings: [SPLITS, left, right, left, left, left],
    groups: [x, y, splits],
    work: plan.rows * floats,
    splitFloats: splits * floats,
  };
  return [multiply, addSplits(floats, splits, into)];
}

function rowSum({ input, squared, into }: RowSum, plan: ChunkPlan): Dispatch[] {
  const floats = padded(input.cols);
  const { splits, rowsPerSplit } = split(floats, plan);
  const sum: Dispatch = {
    kernel: "rowSum",
    shape: [plan.rows, floats / 4, rowsPerSplit, Number(squared ?? false)],
    bindings: [SPLITS, input],
    groups: [groupsFor((splits * floats) / 4, Infinity)],
    work: plan.rows * floats * WORK_PER_FLOAT,
    splitFloats: splits * floats,
  };
  return [sum, addSplits(floats, splits, into)];
}

function addSplits(floats: number, splits: number, into: Block): Dispatch {
  return {
    kernel: "addSplits",
    shape: [floats / 4, splits, into.offset / 4],
    bindings: [into.vector, SPLITS],
    groups: [groupsFor(floats / 4)],
    work: splits * floats * WORK_PER_FLOAT,
  };
}
