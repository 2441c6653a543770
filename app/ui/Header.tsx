import { useState } from "react";
import { PAGES, formatLink } from "../experiment/link";
import "./Header.css";
import { useLab } from "./lab-store";
import { useSettings } from "./settings-store";
import { nameOf } from "./words";

export function Header() {
  return (
    <header className="header">
      <h1>DCCA Lab</h1>
      <Pages />
      <p className="tagline">Deep Canonical Correlation Analysis, trained in your browser</p>
      <BackendBadge />
      <CopyLink />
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
  const [outcome, setOutcome] = useState<string>();
  async function copy() {
    const { choices, page } = useSettings.getState();
    history.replaceState(null, "", formatLink(choices, page));
    try {
      await navigator.clipboard.writeText(location.href);
      setOutcome("Copied");
    } catch {
      setOutcome("Copy it from the address bar");
    }
    setTimeout(() => setOutcome(undefined), 2500);
  }
  return (
    <button className="copy-link" onClick={copy} title="A link that opens the lab with these settings">
      {outcome ?? "Copy link"}
    </button>
  );
}
