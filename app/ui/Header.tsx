import { Suspense, lazy, useState } from "react";
import { PAGES, formatLink } from "../experiment/link";
import "./Header.css";
import { useLab } from "./lab-store";
import { useSettings } from "./settings-store";
import { useCopy } from "./use-copy";
import { nameOf } from "./words";

const ExportDialog = lazy(() => import("./keep/ExportDialog"));

export function Header() {
  const [exporting, setExporting] = useState(false);
  return (
    <header className="header">
      <h1>DCCA Lab</h1>
      <Pages />
      <p className="tagline">Deep Canonical Correlation Analysis, trained in your browser</p>
      <BackendBadge />
      <CopyLink />
      <button title="Save, open or export a run" onClick={() => setExporting(true)}>
        Export…
      </button>
      <Suspense>{exporting && <ExportDialog onClose={() => setExporting(false)} />}</Suspense>
    </header>
  );
}

function Pages() {
  const { page, choices } = useSettings();
  return (
    <nav>
      {PAGES.map((each) => (
        <a key={each} href={formatLink(choices, each)} aria-current={each === page ? "page" : undefined}>
          {nameOf(each)}
        </a>
      ))}
    </nav>
  );
}

function BackendBadge() {
  // While a run is under way, the badge names its back end, and not the one chosen for the next run.
  const backend = useLab(({ current, backend }) =>
    current?.status === "running" || current?.status === "paused" ? (current.backend ?? backend) : backend,
  );
  if (!backend) return <p className="badge">Starting…</p>;
  if ("failure" in backend) return <p className="badge unavailable">Nothing to train on</p>;
  return (
    <p className="badge">
      {nameOf(backend.name)} ({backend.device})
      <span className="privacy"> · your data stays on this computer</span>
    </p>
  );
}

function CopyLink() {
  const [outcome, copyText] = useCopy("Copy it from the address bar");
  function copy() {
    const { choices, page } = useSettings.getState();
    history.replaceState(history.state, "", formatLink(choices, page));
    void copyText(location.href);
  }
  return (
    <button className="copy-link" onClick={copy} title="A link that opens the lab with these settings">
      {outcome ?? "Copy link"}
    </button>
  );
}
