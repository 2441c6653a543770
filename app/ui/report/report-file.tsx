/** The report as one file. React builds it, so a user's text is never read as markup. */
import { flushSync } from "react-dom";
import { createRoot } from "react-dom/client";
import theme from "../theme.css?raw";
import { gather, type ReportRequest } from "./gather";
import pairStyles from "../explore/PairTable.css?raw";
import styles from "./report.css?raw";
import { ReportBody, titleOfReport } from "./ReportBody";

export async function reportFile(
  request: ReportRequest,
  onProgress: (share: number) => void,
): Promise<Blob | undefined> {
  const contents = await gather(request, onProgress);
  if (!contents) return undefined;
  const page = document.implementation.createHTMLDocument(titleOfReport(contents));
  // The theme's first rule holds its colours. The report's own styles ask for the light ones, for paper.
  const colours = theme.slice(0, theme.indexOf("}") + 1);
  page.documentElement.lang = "en";
  page.head.insertAdjacentHTML(
    "afterbegin",
    `<meta charset="utf-8"><meta name="viewport" content="width=device-width"><style>${colours}\n${styles}\n${pairStyles}</style>`,
  );
  const holder = document.createElement("div");
  const root = createRoot(holder);
  flushSync(() => root.render(<ReportBody contents={contents} />));
  page.body.append(holder.firstElementChild!.cloneNode(true));
  root.unmount();
  return new Blob([`<!doctype html>\n${page.documentElement.outerHTML}`], { type: "text/html" });
}
