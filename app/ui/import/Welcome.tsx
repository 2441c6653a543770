import { useMemo } from "react";
import { exampleFiles } from "../../data/sources/example";
import { download } from "../export/download";
import { FileButton } from "../parts/FileButton";
import { draft } from "./draft-store";

/** The dialog before it has any files. */
export function Welcome() {
  const examples = useMemo(
    () => exampleFiles().map(({ name, text }) => new File([text], name, { type: "text/csv" })),
    [],
  );
  const downloader = (view: number) => (
    <button className="quiet" onClick={() => download(examples[view].name, examples[view])}>
      view {view + 1}
    </button>
  );
  return (
    <div className="welcome">
      <div className="drop-here">
        <p>Drop a file for each view, with a row for each sample, or one file that holds them all.</p>
        <div className="row">
          <FileButton className="primary" multiple onFiles={draft.take}>
            Browse…
          </FileButton>
          <FileButton folder onFiles={draft.take}>
            Choose a folder…
          </FileButton>
        </div>
        <p className="note">
          CSV, TSV or other text (gzipped or not), Excel .xlsx, Parquet, Feather, AnnData .h5ad, BIOM, NumPy
          .npy and .npz, MATLAB .mat, Matrix Market, ARFF, GCT, IDX images. For pictures, a folder of PNG or
          JPEG files, alone or with more folders or a table. For speech, WAV files with their tracks, or a
          folder of them.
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
        , or download its {downloader(0)} and {downloader(1)} to see the layout.
      </p>
    </div>
  );
}
