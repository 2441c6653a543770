import type { ReactNode } from "react";

export function LinkProblems({ problems, onDismiss }: { problems: string[]; onDismiss(): void }) {
  return (
    problems.length > 0 && (
      <Alert title="Part of the link was left out" action={<button onClick={onDismiss}>Dismiss</button>}>
        {problems.join(" ")}
      </Alert>
    )
  );
}

interface AlertProps {
  title: string;
  action?: ReactNode;
  children: ReactNode;
}

export function Alert({ title, action, children }: AlertProps) {
  return (
    <div className="card notice" role="alert">
      <div>
        <h2>{title}</h2>
        <p>{children}</p>
      </div>
      {action}
    </div>
  );
}
