/** A receiver is busy. Nothing more is sent to its channel until the wait is over. */
export class RetryLater extends Error {
  constructor(
    message: string,
    readonly waitMs: number,
  ) {
    super(message);
  }
}
