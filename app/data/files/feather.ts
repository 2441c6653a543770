/** Feather 2, which is Arrow's file format, and Arrow's stream format. */
import { type Column, CompressionType, setCompressionCodec, tableFromIPC, Type } from "@uwdata/flechette";
import { decompress as decompressZstd } from "fzstd";
import lz4 from "lz4js";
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
  setCompressionCodec(CompressionType.LZ4_FRAME, codec(lz4.decompress));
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
