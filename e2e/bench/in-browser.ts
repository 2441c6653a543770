import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { chromium } from "@playwright/test";
import sirv from "sirv";
import { BROWSER_FLAGS, browserPath } from "../../scripts/browser";
import type { Measurement, Request } from "./suite";

/** Serves the built benchmark page, with the headers that the peers' threads need, and runs it in one browser. */
export async function inBrowser(pageFolder: string, requests: Request[]): Promise<Measurement[]> {
  const files = sirv(pageFolder);
  const server = createServer((request, response) => {
    response.setHeader("Cross-Origin-Opener-Policy", "same-origin");
    response.setHeader("Cross-Origin-Embedder-Policy", "require-corp");
    files(request, response);
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  const browser = await chromium.launch({ executablePath: browserPath(), args: BROWSER_FLAGS });
  try {
    const measurements: Measurement[] = [];
    for (const request of requests) {
      const page = await browser.newPage();
      page.on("console", (message) => message.type() === "info" && console.error(message.text()));
      await page.goto(`http://localhost:${(server.address() as AddressInfo).port}/`);
      measurements.push(...(await page.evaluate((each) => benchmark(each), request)));
      await page.close();
    }
    return measurements;
  } finally {
    await browser.close();
    server.close();
  }
}
