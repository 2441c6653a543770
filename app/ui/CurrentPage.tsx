import { Component, type ReactNode, Suspense, lazy } from "react";
import { Lab } from "./lab/Lab";
import { useForm } from "./form-store";

const PAGES = {
  lab: Lab,
  lessons: lazy(() => import("./lessons/Lessons")),
  paper: lazy(() => import("./paper/Paper")),
};

export function CurrentPage() {
  const page = useForm(({ display }) => display.page);
  const Page = PAGES[page];
  return (
    <Guard key={page}>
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
