/** The build gives recharts these in place of all of d3's scales, which it would otherwise bring along by name. */
export { scaleBand, scaleLinear, scalePoint } from "d3-scale";
