import { Suspense, lazy } from "react";
import { Lab } from "./lab/Lab";
import { useSettings } from "./settings-store";

const Paper = lazy(() => import("./paper/Paper"));

export function CurrentPage() {
  const page = useSettings((state) => state.page);
  return <Suspense>{page === "paper" ? <Paper /> : <Lab />}</Suspense>;
}
