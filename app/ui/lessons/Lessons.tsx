import { useState } from "react";
import { DISPLAY, type Display } from "../../experiment/link";
import "../explore/Explore.css";
import { useClicker } from "../present/use-clicker";
import { show, useLinkTo, useSettings } from "../settings-store";
import { LESSONS } from "./lessons";
import "./Lessons.css";

export default function Lessons() {
  const current = useSettings(({ display }) => display.lesson);
  const linkTo = useLinkTo();
  return (
    <main className="lessons">
      <nav aria-label="Lessons">
        {DISPLAY.lesson.map((lesson, index) => (
          <a key={lesson} href={linkTo({ lesson })} aria-current={lesson === current ? "step" : undefined}>
            {index + 1} <span>{LESSONS[lesson].short}</span>
          </a>
        ))}
      </nav>
      <Lesson key={current} name={current} />
    </main>
  );
}

function Lesson({ name }: { name: Display["lesson"] }) {
  const { title, idea, question, options, right, answer, Scene } = LESSONS[name];
  // A clicker reveals the answer with no guess, which is −1.
  const [guess, setGuess] = useState<number>();
  const revealed = guess !== undefined;
  const place = DISPLAY.lesson.indexOf(name);
  const next = () =>
    show(place + 1 < DISPLAY.lesson.length ? { lesson: DISPLAY.lesson[place + 1] } : { page: "lab" });
  useClicker({
    forward: () => (revealed ? next() : setGuess(-1)),
    back: () => (revealed ? setGuess(undefined) : show({ lesson: DISPLAY.lesson[Math.max(0, place - 1)] })),
  });

  return (
    <>
      <header>
        <h2>{title}</h2>
        <p>{idea}</p>
      </header>
      <section className="card question" aria-label="Predict">
        <div className="across">
          <b>{question}</b>
          {options.map((option, index) => (
            <button key={option} aria-pressed={index === guess} onClick={() => setGuess(index)}>
              {revealed && index === right && "✓ "}
              {option}
            </button>
          ))}
        </div>
        <p aria-live="polite">
          {revealed && (
            <>
              <b>{guess === right ? "Yes." : `${options[right]}.`}</b> {answer}{" "}
              <button onClick={next}>
                {place + 1 < DISPLAY.lesson.length ? "Next lesson" : "To the Lab"}
              </button>
            </>
          )}
        </p>
      </section>
      <div className="scene">
        <Scene key={String(revealed)} revealed={revealed} />
      </div>
    </>
  );
}
