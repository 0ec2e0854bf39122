/** A copy of a piece of text. The piece itself would keep in memory all of the text that it was cut from. */
export const detachText = (text: string) => JSON.parse(JSON.stringify(text)) as string;
