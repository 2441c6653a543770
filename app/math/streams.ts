/** The first key of each random stream, so that no two streams coincide. Saved runs depend on these numbers. */
export const STREAMS = {
  weights: 1,
  noise: 2,
  splits: 3,
  landmarks: 4,
  batches: 5,
  synthetic: 6,
  noisyDigits: 7,
  search: 8,
  shuffledPairs: 9,
  resampling: 10,
  components: 11,
  inputNoise: 12,
  refits: 13,
  shifts: 14,
};
