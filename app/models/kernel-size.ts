/** Landmarks go in groups of at most this many, which keeps every matrix small enough for any device. */
export const LANDMARK_GROUP = 256;

/** The floats that the back end holds apart from rows: for each view a triangular whitener and covariance, and a covariance for each pair. */
export function kernelWeights(landmarks: number, features: number, views: number): number {
  return ((views * (views + 1)) / 2) * landmarks * (landmarks + LANDMARK_GROUP) + landmarks * features;
}
