import { lazy, Suspense, useEffect, useState } from "react";
import { PASTED } from "../../figures/words";
import { droppedFiles } from "./dropped-files";
import { useDialogWanted, withDraft } from "./with-draft";
import "./DropTarget.css";

const ImportDialog = lazy(() => import("./ImportDialog"));

/** Takes files dropped anywhere, and cells pasted outside a field, to the import dialog. */
export function DropTarget() {
  const wanted = useDialogWanted();
  const [dragging, setDragging] = useState(false);

  useEffect(() => {
    const controller = new AbortController();
    const options = { signal: controller.signal };
    function onDrag(event: DragEvent) {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      setDragging(event.type === "dragleave" ? event.relatedTarget !== null : event.type !== "drop");
      if (event.type === "drop" && event.dataTransfer.files.length > 0)
        void droppedFiles(event.dataTransfer).then((files) => withDraft((draft) => draft.take(files)));
    }
    function onPaste(event: ClipboardEvent) {
      if (!event.clipboardData || event.target instanceof HTMLInputElement) return;
      // Spreadsheets put a picture of the cells on the clipboard too, so text comes first.
      const text = event.clipboardData.getData("text/plain");
      const files = text.trim().includes("\n") ? [new File([text], PASTED)] : [...event.clipboardData.files];
      if (files.length === 0) return;
      event.preventDefault();
      withDraft((draft) => draft.add(files));
    }
    // If the page moves under the pointer just before the drop, only "dragenter" is asked whether it is wanted.
    for (const type of ["dragenter", "dragover", "dragleave", "drop"] as const)
      addEventListener(type, onDrag, options);
    addEventListener("paste", onPaste, options);
    return () => controller.abort();
  }, []);

  return (
    <>
      {dragging && <div className="drop-target">Drop your files. They stay on this computer.</div>}
      <Suspense>{wanted && <ImportDialog />}</Suspense>
    </>
  );
}
