import { useMemo } from "react";
import { exampleFiles } from "../../data/own/example";
import { draft } from "./draft-store";
import { Browse } from "./FileList";

function download(file: File): void {
  const href = URL.createObjectURL(file);
  Object.assign(document.createElement("a"), { href, download: file.name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** The dialog before it has any files. */
export function Welcome() {
  const examples = useMemo(
    () => exampleFiles().map(({ name, text }) => new File([text], name, { type: "text/csv" })),
    [],
  );
  return (
    <div className="welcome">
      <div className="drop-here">
        <p>Drop two files with a row for each sample, or one file that holds both views.</p>
        <Browse className="primary">Browse…</Browse>
        <p className="note">
          CSV, TSV or other text (gzipped or not), Excel .xlsx, NumPy .npy and .npz, MATLAB .mat, IDX images
        </p>
      </div>
      <textarea
        aria-label="Paste cells"
        placeholder="Or copy cells in a spreadsheet, and paste them here"
        rows={2}
        value=""
        onChange={() => {}}
      />
      <p className="note">
        No data at hand?{" "}
        <button className="quiet" onClick={() => draft.add(examples)}>
          Try a simulated example
        </button>
        , or download its{" "}
        <button className="quiet" onClick={() => download(examples[0])}>
          view 1
        </button>{" "}
        and{" "}
        <button className="quiet" onClick={() => download(examples[1])}>
          view 2
        </button>{" "}
        to see the layout.
      </p>
    </div>
  );
}
