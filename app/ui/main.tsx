import { StrictMode } from "react";
import { createRoot } from "react-dom/client";
import "./theme.css";
import { Header } from "./Header";
import { DropTarget } from "./import/DropTarget";
import { CurrentPage, Guard } from "./CurrentPage";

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
