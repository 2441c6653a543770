import { METHODS, type Method, methodsOf } from "../../experiment/methods";
import { useLab } from "../lab-store";
import { useExplore } from "./explore-store";

export function useExploredMethod(): Method {
  const own = useLab(({ current }) => current?.settings.method ?? "dcca");
  return useExplore(({ method }) => method ?? own);
}

export function MethodChoice() {
  const settings = useLab(({ current }) => current?.settings);
  const without = useLab(({ current }) => current?.without);
  const method = useExploredMethod();
  return (
    <select
      aria-label="Result of"
      value={method}
      onChange={({ target }) => useExplore.setState({ method: target.value as Method })}
    >
      {(settings ? methodsOf(settings) : [method]).map((each) => (
        <option key={each} value={each} disabled={without?.includes(each)}>
          {METHODS[each].title}
        </option>
      ))}
    </select>
  );
}
