import type { ComponentType } from "react";
import type { Display } from "../../run/link";
import { Algebra } from "./Algebra";
import { ByHand } from "./ByHand";
import { CubeRoot } from "./CubeRoot";
import { Digits } from "./Digits";
import { Fooling } from "./Fooling";
import { Kernel } from "./Kernel";
import { Nonlinear } from "./Nonlinear";
import { OneStep } from "./OneStep";
import { ThirdView } from "./ThirdView";
import { ToClip } from "./ToClip";
import type { SceneProps } from "./parts";

interface Lesson {
  short: string;
  title: string;
  idea: string;
  question: string;
  options: string[];
  right: number;
  answer: string;
  /** Steps that a clicker shows before the answer. */
  beats?: number;
  Scene: ComponentType<SceneProps>;
}

export const LESSONS: Record<Display["lesson"], Lesson> = {
  "by-hand": {
    short: "By hand",
    title: "CCA by hand",
    idea: "Each sample is a point in both clouds. Drag a direction in each, and every point casts a shadow on it. CCA looks for the two directions whose shadows agree best.",
    question: "PCA picks each cloud's longest direction. How well will those two shadows agree?",
    options: ["Best of all", "Fairly well", "Hardly at all"],
    right: 2,
    answer:
      "Here each cloud is long because of its own noise. PCA sees one view at a time, and follows that noise. Now snap to the optimum: CCA looks across the noise, at what the views share.",
    Scene: ByHand,
  },
  algebra: {
    short: "The algebra",
    title: "The algebra in slow motion",
    idea: "No search is needed: three steps find the best directions. Press each in turn. A pair has the same colour in both clouds.",
    question: "After whitening, every direction has the same spread. What is left to do?",
    options: ["Stretch each cloud", "Turn each cloud", "Nothing"],
    right: 1,
    answer:
      "Once the spreads are all 1, a covariance is a correlation, and turning a cloud keeps it so. The SVD finds the turns, or mirror images, that make T diagonal. That diagonal holds the canonical correlations.",
    beats: 2,
    Scene: Algebra,
  },
  nonlinear: {
    short: "Where linear fails",
    title: "Where linear fails",
    idea: "The two points of a pair lie about equally far from the centre. The slider swings each round by a random angle, which leaves that distance as it was.",
    question: "When the line has become a ring, how much of the link will linear CCA find?",
    options: ["All of it", "About half", "None"],
    right: 2,
    answer:
      "On a ring, a far point is as likely to cast its shadow left as right, so no shadow tracks the distance. The link is as strong as ever, and a small network learns to measure it.",
    Scene: Nonlinear,
  },
  kernel: {
    short: "Kernels",
    title: "Kernel CCA opened up",
    idea: "Describe each point of the rings by how near it is to every training point, and run linear CCA on that. The bandwidth says what counts as near.",
    question: "With a very narrow bandwidth, what happens to the correlation?",
    options: ["High on all rows", "High only on training rows", "Low on all rows"],
    right: 1,
    answer:
      "Each row is then near only to itself, and the Gram matrix is its diagonal. The model can give any training row any value, so it memorises the pairs and knows nothing of new ones.",
    Scene: Kernel,
  },
  "one-step": {
    short: "One deep step",
    title: "One step of Deep CCA",
    idea: "Two networks each give two outputs. Linear CCA on those outputs gives T, and the sum of its singular values is the objective. Its gradient tells each output which way to move. Scrub through the training.",
    question: "Could the networks raise the objective just by making their outputs larger?",
    options: ["Yes", "No"],
    right: 1,
    answer:
      "Whitening takes the scale out, but for a tiny ridge. In the gradient, ∇₁₂ pulls each output towards its partner, and ∇₁₁ pushes back on mere growth. Only real agreement lifts the singular values.",
    Scene: OneStep,
  },
  "cube-root": {
    short: "The cube root",
    title: "The cube root beside tanh",
    idea: "The paper's activation is the y that solves y³/3 + y = x. Near zero it looks like tanh, and a few of Newton's steps compute it.",
    question: "At x = 5, how does the cube root's slope compare with tanh's?",
    options: ["About the same", "Ten times as steep", "A thousand times as steep"],
    right: 2,
    answer:
      "tanh goes flat, so a unit that is pushed far stops learning. The cube root only slows down. Whether that wins a race depends on the network and its starting weights, so try the Lab's activation sweep too.",
    Scene: CubeRoot,
  },
  fooling: {
    short: "Fooling yourself",
    title: "Fooling yourself",
    idea: "CCA searches hard for agreement, and with enough features it finds some in anything.",
    question:
      "Shuffle the pairs, so that there is no link, and keep 60 rows. What will the training correlation be?",
    options: ["Near 0", "Near 0.5", "Near 1"],
    right: 2,
    answer:
      "Sixty weights can fit sixty rows, whatever they hold. Only new rows tell the truth. A small batch is the same trap inside training, which is why the paper uses all its rows at once. The other two scenes show how even new rows can mislead.",
    Scene: Fooling,
  },
  mnist: {
    short: "MNIST",
    title: "Halves of digits",
    idea: "The paper cuts digits in two. It first teaches each layer to rebuild its input from a noisy copy, and then trains the two networks to agree.",
    question: "With only 2,000 digits, where will kernel CCA finish?",
    options: ["With linear CCA", "Close to Deep CCA"],
    right: 1,
    answer:
      "A well-set kernel is a strong rival, and with few rows it can win. Networks pull ahead as the rows and components grow, which you can watch in the Lab.",
    Scene: Digits,
  },
  clip: {
    short: "To CLIP",
    title: "From CCA to CLIP",
    idea: "Much of today's learning without labels does what Deep CCA did: two networks see two views, and are taught to agree. The methods differ in what else they ask for.",
    question: "Ask only that partners' outputs be close together. What will the networks learn?",
    options: ["What the views share", "To give every row the same output"],
    right: 1,
    answer:
      "A single point agrees perfectly with itself, so the outputs collapse. Whitening, a penalty on redundancy and contrast with other pairs each prevent that, and each wins on its own measure. Now shrink the batch: whitening suffers most, since a few rows give a poor covariance.",
    beats: 1,
    Scene: ToClip,
  },
  "third-view": {
    short: "A third view",
    title: "What a third view changes",
    idea: "Views 1 and 2 share a strong cause that view 3 cannot see. All three share a weaker one. With more than two views, CCA adds up the correlations of every pair.",
    question: "With two views, the strong cause comes first. Which comes first once view 3 joins?",
    options: ["Still the strong one", "The one that all three share"],
    right: 1,
    answer:
      "The weaker cause counts in three pairs, and the strong one in only one. So more views favour what is common, and a high place no longer says who shares a component: the grid does. Weaken the common cause, and the order turns back at half the strong one's correlation.",
    Scene: ThirdView,
  },
};
