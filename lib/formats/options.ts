import { IANAZone } from 'luxon';
import { z } from 'zod';

export const TimeZone = z
  .string()
  .refine((zone) => IANAZone.isValidZone(zone), 'must be a zone name such as Europe/London');

export const ENCODINGS = ['utf-8', 'utf-16le', 'utf-16be', 'windows-1252'] as const;

/** What a person can tell us about files that the files do not say. */
export const ReadOptions = z.object({
  workspace: z
    .string()
    .trim()
    .max(200)
    .regex(/^\P{Cc}*$/u, 'must be one line of text')
    .optional(),
  encoding: z.enum(ENCODINGS).optional(),
  timeZone: TimeZone.optional(),
  dateOrder: z.enum(['dmy', 'mdy']).optional(),
});
export type ReadOptions = z.infer<typeof ReadOptions>;
