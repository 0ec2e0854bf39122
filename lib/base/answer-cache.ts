import { LRUCache } from 'lru-cache';

/** Enough for each item of a loop of 20,000. */
const REMEMBERED_CHARACTERS = 4_000_000;
const answerCaches: { clear(): void }[] = [];

/** Remembers the latest answers of a pure function, each under a text that holds all that it hangs on. Never change one. */
export function createAnswerCache<Answer extends object | string>() {
  const answers = new LRUCache<string, Answer>({ maxSize: REMEMBERED_CHARACTERS });
  answerCaches.push(answers);
  return (key: string, ask: () => Answer): Answer => {
    let known = answers.get(key);
    // An answer takes room too, however short its key.
    if (known === undefined) answers.set(key, (known = ask()), { size: Math.max(key.length, 150) });
    return known;
  };
}

/** Gives back the memory of those caches. */
export const forgetAnswers = () => answerCaches.forEach((answers) => answers.clear());
