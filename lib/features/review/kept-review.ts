import { LRUCache } from 'lru-cache';
import { MINUTE } from '@/lib/base/days';
import type { Scope } from '@/lib/view/scope';
import type { View } from '@/lib/view/view';
import { type Review, getReview } from './review';

/** How late a review may notice that an acceptance has run out or a source has gone stale. It shows its own time. */
const LIFE_MS = MINUTE;

type Kept = LRUCache<string, { revision: number; review: Review }>;

const keptByReader = new WeakMap<View['driver'], Kept>();

/** A review reads far more than any other page, so it is kept until a write could change it. Nobody may change the answer. */
export async function getKeptReview(view: View, scope: Scope): Promise<Review> {
  // Each limit to workspaces has a driver of its own.
  const kept: Kept =
    keptByReader.get(view.driver) ?? new LRUCache({ max: 8, ttl: LIFE_MS, ttlAutopurge: true });
  keptByReader.set(view.driver, kept);
  const [key, revision] = [JSON.stringify(scope), view.revision];
  const known = kept.get(key);
  if (known?.revision === revision && Math.abs(+view.now - +known.review.asOf) < LIFE_MS) return known.review;
  const review = await getReview(view, scope);
  kept.set(key, { revision, review });
  return review;
}
