import type { JsonObject } from '@/lib/json';
import type { Fact } from './facts';
import type { ReadOptions } from './options';

export interface ReadContext extends ReadOptions {
  /** When the source showed this, which dates names and definitions. */
  seenAt: Date;
  /** The name of a definition that does not hold its own. */
  pipelineName?: string;
}

export interface JsonFormat {
  name: string;
  recognises(record: JsonObject): boolean;
  /** Throws a bad-input error for a record that cannot be used. */
  read(record: JsonObject, context: ReadContext): Fact;
}
