import { test } from "vitest";
import { takeRandomActions } from "../../../tests/random-actions";

test.each([1, 2, 3, 4])("random actions in two tabs lose and mix nothing, with seed %i", takeRandomActions);

test.each([5, 6, 7, 8, 9, 10, 11, 12])("the same with seed %i", { tags: "slow" }, takeRandomActions);
