import { once } from "node:events";
import { type Server, createServer } from "node:http";
import sirv from "sirv";
import { badInput } from "../common/errors";

export const USUAL_PORT = 5170;

/** Serves the files that are in the built site now, and nothing else, to this computer alone. */
export async function serve(siteFolder: string, port: number | undefined): Promise<Server> {
  const files = sirv(siteFolder, { etag: true });
  const listen = async (on: number) => {
    const server = createServer((request, response) => files(request, response)).listen(on, "127.0.0.1");
    await once(server, "listening");
    return server;
  };
  if (port === undefined) return listen(USUAL_PORT).catch(() => listen(0));
  return listen(port).catch(({ code }: NodeJS.ErrnoException) => {
    const cause = code === "EADDRINUSE" ? "is already in use" : `cannot be opened (${code})`;
    throw badInput(`Port ${port} ${cause}. Choose another with --port.`);
  });
}
