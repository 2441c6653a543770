import { Component, lazy, type ReactNode, Suspense } from "react";
import { dismissLinkProblems, useForm } from "./form-store";
import { Lab } from "./lab/Lab";
import { LinkProblems } from "./LinkProblems";

const PAGES = {
  lab: Lab,
  playground: lazy(() => import("./playground/Playground")),
  lessons: lazy(() => import("./lessons/Lessons")),
  paper: lazy(() => import("./paper/Paper")),
};

export function CurrentPage() {
  const page = useForm(({ display }) => display.page);
  const problems = useForm(({ linkProblems }) => linkProblems);
  const Page = PAGES[page];
  return (
    <Guard key={page}>
      {page !== "lab" && <LinkProblems problems={problems} onDismiss={dismissLinkProblems} />}
      <Suspense>
        <Page />
      </Suspense>
    </Guard>
  );
}

/** Without this, a part that fails to load would blank the whole page. */
export class Guard extends Component<{ children: ReactNode }, { failed: boolean }> {
  override state = { failed: false };
  static getDerivedStateFromError = () => ({ failed: true });

  override render() {
    if (!this.state.failed) return this.props.children;
    return (
      <p className="card notice" role="alert">
        This part of the lab could not be shown. Check the connection, and reload. Stored runs are kept.
        <button onClick={() => location.reload()}>Reload</button>
      </p>
    );
  }
}
