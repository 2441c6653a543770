import { StrictMode } from "react";
import { createRoot } from "react-dom/client";
import { connect } from "./connect";
import { CurrentPage, Guard } from "./CurrentPage";
import { Header } from "./Header";
import { DropTarget } from "./import/DropTarget";
import "./layout.css";
import "../figures/theme.css";
import "./base.css";

connect();
createRoot(document.getElementById("root")!).render(
  <StrictMode>
    <Guard>
      <Header />
    </Guard>
    <CurrentPage />
    <Guard>
      <DropTarget />
    </Guard>
  </StrictMode>,
);

// Storing the rest of the lab waits until the first screen has had the connection to itself.
if (import.meta.env.PROD)
  setTimeout(() => navigator.serviceWorker?.register("service-worker.js").catch(() => {}), 2000);
