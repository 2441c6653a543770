import { StrictMode } from "react";
import { createRoot } from "react-dom/client";
import "./theme.css";
import { Header } from "./Header";
import { DropTarget } from "./import/DropTarget";
import { CurrentPage } from "./CurrentPage";

createRoot(document.getElementById("root")!).render(
  <StrictMode>
    <Header />
    <CurrentPage />
    <DropTarget />
  </StrictMode>,
);
