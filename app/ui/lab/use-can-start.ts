import { useLab } from "../lab-store";
import { useDataIsReady } from "../own-store";
import { useSettings } from "../settings-store";

export function useCanStart(): boolean {
  const unavailable = useLab(({ backend }) => backend !== undefined && "failure" in backend);
  const valid = useSettings(({ invalid }) => Object.keys(invalid).length === 0);
  return useDataIsReady() && !unavailable && valid;
}
