import { type ReactNode, useEffect, useRef, useState } from "react";
import { frameCentre, HOP_SECONDS } from "../../data/speech/frames";
import type { UtterancePreview } from "../../data/speech/preview";
import { columnOf } from "../../math/matrix";
import { Select } from "../parts/Select";
import { themeColour } from "../theme";
import { Strip } from "./Strip";
import "./Utterance.css";

interface UtteranceProps {
  load(name?: string): Promise<UtterancePreview | undefined> | undefined;
  /** More strips, on the same time axis. */
  children?: (name: string, seconds: number) => ReactNode;
}

/** One recording: its spectrogram and its tracks, with playback. */
export function Utterance({ load, children }: UtteranceProps) {
  const [name, setName] = useState<string>();
  const [preview, setPreview] = useState<UtterancePreview>();
  const [playing, setPlaying] = useState(false);
  const stop = useRef(() => {});
  useEffect(() => {
    let wanted = true;
    load(name)?.then(
      (found) => wanted && setPreview(found),
      () => {},
    );
    return () => {
      wanted = false;
      stop.current();
    };
  }, [load, name]);
  if (!preview) return <p className="card note">Loading an utterance…</p>;

  const { audio, spectrogram, tracks } = preview;
  const seconds = audio.samples.length / audio.rate;
  const times = Array.from({ length: tracks.values.rows }, (_, row) => frameCentre(tracks.first + row));

  function play() {
    const context = new AudioContext();
    const buffer = new AudioBuffer({ length: audio.samples.length, sampleRate: audio.rate });
    buffer.getChannelData(0).set(audio.samples);
    const source = new AudioBufferSourceNode(context, { buffer });
    source.onended = stop.current = () => {
      [source.onended, stop.current] = [null, () => {}];
      void context.close();
      setPlaying(false);
    };
    source.connect(context.destination);
    source.start();
    setPlaying(true);
  }

  function paintSpectrogram(canvas: HTMLCanvasElement | null) {
    const context = canvas?.getContext("2d");
    if (!canvas || !context) return;
    const { width, height } = canvas;
    context.fillStyle = themeColour("view-1");
    context.fillRect(0, 0, width, height);
    const image = context.getImageData(0, 0, width, height);
    for (let x = 0; x < width; x++) {
      const frame = Math.floor(((x * seconds) / width - frameCentre(0)) / HOP_SECONDS + 1);
      for (let bin = 0; bin < height; bin++)
        image.data[4 * ((height - 1 - bin) * width + x) + 3] =
          255 * (spectrogram.values[frame * height + bin] ?? 0) ** 1.5;
    }
    context.putImageData(image, 0, 0);
  }

  return (
    <section className="card utterance" aria-label="Utterance">
      <div className="utterance-bar row">
        <h2>Utterance</h2>
        <Select label="Recording" values={preview.names} value={preview.name} onChange={setName} />
        <button onClick={playing ? () => stop.current() : play}>{playing ? "Stop" : "Play"}</button>
        <span className="note">Time runs from 0 to {seconds.toFixed(2)} s.</span>
      </div>
      <div className="strips">
        <span className="note">Spectrum, to {(preview.topHertz / 1000).toFixed(0)} kHz</span>
        <canvas
          role="img"
          aria-label="Spectrogram"
          width={Math.max(1, Math.min(4000, spectrogram.rows))}
          height={spectrogram.cols}
          ref={paintSpectrogram}
        />
        <Strip
          title={`${tracks.names.length} tracks`}
          {...{ times, seconds }}
          stacked
          lines={tracks.names.map((title, j) => ({ title, view: 1, values: columnOf(tracks.values, j) }))}
        />
        {children?.(preview.name, seconds)}
        {playing && <div className="cursor" style={{ animationDuration: `${seconds}s` }} />}
      </div>
    </section>
  );
}
