/** The import dialog's code is fetched only when it is first wanted. */
import { create } from "zustand";
import type { draft } from "./draft-store";

export const useDialogWanted = create(() => false);

/** If the code cannot be fetched, the dialog's own loading shows the failure. */
export function withDraft(action: (loaded: typeof draft) => unknown): void {
  useDialogWanted.setState(true, true);
  import("./draft-store").then(
    (loaded) => void action(loaded.draft),
    () => {},
  );
}

export const openImportDialog = () => withDraft((loaded) => loaded.open());
