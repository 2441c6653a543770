import { useRef } from "react";
import { counted, formatBytes } from "../../common/format";
import { draft, useDraft } from "./draft-store";

const MOST_CHIPS = 8;

export function FileList() {
  const files = useDraft((state) => state.files);
  if (files.length === 0) return null;
  return (
    <>
      {files.length > MOST_CHIPS && <span className="chip">{counted(files.length, "file")}</span>}
      {(files.length > MOST_CHIPS ? [] : files).map((file) => (
        <span key={file.name} className="chip" title={formatBytes(file.size)}>
          {file.name}
          <button className="quiet" aria-label={`Remove ${file.name}`} onClick={() => draft.remove(file)}>
            ×
          </button>
        </span>
      ))}
      <Browse className="quiet">Add files…</Browse>
    </>
  );
}

export function Browse({ className, children }: { className: string; children: string }) {
  const input = useRef<HTMLInputElement>(null);
  return (
    <>
      <button className={className} onClick={() => input.current?.click()}>
        {children}
      </button>
      <input
        ref={input}
        type="file"
        multiple
        hidden
        onChange={({ target }) => {
          if (target.files?.length) void draft.take([...target.files]);
          // Choosing the same file again, once it has been corrected, has to count as a change.
          target.value = "";
        }}
      />
    </>
  );
}
