/** What a method says of itself in a report's methods paragraph, and the works that a report may cite. */
import { joinedByAnd } from "../common/format";
import type { Views } from "../common/views";

export interface MethodsText {
  text: string;
  references: (keyof typeof REFERENCES)[];
}

export function ofEachView(values: Views<number | string>): string {
  if (new Set(values).size === 1) return String(values[0]);
  return values.length > 2
    ? `${joinedByAnd(values.map(String))} for the views in that order`
    : `${values[0]} for the first view and ${values[1]} for the second`;
}

export const REFERENCES = {
  andrew:
    "Andrew, G., Arora, R., Bilmes, J. and Livescu, K. (2013). Deep canonical correlation analysis. ICML.",
  bardes:
    "Bardes, A., Ponce, J. and LeCun, Y. (2022). VICReg: variance-invariance-covariance regularization for self-supervised learning. ICLR.",
  benton:
    "Benton, A., Khayrallah, H., Gujral, B., Reisinger, D. A., Zhang, S. and Arora, R. (2017). Deep generalized canonical correlation analysis. arXiv:1702.02519.",
  breiman: "Breiman, L. (2001). Random forests. Machine Learning 45, 5–32.",
  chapman:
    "Chapman, J., Wells, L. and Lawry Aguila, A. (2024). Unconstrained stochastic CCA: unifying multiview and self-supervised learning. ICLR.",
  hardoon:
    "Hardoon, D. R., Szedmak, S. and Shawe-Taylor, J. (2004). Canonical correlation analysis: an overview with application to learning methods. Neural Computation 16, 2639–2664.",
  hotelling: "Hotelling, H. (1936). Relations between two sets of variates. Biometrika 28, 321–377.",
  kettenring:
    "Kettenring, J. R. (1971). Canonical analysis of several sets of variables. Biometrika 58, 433–451.",
  kingma: "Kingma, D. P. and Ba, J. (2015). Adam: a method for stochastic optimization. ICLR.",
  oord: "van den Oord, A., Li, Y. and Vinyals, O. (2018). Representation learning with contrastive predictive coding. arXiv:1807.03748.",
  radford:
    "Radford, A. and others (2021). Learning transferable visual models from natural language supervision. ICML.",
  shah: "Shah, R. D. and Samworth, R. J. (2013). Variable selection with error control: another look at stability selection. Journal of the Royal Statistical Society B 75, 55–80.",
  singh:
    "Singh, A., Shannon, C. P., Gautier, B., Rohart, F., Vacher, M., Tebbutt, S. J. and Lê Cao, K.-A. (2019). DIABLO: an integrative approach for identifying key molecular drivers from multi-omics assays. Bioinformatics 35, 3055–3062.",
  vinod:
    "Vinod, H. D. (1976). Canonical ridge and econometrics of joint production. Journal of Econometrics 4, 147–166.",
  westfall: "Westfall, P. H. and Young, S. S. (1993). Resampling-Based Multiple Testing. Wiley.",
  winkler:
    "Winkler, A. M., Renaud, O., Smith, S. M. and Nichols, T. E. (2020). Permutation inference for canonical correlation analysis. NeuroImage 220, 117065.",
  williams:
    "Williams, C. K. I. and Seeger, M. (2001). Using the Nyström method to speed up kernel machines. NIPS 13.",
  witten:
    "Witten, D. M., Tibshirani, R. and Hastie, T. (2009). A penalized matrix decomposition, with applications to sparse principal components and canonical correlation analysis. Biostatistics 10, 515–534.",
  wittenSeveral:
    "Witten, D. M. and Tibshirani, R. (2009). Extensions of sparse canonical correlation analysis with applications to genomic data. Statistical Applications in Genetics and Molecular Biology 8, article 28.",
  zbontar:
    "Zbontar, J., Jing, L., Misra, I., LeCun, Y. and Deny, S. (2021). Barlow Twins: self-supervised learning via redundancy reduction. ICML.",
};
