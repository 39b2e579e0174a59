/** The bands of Landis and Koch (1977), each by the kappa that it lies above. */
const bands = [
  { above: 0.8, words: "almost perfect" },
  { above: 0.6, words: "substantial" },
  { above: 0.4, words: "moderate" },
  { above: 0.2, words: "fair" },
  { above: 0, words: "slight" },
];

/** Says in plain words what Cohen's kappa of a judge and people means. It goes by the figure that it shows. */
export function explainKappa(kappa: number | null): string {
  if (kappa === null) {
    return "All verdicts are the same, so they cannot show whether the judge tells good runs from bad.";
  }
  const shown = Number(kappa.toFixed(2));
  const band = bands.find(({ above }) => shown > above);
  const meaning = band
    ? `Beyond what chance would give, that is ${band.words} agreement`
    : "That is no better than chance";
  return `${meaning}: kappa is ${shown}, where 0 is chance and 1 is perfect.`;
}
