import { useEffect } from "react";
import { useForm } from "../form-store";

const ARROWS: Record<string, "forward" | "back"> = { ArrowRight: "forward", ArrowLeft: "back" };
const PAGE_KEYS: typeof ARROWS = { PageDown: "forward", PageUp: "back" };

/** While presenting, a clicker's two keys. A control that is using the arrows keeps them. */
export function useClicker(actions: { forward(): void; back(): void }): void {
  const presenting = useForm(({ display }) => display.present === "yes");
  useEffect(() => {
    if (!presenting) return;
    function onKey(event: KeyboardEvent) {
      const inControl = (event.target as Element).closest("input, select, textarea, [role=application]");
      const action = PAGE_KEYS[event.key] ?? (inControl ? undefined : ARROWS[event.key]);
      if (!action || event.altKey || event.ctrlKey || event.metaKey || document.querySelector("dialog[open]"))
        return;
      event.preventDefault();
      actions[action]();
    }
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  });
}
