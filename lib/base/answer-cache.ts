/** Enough for each item of a loop of 20,000. */
const REMEMBERED_CHARACTERS = 4_000_000;
const answerCaches: (() => void)[] = [];

/**
 * Remembers the latest answers of a pure function, each under a text that holds all that it hangs on. Never change one.
 * When full it starts afresh, which costs less than keeping track of what was used last.
 */
export function createAnswerCache<Answer extends object | string>(
  isWorthKeeping: (key: string, answer: Answer) => boolean = () => true,
) {
  const answers = new Map<string, Answer>();
  let characters = 0;
  function forget() {
    answers.clear();
    characters = 0;
  }
  answerCaches.push(forget);
  return (key: string, ask: () => Answer): Answer => {
    const known = answers.get(key);
    if (known !== undefined) return known;
    const answer = ask();
    if (!isWorthKeeping(key, answer)) return answer;
    if (characters > REMEMBERED_CHARACTERS) forget();
    // An answer takes room too, however short its key.
    characters += Math.max(key.length, 150);
    answers.set(key, answer);
    return answer;
  };
}

/** Gives back the memory of those caches. */
export const forgetAnswers = () => answerCaches.forEach((forget) => forget());
