import { test } from "vitest";
import { takeRandomActions } from "../../../tests/random-actions";

test.each([1, 2, 3, 4])("random actions in two tabs lose and mix nothing, with seed %i", takeRandomActions);
