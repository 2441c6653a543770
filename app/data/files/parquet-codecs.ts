/** These are twice the size of the reader, and most files need none. This module gives their download its name. */
export { compressors } from "hyparquet-compressors";
