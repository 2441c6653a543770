import { serveThread } from "../backend/cpu/thread";

serveThread();
