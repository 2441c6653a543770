/** Landmarks go in groups of at most this many, which keeps every matrix small enough for any device. */
export const LANDMARK_GROUP = 256;

/** The floats that the back end holds apart from rows: two triangular whiteners and three covariances. */
export function kernelWeights(landmarks: number, features: number): number {
  return 3 * landmarks * (landmarks + LANDMARK_GROUP) + landmarks * features;
}
