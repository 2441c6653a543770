import { parquetMetadata, parquetRead, parquetSchema } from "hyparquet";
import { type FrameColumn, momentText, pandasTable } from "./frame";
import { checkBytes, checkCells, cutShort, type DataTable } from "./table";

const BUILT_IN = ["UNCOMPRESSED", "SNAPPY"];

const parsers = {
  timestampFromMilliseconds: (ticks: bigint) => momentText(ticks, 3),
  timestampFromMicroseconds: (ticks: bigint) => momentText(ticks, 6),
  timestampFromNanoseconds: (ticks: bigint) => momentText(ticks, 9),
  dateFromDays: (days: number) => momentText(86_400n * BigInt(days), 0),
};

export async function readParquet(source: string, bytes: Uint8Array): Promise<DataTable> {
  const file = (bytes.length === bytes.buffer.byteLength ? bytes : bytes.slice()).buffer as ArrayBuffer;
  const metadata = parquetMetadata(file);
  // The library never finishes reading a group that has no members.
  if (metadata.schema.some(({ type, num_children: members = 0 }) => !type && members < 1))
    throw cutShort(source);
  const chunks = metadata.row_groups.flatMap(({ columns }) =>
    columns.flatMap((each) => each.meta_data ?? []),
  );
  const total = (field: "num_values" | "total_uncompressed_size") =>
    chunks.reduce((sum, chunk) => sum + Number(chunk[field]), 0);
  checkCells(source, total("num_values"));
  checkBytes(source, total("total_uncompressed_size"));
  const { compressors } = chunks.every(({ codec }) => BUILT_IN.includes(codec))
    ? { compressors: undefined }
    : await import("./parquet-codecs");

  const names = parquetSchema(metadata).children.map(({ element }) => element.name);
  const pieces = new Map(names.map((name) => [name, [] as { start: number; cells: ArrayLike<unknown> }[]]));
  await parquetRead({
    ...{ file, metadata, compressors, parsers },
    onChunk: ({ columnName, columnData, rowStart }) =>
      pieces.get(columnName)?.push({ start: rowStart, cells: columnData }),
  });
  const columns = names.map((name): FrameColumn => {
    const cells: unknown[] = [];
    // Each piece is let go once it is copied, so that the file is never held twice over.
    const inOrder = pieces.get(name)!.splice(0);
    for (const piece of inOrder.sort((a, b) => a.start - b.start))
      for (let row = 0; row < piece.cells.length; row++) cells.push(piece.cells[row]);
    if (cells.length !== Number(metadata.num_rows)) throw cutShort(source);
    return { name, cells, ...(cells.some((cell) => cell instanceof Uint8Array) && { holds: "bytes" }) };
  });
  const notes = metadata.key_value_metadata?.find(({ key }) => key === "pandas")?.value;
  return pandasTable(source, columns, notes);
}
