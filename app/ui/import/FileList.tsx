import { counted, formatBytes, formatCount } from "../../common/format";
import { arePictures } from "../../data/pictures/names";
import { FileButton } from "../parts/FileButton";
import { draft, useDraft } from "./draft-store";

const [MOST_CHIPS, MOST_LISTED] = [8, 300];

export function FileList() {
  const files = useDraft((state) => state.files);
  if (files.length === 0) return null;
  const chips = files.slice(0, MOST_LISTED).map((file) => (
    <span key={file.name} className="chip" title={formatBytes(file.size)}>
      {file.name}
      <button className="quiet" aria-label={`Remove ${file.name}`} onClick={() => draft.remove(file)}>
        ×
      </button>
    </span>
  ));
  return (
    <>
      {files.length <= MOST_CHIPS ? (
        chips
      ) : (
        <details className="many-files">
          <summary className="chip">{counted(files.length, "file")}</summary>
          <div className="row">
            <button onClick={draft.removeAll}>Remove all</button>
            {chips}
            {files.length > MOST_LISTED && `and ${formatCount(files.length - MOST_LISTED)} more`}
          </div>
        </details>
      )}
      <FileButton className="quiet" multiple onFiles={draft.take}>
        Add files…
      </FileButton>
      {arePictures(files) && (
        <FileButton className="quiet" folder onFiles={draft.take}>
          Add a folder…
        </FileButton>
      )}
    </>
  );
}
