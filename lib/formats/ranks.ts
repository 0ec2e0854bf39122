const REMEMBERED = 100_000;

/** Numbers identical rows 0, 1, 2. To bound memory, it forgets a row once 100,000 others have gone by. */
export class Ranks {
  private recent = new Map<string, number>();
  private older = new Map<string, number>();

  next(identity: string): number {
    const rank = this.recent.get(identity) ?? this.older.get(identity) ?? 0;
    this.recent.set(identity, rank + 1);
    if (this.recent.size >= REMEMBERED) [this.older, this.recent] = [this.recent, new Map()];
    return rank;
  }
}
