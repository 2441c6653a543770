import { useEffect, useRef } from "react";
import { steps } from "../../figures/axis";
import { DISPLAY, type Display } from "../../run/link";
import { resetPage, show, useForm, useLinkTo } from "../form-store";
import { useClicker } from "../present/use-clicker";
import { LESSONS } from "./lessons";
import { useControl } from "./parts";
import "../explore/Explore.css";
import "./Lessons.css";

/** Less than this below the fold is only padding. */
const MARGIN = 40;

export default function Lessons() {
  const current = useForm(({ display }) => display.lesson);
  const linkTo = useLinkTo();
  return (
    <main className="lessons stack">
      <nav className="wrap" aria-label="Lessons">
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
  const { title, idea, question, options, right, answer, beats = 0, Scene } = LESSONS[name];
  // A clicker reveals the answer with no guess, which is −1.
  const [guess, setGuess] = useControl("guess", steps(-1, options.length - 1), NaN);
  const [beat] = useControl("beat", steps(0, beats), 0);
  const revealed = !Number.isNaN(guess);
  const place = DISPLAY.lesson.indexOf(name);
  const next = () =>
    show(place + 1 < DISPLAY.lesson.length ? { lesson: DISPLAY.lesson[place + 1] } : { page: "lab" });
  // Each step sets the scene afresh, so that the answer stands above the case that was asked about.
  const toBeat = (to: number) => resetPage({ beat: to > 0 ? String(to) : undefined });
  const reveal = (given: number) => (revealed ? setGuess(given) : resetPage({ guess: String(given) }));

  function forward() {
    const below = document.documentElement.scrollHeight - innerHeight - scrollY;
    if (!revealed && beat < beats) toBeat(beat + 1);
    else if (!revealed) reveal(-1);
    else if (below > MARGIN) scrollBy(0, below);
    else next();
  }
  function back() {
    if (revealed) toBeat(beats);
    else if (beat > 0) toBeat(beat - 1);
    else show({ lesson: DISPLAY.lesson[Math.max(0, place - 1)] });
  }
  useClicker({ next: { label: revealed || beat < beats ? "Go on" : "The answer", action: forward }, back });
  const heading = useRef<HTMLHeadingElement>(null);
  useEffect(() => {
    if (document.activeElement === document.body) heading.current?.focus();
    scrollTo(0, 0);
  }, []);

  return (
    <>
      <header data-revealed={revealed}>
        <h2 ref={heading} tabIndex={-1}>
          {title}
        </h2>
        <p>{idea}</p>
      </header>
      <section className="card question" aria-label="Predict">
        <div className="across">
          <b>{question}</b>
          {options.map((option, index) => (
            <button key={option} aria-pressed={index === guess} onClick={() => reveal(index)}>
              {revealed && index === right && "✓ "}
              {option}
            </button>
          ))}
        </div>
        <p aria-live="polite">
          {revealed && (
            <>
              <b>
                {guess === right ? "That is right. " : guess < 0 ? "" : "Not quite. "}The answer is “
                {options[right]}”.
              </b>{" "}
              {answer}
            </>
          )}
        </p>
      </section>
      <div className="scene wrap">
        <Scene {...{ revealed, beat }} />
      </div>
      {revealed && (
        <p className="onward">
          {" "}
          <button onClick={next}>{place + 1 < DISPLAY.lesson.length ? "Next lesson" : "To the Lab"}</button>
        </p>
      )}
    </>
  );
}
