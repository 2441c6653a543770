import { type MethodName, methodsOf, titleOf, USUAL_METHOD } from "../../methods/registry";
import { useSession } from "../engine-client";
import { Select } from "../parts/Select";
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
    <Select
      label="Result of"
      values={settings ? methodsOf(settings) : [method]}
      value={method}
      titleOf={titleOf}
      barred={without}
      onChange={(method) => useExplore.setState({ method, components: undefined })}
    />
  );
}
