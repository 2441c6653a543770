import { ofEachView, type MethodsText } from "../methods-text";
import type { LinearSettings } from "./method";

export function methodsText({ "linear-ridge": ridge }: LinearSettings): MethodsText {
  return ridge.some(Boolean)
    ? {
        text: `Linear CCA (Hotelling, 1936) was fitted with a ridge (Vinod, 1976) of ${ofEachView(ridge)} on the covariance matrices.`,
        references: ["hotelling", "vinod"],
      }
    : { text: "Classical linear CCA (Hotelling, 1936) was fitted with no ridge.", references: ["hotelling"] };
}
