export function Differences() {
  return (
    <section className="card differences">
      <h2>Where the lab differs from the paper</h2>
      <ul>
        <li>
          <b>Kernel CCA</b> compares rows with a sample of landmark rows (Nyström), where the paper uses an
          incremental SVD. Done this way it is a far stronger baseline: it beats the paper's deep result.
        </li>
        <li>
          <b>Settings</b> other than the widths are ours, since the paper does not give the values that its
          search found. They were chosen on dev rows, and the 6,000 dev digits are another random draw.
        </li>
        <li>
          <b>DCCA-50-2</b> is pretrained on 10,000 of the rows, and the recorded run stops at 1,600
          iterations. The Paper preset goes on until the dev score stops rising.
        </li>
        <li>
          <b>The last two rows</b> are not the paper's method. Adam trains their ReLU units on batches. One
          has three dense layers. The other has two convolutions and a dense layer, and its training digits
          are moved by up to a pixel.
        </li>
      </ul>
    </section>
  );
}
