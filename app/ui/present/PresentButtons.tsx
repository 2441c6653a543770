import { Suspense, lazy, useEffect, useState } from "react";
import { show, useForm } from "../form-store";
import "./present.css";

const ShareDialog = lazy(() => import("./ShareDialog"));

export function PresentButtons() {
  const { present, controls } = useForm((state) => state.display);
  const [sharing, setSharing] = useState(false);
  const presenting = present === "yes";
  useEffect(() => {
    Object.assign(document.documentElement.dataset, { present, controls });
    const leave = ({ key }: KeyboardEvent) =>
      key === "Escape" && !document.querySelector("dialog[open]") && show({ present: "no" });
    if (present === "yes") addEventListener("keydown", leave);
    return () => removeEventListener("keydown", leave);
  }, [present, controls]);

  return (
    <>
      {presenting && (
        <>
          <button onClick={() => show({ controls: controls === "shown" ? "hidden" : "shown" })}>
            {controls === "shown" ? "Hide" : "Show"} controls
          </button>
          <button onClick={() => setSharing(true)}>QR code…</button>
        </>
      )}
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
