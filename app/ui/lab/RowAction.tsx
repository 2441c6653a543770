import { singleClick } from "../actions";

/** A quiet button in a row of runs or studies. The rows move as it acts, so a double click counts once. */
export function RowAction({ onClick, ...others }: { title: string; onClick(): unknown; children: string }) {
  return <button {...others} className="quiet" onClick={singleClick(onClick)} />;
}
