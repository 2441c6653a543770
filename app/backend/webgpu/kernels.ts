import activation from "../../../shaders/activation.wgsl?raw";
import adam from "../../../shaders/adam.wgsl?raw";
import addSplits from "../../../shaders/add-splits.wgsl?raw";
import bounded from "../../../shaders/bounded.wgsl?raw";
import centre from "../../../shaders/centre.wgsl?raw";
import combine from "../../../shaders/combine.wgsl?raw";
import dot from "../../../shaders/dot.wgsl?raw";
import gather from "../../../shaders/gather.wgsl?raw";
import patchSum from "../../../shaders/patch-sum.wgsl?raw";
import patches from "../../../shaders/patches.wgsl?raw";
import product from "../../../shaders/product.wgsl?raw";
import productParts from "../../../shaders/product-parts.wgsl?raw";
import rowSum from "../../../shaders/row-sum.wgsl?raw";
import stagedProduct from "../../../shaders/staged-product.wgsl?raw";
import { entryOf } from "../../common/entry";
import type { DeviceHealth } from "./device";
import { type Constants, specialise } from "./shader-text";

/** Threads in a workgroup, for every kernel. Compatibility mode allows at most 128. */
export const THREADS = 64;

/** The vectors, or pairs of them, that one launch of a vector kernel can take. */
export const MOST_TERMS = 31;

/** Workgroups for a kernel that strides over `length` items. */
export function groupsFor(length: number, most = 4096): number {
  return Math.min(Math.ceil(length / THREADS), most);
}

const UNIFORM: GPUBufferBindingLayout = { type: "uniform" };
const WRITTEN: GPUBufferBindingLayout = { type: "storage" };
const READ: GPUBufferBindingLayout = { type: "read-only-storage" };

const LAYOUTS = {
  oneInput: [UNIFORM, WRITTEN, READ],
  twoInputs: [UNIFORM, WRITTEN, READ, READ],
  fiveInputs: [UNIFORM, WRITTEN, READ, READ, READ, READ, READ],
  read: [READ],
  written: [WRITTEN],
  threeWritten: [WRITTEN, WRITTEN, WRITTEN],
  uniformSlot: [{ ...UNIFORM, hasDynamicOffset: true }],
  slotAndWritten: [{ ...UNIFORM, hasDynamicOffset: true }, WRITTEN],
};
type LayoutName = keyof typeof LAYOUTS;

const KERNELS = {
  product: { source: bounded + activation + productParts + product, groups: ["fiveInputs"] },
  stagedProduct: { source: bounded + activation + productParts + stagedProduct, groups: ["fiveInputs"] },
  gather: { source: gather, groups: ["fiveInputs"] },
  rowSum: { source: rowSum, groups: ["oneInput"] },
  addSplits: { source: addSplits, groups: ["oneInput"] },
  centre: { source: centre, groups: ["twoInputs"] },
  patches: { source: patches, groups: ["oneInput"] },
  patchSum: { source: bounded + activation + patchSum, groups: ["twoInputs"] },
  combine: { source: combine, groups: ["uniformSlot", "written", "read"] },
  adam: { source: bounded + adam, groups: ["uniformSlot", "threeWritten", "read"] },
  dot: { source: bounded + dot, groups: ["slotAndWritten", "read", "read"] },
} satisfies Record<string, { source: string; groups: LayoutName[] }>;
export type KernelName = keyof typeof KERNELS;

/** A device's pipelines, each compiled once. */
export class Kernels {
  private readonly pipelines = new Map<string, GPUComputePipeline>();
  private readonly layouts = new Map<LayoutName, GPUBindGroupLayout>();

  constructor(
    private readonly device: GPUDevice,
    private readonly health: DeviceHealth,
  ) {}

  pipeline(name: KernelName, constants: Constants = {}): GPUComputePipeline {
    const key = name + JSON.stringify(constants);
    return entryOf(this.pipelines, key, () => {
      const { source, groups } = KERNELS[name];
      const code = specialise(source, { THREADS, MOST_TERMS, ...constants });
      return this.health.watch(["validation", "internal"], () => {
        const bindGroupLayouts = groups.map((group) => this.layout(group));
        const layout = this.device.createPipelineLayout({ bindGroupLayouts });
        const module = this.device.createShaderModule({ code });
        return this.device.createComputePipeline({ label: key, layout, compute: { module } });
      });
    });
  }

  /** Binds one of a kernel's groups, in the order that its shader declares the bindings. */
  bind(name: KernelName, group: number, resources: GPUBufferBinding[]): GPUBindGroup {
    return this.device.createBindGroup({
      layout: this.layout(KERNELS[name].groups[group]),
      entries: resources.map((resource, binding) => ({ binding, resource })),
    });
  }

  private layout(name: LayoutName): GPUBindGroupLayout {
    return entryOf(this.layouts, name, () => {
      const visibility = GPUShaderStage.COMPUTE;
      const entries = LAYOUTS[name].map((buffer, binding) => ({ binding, visibility, buffer }));
      return this.device.createBindGroupLayout({ entries });
    });
  }
}
