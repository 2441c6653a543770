import { lazy, Suspense, useEffect, useState } from "react";
import { show, useForm } from "../form-store";
import { clicker, listenToClicker, useNextLabel } from "./use-clicker";
import "./present.css";

const ShareDialog = lazy(() => import("./ShareDialog"));

export function PresentButtons() {
  const { present, controls } = useForm((state) => state.display);
  const [sharing, setSharing] = useState(false);
  const { label } = useNextLabel();
  const inLab = useForm(({ display }) => display.page === "lab");
  const presenting = present === "yes";
  useEffect(() => {
    Object.assign(document.documentElement.dataset, { present, controls });
    const leave = ({ key }: KeyboardEvent) =>
      key === "Escape" && !document.querySelector("dialog[open]") && show({ present: "no" });
    if (present === "no") return;
    const controller = new AbortController();
    addEventListener("keydown", leave, { signal: controller.signal });
    listenToClicker(controller.signal);
    return () => controller.abort();
  }, [present, controls]);

  return (
    <>
      {presenting && (
        <button aria-label="Back" title="Back" onClick={clicker.back}>
          ←
        </button>
      )}
      {presenting && label && (
        <button className="primary next" onClick={clicker.next}>
          Next: {label}
        </button>
      )}
      {inLab && (presenting || controls === "hidden") && (
        <button onClick={() => show({ controls: controls === "shown" ? "hidden" : "shown" })}>
          {controls === "shown" ? "Hide" : "Show"} controls
        </button>
      )}
      {presenting && <button onClick={() => setSharing(true)}>QR code…</button>}
      <button
        className="present"
        title="Large type, and keys for a clicker: Page Down goes on, Page Up goes back, Esc leaves"
        onClick={() => show({ present: presenting ? "no" : "yes" })}
      >
        {presenting ? "Leave" : "Present"}
      </button>
      <Suspense>{sharing && <ShareDialog onClose={() => setSharing(false)} />}</Suspense>
    </>
  );
}
