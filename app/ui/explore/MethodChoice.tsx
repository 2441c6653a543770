import { type MethodName, methodsOf, titleOf, USUAL_METHOD } from "../../methods/registry";
import { useSession } from "../engine-client";
import { useExplore } from "./explore-store";

export function useExploredMethod(): MethodName {
  const chosen = useSession(({ current }) => current?.settings.method ?? USUAL_METHOD);
  return useExplore(({ method }) => method ?? chosen);
}

export function MethodChoice() {
  const settings = useSession(({ current }) => current?.settings);
  const without = useSession(({ current }) => current?.without);
  const method = useExploredMethod();
  return (
    <select
      aria-label="Result of"
      value={method}
      onChange={({ target }) =>
        useExplore.setState({ method: target.value as MethodName, components: undefined })
      }
    >
      {(settings ? methodsOf(settings) : [method]).map((each) => (
        <option key={each} value={each} disabled={without?.includes(each)}>
          {titleOf(each)}
        </option>
      ))}
    </select>
  );
}
