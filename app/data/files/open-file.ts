/** Tells a file's format from its first bytes, since names mislead, and lists its parts. Readers load when needed. */
import { LabError } from "../../common/errors";
import { partSource } from "./arrays";
import { isIdx, readIdx } from "./idx";
import { readMatrixMarket } from "./matrix-market";
import { readNpy } from "./npy";
import { checkBytes, cutShort, type Part, refusal } from "./table";

/** A browser's File is one. */
export interface UserFile {
  name: string;
  size: number;
  arrayBuffer(): Promise<ArrayBuffer>;
}

const FROM_PYTHON = "In Python, load it and save it with np.savez or DataFrame.to_csv.";
/* eslint-disable no-control-regex -- These match the first bytes of binary files. */
const NOT_READ: [start: RegExp, problem: string][] = [
  [
    /^\xd0\xcf.\xe0\xa1\xb1/,
    "is an old or password-protected Excel file. In Excel, save it as .xlsx or CSV, with no password.",
  ],
  [/^(RD[XAB]\d|X\n[^ -~])/, "is an R data file. In R, load it and use write.csv."],
  [/^\x80[^ -~]/, `is a Python pickle. ${FROM_PYTHON}`],
  [
    /^FEA1[^]*\0/,
    "is a Feather file of version 1. Read it and save it again, with a recent pyarrow or arrow.",
  ],
  [/^(\$FL[23]|<stata_dta>)/, "is an SPSS or Stata file. Export it as CSV."],
  [
    /^(BZh\d1AY|\xfd7zXZ|7z\xbc\xaf|Rar!|\(\xb5\/\xfd)/,
    "is packed in a way that the lab does not read. Unpack it, or use gzip. If it is an R data file, use write.csv.",
  ],
  [/^[\x68-\x73][\x01\x02]\x01\0/, "is an old Stata file. In Stata, use export delimited."],
  [/^[^]{4}\0{4}\{"/, "is a safetensors file. In Python, load it and save it with np.savez."],
  [
    /^([\0\x0a\x14\x1e\x28\x32]\0{3}[^]{8}[\0\x01]\0{3}[^\0]\0{3}|\0\0[\x03\x04][^]{9}\0{3}[\0\x01]\0{3}[^\0])[A-Za-z]/,
    "is a MAT file of version 4. In MATLAB or Octave, load it and save it with -v7.",
  ],
  [
    /^(\x89PNG|\xff\xd8\xff)/,
    "is a picture, not a table. To learn from pictures, give a whole folder of them.",
  ],
  [/^%PDF/, "is a PDF document, not a table."],
  [
    /^\s*\{[^]*Biological Observation Matrix/,
    "is a BIOM file of version 1. Convert it with biom convert --to-hdf5.",
  ],
  [
    /^\s*(\[\s*[[{]|\{\s*"|<\?xml|<!doctype|<html)/i,
    "is JSON, XML or a web page, not a table. Export it as CSV.",
  ],
];

export async function openFile(file: UserFile): Promise<Part[]> {
  const { name } = file;
  checkBytes(name, file.size);
  const buffer = await file.arrayBuffer().catch(() => {
    throw refusal(name, "could not be read. It may be a folder, or have been moved or changed.");
  });
  const parts = await partsOf(name, new Uint8Array(buffer)).catch((error) => explain(name, error));
  if (parts.length === 0) throw refusal(name, "holds no table or array.");
  return parts.map((part) => ({
    ...part,
    read(options) {
      try {
        return part.read(options);
      } catch (error) {
        return explain(name, error);
      }
    },
  }));
}

/** Damage can surface anywhere in a reader or its library. */
function explain(name: string, error: unknown): never {
  if (error instanceof LabError) throw error;
  const { message = "" } = error as Error;
  // HDF5 reports a damaged length as a failure to allocate it.
  if (message.startsWith("HDF5-DIAG")) throw cutShort(name);
  if (/allocat/i.test(message))
    throw new LabError("out-of-memory", `${name} does not fit in this computer's memory. Use fewer rows.`);
  if (/import/i.test(message))
    throw new LabError(
      "download",
      `The reader for ${name} could not be loaded. Check the connection, and reload.`,
    );
  throw cutShort(name);
}

async function partsOf(name: string, bytes: Uint8Array, unpacked = false): Promise<Part[]> {
  const start = String.fromCharCode(...bytes.subarray(0, 512));
  if (bytes[0] === 0x1f && bytes[1] === 0x8b && !unpacked)
    return partsOf(name, await (await import("./archives")).gunzip(name, bytes), true);
  if (start.startsWith("\x93NUMPY")) return [{ name: "", read: () => readNpy(name, bytes) }];
  if (isIdx(bytes)) return [{ name: "", read: () => readIdx(name, bytes) }];
  if (start.startsWith("MATLAB 7.3")) return (await import("./mat73")).mat73Parts(name, bytes);
  if (start.startsWith("MATLAB 5")) return (await import("./mat5")).mat5Parts(name, bytes);
  if (start.startsWith("\x89HDF")) return hdf5Parts(name, bytes);
  // A table of text can have a first column called PAR1.
  if (/^PAR1[\0-\x08\x0e-\x1f]/.test(start)) {
    const table = await (await import("./parquet")).readParquet(name, bytes);
    return [{ name: "", read: () => table }];
  }
  if (/^(ARROW1\0|\xff{4}[^]{3}\0)/.test(start)) {
    const { readFeather } = await import("./feather");
    return [{ name: "", read: () => readFeather(name, bytes) }];
  }
  if (start.startsWith("PK") && bytes[2] < 8) return zipParts(name, bytes);
  if (/^%%MatrixMarket/i.test(start))
    return [{ name: "", read: ({ version }) => readMatrixMarket(name, bytes, version) }];
  const known = NOT_READ.find(([pattern]) => pattern.test(start));
  if (known) throw refusal(name, known[1]);
  const { readText } = await import("./text");
  return [{ name: "", read: (options) => readText(name, bytes, options) }];
}

async function hdf5Parts(file: string, bytes: Uint8Array): Promise<Part[]> {
  const withFile = await (await import("./hdf5")).openHdf5(bytes);
  const keys = withFile((root) => root.keys());
  if (keys.includes("obs") && keys.includes("var"))
    return (await import("./anndata")).annDataParts(file, withFile);
  if (keys.includes("observation") && keys.includes("sample"))
    return (await import("./biom")).biomParts(file, withFile);
  throw refusal(file, `is an HDF5 file, but not AnnData, BIOM or MATLAB's. ${FROM_PYTHON}`);
}

async function zipParts(file: string, bytes: Uint8Array): Promise<Part[]> {
  const { zipEntry, zipNames } = await import("./archives");
  const names = zipNames(file, bytes);
  if (names.includes("xl/workbook.xml")) return (await import("./xlsx")).xlsxParts(file, bytes);
  if (names.includes("indptr.npy"))
    throw refusal(
      file,
      "is a SciPy sparse matrix. Save it with np.save(file, matrix.toarray()), or scipy.io.savemat.",
    );
  if (!names.every((name) => name.endsWith(".npy"))) {
    const advice = names.some((name) => name.endsWith(".pkl"))
      ? FROM_PYTHON
      : "Unpack it or, if it is a spreadsheet, save it as .xlsx or CSV.";
    throw refusal(file, `is a zip archive, but neither .xlsx nor .npz. ${advice}`);
  }
  return names.map((entry) => {
    const name = entry.slice(0, -".npy".length);
    return { name, read: () => readNpy(partSource(file, name), zipEntry(file, bytes, entry)) };
  });
}
