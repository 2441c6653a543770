import { useCallback, useState } from "react";
import { useForm } from "../form-store";

/** How much larger type is than usual. It matches present.css. */
export function useScale(): number {
  return useForm(({ display }) => (display.present === "yes" ? 4 / 3 : 1));
}

/** The size of the element that gets the ref. */
export function useSize() {
  const [size, setSize] = useState({ width: 300, height: 170 });
  const ref = useCallback((element: Element | null) => {
    const observer = new ResizeObserver(([{ contentRect }]) =>
      setSize({ width: contentRect.width, height: contentRect.height }),
    );
    if (element) observer.observe(element);
    return () => observer.disconnect();
  }, []);
  return [size, ref] as const;
}
