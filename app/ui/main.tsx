import { StrictMode } from "react";
import { createRoot } from "react-dom/client";
import "./theme.css";
import { Header } from "./Header";
import { DropTarget } from "./import/DropTarget";
import { Lab } from "./lab/Lab";

createRoot(document.getElementById("root")!).render(
  <StrictMode>
    <Header />
    <Lab />
    <DropTarget />
  </StrictMode>,
);
