import { lazy, Suspense, useState } from "react";
import { nameOf } from "../figures/words";
import { DISPLAY } from "../run/link";
import { useMachine, useSession } from "./engine-client";
import { useForm, useLinkTo } from "./form-store";
import { PresentButtons } from "./present/PresentButtons";
import { useCopy } from "./use-copy";
import "./Header.css";

const ExportDialog = lazy(() => import("./export/ExportDialog"));

const CheckComputer = lazy(() => import("./CheckComputer"));

export function Header() {
  const [exporting, setExporting] = useState(false);
  const [outcome, copy] = useCopy("Copy it from the address bar");
  const current = useForm(({ display }) => display.page);
  const linkTo = useLinkTo();
  function copyLink() {
    history.replaceState(history.state, "", linkTo({}));
    void copy(location.href);
  }
  return (
    <header className="top-bar abreast">
      <h1>DCCA Lab</h1>
      <nav aria-label="Pages">
        {DISPLAY.page.map((page) => (
          <a key={page} href={linkTo({ page })} aria-current={page === current ? "page" : undefined}>
            {nameOf(page)}
          </a>
        ))}
      </nav>

      <BackendBadge />
      <button
        className="copy-link when-working"
        onClick={copyLink}
        title="A link that opens the lab with these settings"
      >
        {outcome ?? "Copy link"}
      </button>
      <button className="when-working" title="Save, open or export a run" onClick={() => setExporting(true)}>
        Export…
      </button>
      <PresentButtons />
      <Suspense>{exporting && <ExportDialog onClose={() => setExporting(false)} />}</Suspense>
    </header>
  );
}

function BackendBadge() {
  // While a run is under way, the badge names its back end, and not the one chosen for the next run.
  const inUse = useSession(
    ({ current }) => (current?.status === "running" || current?.status === "paused") && current.backend,
  );
  const chosen = useMachine((state) => state.backend);
  const backend = inUse || chosen;
  const [checking, setChecking] = useState(false);
  if (!backend) return <p className="badge">Starting…</p>;
  return (
    <>
      <p className={"failure" in backend ? "badge unavailable" : "badge"}>
        {"failure" in backend ? "No back end" : `${nameOf(backend.name)} (${backend.device})`}
        {!("failure" in backend) && <span className="privacy"> · your data stays on this computer</span>}
      </p>
      <button
        className="quiet check when-working"
        aria-label="Check this computer"
        onClick={() => setChecking(true)}
      >
        Check<span> this computer</span>
      </button>
      <Suspense>{checking && <CheckComputer onClose={() => setChecking(false)} />}</Suspense>
    </>
  );
}
