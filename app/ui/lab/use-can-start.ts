import { useMachine } from "../engine-client";
import { useDataIsReady, useForm } from "../form-store";

export function useCanStart(): boolean {
  const unavailable = useMachine(({ backend }) => backend !== undefined && "failure" in backend);
  const valid = useForm(({ invalid }) => Object.keys(invalid).length === 0);
  return useDataIsReady() && !unavailable && valid;
}
