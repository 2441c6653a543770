/** Just enough of ONNX's protocol buffer to write a graph of float64 operations. The numbers are onnx.proto's field tags. */
import { PbfWriter } from "pbf";

export const TYPES = { float: 1, int64: 7, double: 11 };
const [IR_VERSION, OPSET, INT_ATTRIBUTE, INTS_ATTRIBUTE] = [8, 17, 2, 7];

function message(pbf: PbfWriter, tag: number, write: () => void): void {
  pbf.writeMessage(tag, write, undefined);
}

export class Graph {
  private readonly parts: ((pbf: PbfWriter) => void)[] = [];

  /** Declares an input or an output with any number of rows. */
  port(kind: "input" | "output", name: string, type: number, cols: number): string {
    this.parts.push((pbf) =>
      message(pbf, kind === "input" ? 11 : 12, () => {
        pbf.writeStringField(1, name);
        const tensor = () => {
          pbf.writeVarintField(1, type);
          message(pbf, 2, () => {
            message(pbf, 1, () => pbf.writeStringField(2, "rows"));
            message(pbf, 1, () => pbf.writeVarintField(1, cols));
          });
        };
        message(pbf, 2, () => message(pbf, 1, tensor));
      }),
    );
    return name;
  }

  constant(values: ArrayLike<number>, dims = [values.length]): string {
    const name = `constant${this.parts.length}`;
    this.parts.push((pbf) =>
      message(pbf, 5, () => {
        for (const dim of dims) pbf.writeVarintField(1, dim);
        pbf.writeVarintField(2, TYPES.double);
        pbf.writeStringField(8, name);
        pbf.writeBytesField(9, new Uint8Array(Float64Array.from(values).buffer));
      }),
    );
    return name;
  }

  /** A number among the inputs becomes a constant. Returns the output's name. */
  node(
    operation: string,
    inputs: (string | number)[],
    attributes: Record<string, number | readonly number[]> = {},
    output?: string,
  ): string {
    const names = inputs.map((input) => (typeof input === "number" ? this.constant([input]) : input));
    const name = output ?? `${operation}${this.parts.length}`;
    this.parts.push((pbf) =>
      message(pbf, 1, () => {
        for (const input of names) pbf.writeStringField(1, input);
        pbf.writeStringField(2, name);
        pbf.writeStringField(4, operation);
        for (const [key, value] of Object.entries(attributes)) {
          message(pbf, 5, () => {
            pbf.writeStringField(1, key);
            for (const each of [value].flat()) pbf.writeVarintField(typeof value === "number" ? 3 : 8, each);
            pbf.writeVarintField(20, typeof value === "number" ? INT_ATTRIBUTE : INTS_ATTRIBUTE);
          });
        }
      }),
    );
    return name;
  }

  cast(input: string, to: number): string {
    return this.node("Cast", [input], { to });
  }

  integers(values: number[]): string {
    return this.cast(this.constant(values), TYPES.int64);
  }

  /** A product with it sums each row. */
  columnOfOnes(rows: number): string {
    return this.constant(Array(rows).fill(1), [rows, 1]);
  }

  model(name: string, metadata: Record<string, string>): Uint8Array {
    const pbf = new PbfWriter();
    pbf.writeVarintField(1, IR_VERSION);
    pbf.writeStringField(2, "DCCA Lab");
    message(pbf, 7, () => {
      pbf.writeStringField(2, name);
      for (const part of this.parts) part(pbf);
    });
    message(pbf, 8, () => pbf.writeVarintField(2, OPSET));
    for (const [key, value] of Object.entries(metadata)) {
      message(pbf, 14, () => {
        pbf.writeStringField(1, key);
        pbf.writeStringField(2, value);
      });
    }
    return pbf.finish();
  }
}
