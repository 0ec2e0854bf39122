/**
 * A copy of a piece of text. The piece itself would keep in memory all of the text that it was cut from. V8 has to copy
 * a joined text before it can cut it.
 */
export const detachText = (text: string) => ` ${text}`.slice(1);
