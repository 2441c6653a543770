/** Answers that are kept for as long as their subject lives. One that fails is forgotten, and can be asked for again. */
export class Answers {
  private readonly bySubject = new WeakMap<object, Map<string, Promise<unknown>>>();

  remember<T>(subject: object, question: string, answer: () => Promise<T>): Promise<T> {
    const known = this.bySubject.get(subject) ?? new Map<string, Promise<unknown>>();
    this.bySubject.set(subject, known);
    if (!known.has(question)) {
      const asked = answer();
      known.set(question, asked);
      asked.catch(() => known.delete(question));
    }
    return known.get(question) as Promise<T>;
  }
}
