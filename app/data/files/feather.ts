/** Feather 2, which is Arrow's file format, and Arrow's stream format. */
import { type Column, CompressionType, setCompressionCodec, tableFromIPC, Type } from "@uwdata/flechette";
import { decompress as decompressZstd } from "fzstd";
import lz4 from "lz4js";
import { viewOf } from "./arrays";
import { checkMetadata, isInBounds } from "./arrow-bounds";
import { type FrameColumn, momentText, pandasTable } from "./frame";
import { checkBytes, checkCells, cutShort, type DataTable } from "./table";

const BYTES: number[] = [Type.Binary, Type.LargeBinary, Type.FixedSizeBinary, Type.BinaryView];

export function readFeather(source: string, bytes: Uint8Array): DataTable {
  const isStream = bytes[0] === 0xff;
  // A stream that is cut between two batches would otherwise pass for a shorter table.
  const end = isStream ? "\xff\xff\xff\xff\0\0\0\0" : "ARROW1";
  if (String.fromCharCode(...bytes.subarray(-end.length)) !== end) throw cutShort(source);
  checkMetadata(bytes, isStream);
  let unpacked = 0;
  const codec = (unpack: (packed: Uint8Array, length: number) => Uint8Array) => ({
    decode(packed: Uint8Array, length = 0) {
      checkBytes(source, (unpacked += length));
      const out = unpack(packed, length);
      if (out.length !== length) throw cutShort(source);
      // Typed arrays are laid over these bytes, and must start at a multiple of their element's size.
      return out.byteOffset % 8 === 0 ? out : out.slice();
    },
    encode: (plain: Uint8Array) => plain,
  });
  setCompressionCodec(CompressionType.LZ4_FRAME, codec(fromLz4Frame));
  setCompressionCodec(
    CompressionType.ZSTD,
    codec((packed) => decompressZstd(packed)),
  );

  const table = tableFromIPC(bytes, { useBigInt: true, useBigIntTimestamp: true });
  // A cell takes at least a bit.
  const most = 8 * (bytes.length + unpacked);
  if (!table.children.every(({ data }) => data.every((batch) => isInBounds(batch, most))))
    throw cutShort(source);
  checkCells(source, table.numRows * table.numCols);
  const columns = table.schema.fields.map(({ name }, col) => ({ name, ...cellsOf(table.getChildAt(col)) }));
  return pandasTable(source, columns, table.schema.metadata?.get("pandas"));
}

/** The library's own reader of frames believes a damaged block's size, and can then run for minutes. */
function fromLz4Frame(frame: Uint8Array, length: number): Uint8Array {
  const [view, flags, out] = [viewOf(frame), frame[4], new Uint8Array(length)];
  const [contentSizeBytes, checksumBytes] = [flags & 8 ? 8 : 0, flags & 16 ? 4 : 0];
  let [at, filled] = [7 + contentSizeBytes, 0];
  for (let word; (word = view.getInt32(at, true)) !== 0;) {
    const block = frame.subarray(at + 4, at + 4 + (word & 0x7fffffff));
    // The top bit marks a block that is stored as it is.
    if (word < 0) out.set(block, filled);
    filled = word < 0 ? filled + block.length : lz4.decompressBlock(block, out, 0, block.length, filled);
    if (filled > length) throw new RangeError("A block runs past the end.");
    at += 4 + block.length + checksumBytes;
  }
  return out.subarray(0, filled);
}

function cellsOf(column: Column<unknown>): Omit<FrameColumn, "name"> {
  const cells = column.toArray() as ArrayLike<unknown>;
  const isCoded = column.type.typeId === Type.Dictionary;
  const type = column.type.typeId === Type.Dictionary ? column.type.dictionary : column.type;
  if (BYTES.includes(type.typeId)) return { cells, holds: "bytes" };
  if (type.typeId !== Type.Date && type.typeId !== Type.Timestamp)
    return isCoded ? { cells, holds: "categories" } : { cells };
  // The library gives dates in milliseconds. A timestamp's unit counts from seconds, in steps of a thousand.
  const digits = type.typeId === Type.Date ? 3 : 3 * type.unit;
  return {
    cells: Array.from(cells as ArrayLike<bigint | number | null>, (ticks) =>
      ticks === null ? null : momentText(BigInt(ticks), digits),
    ),
  };
}
