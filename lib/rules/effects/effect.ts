import { flatMap, memoize, uniqBy } from 'es-toolkit';
import { createAnswerCache } from '@/lib/base/answer-cache';
import { hashOf } from '@/lib/base/hash';
import { getWrittenStep } from '@/lib/rules/definitions/definition';
import type { Wired } from '@/lib/rules/definitions/wiring';
import type { AttemptDetails } from '@/lib/rules/facts/facts';
import { getPath, isObject } from '@/lib/base/json';
import { evaluateExpression } from './expression';
import { hasHole, getSteadiness } from './holes';
import { listEffectParts } from './parts';
import { placeInStore } from './places';
import { type Setting, getStepProperties, buildScopes } from './value-scopes';
import { isEmptied } from './sink';
import { mayBeSameTable } from './sql';
import {
  type Catalog,
  NO_CATALOG,
  type Part,
  type PartEffect,
  type Parts,
  type StepEffect,
  type Target,
  pickWorstEffect,
} from '@/lib/rules/facts/effects';

/** A step, or one attempt of it. For a loop's item, pass that item's row. */
export interface Asked {
  step: string;
  type: string;
  details?: AttemptDetails | null;
}

const settled = (targets: Target[] = []) => targets.filter(({ name }) => !hasHole(name));

/** A row shows what an expression came to. Where both it and the definition tell, the worse of them counts. */
function effectOfBoth(defined: Part, row: Part): PartEffect {
  const [target] = settled(defined.writes);
  const emptiesTarget = row.empties && target && isEmptied(target, { ...row, store: defined.store });
  if (row.effect === 'unseen' && row.empties && target && defined.effect !== 'merges')
    return emptiesTarget && defined.effect === 'dynamic'
      ? 'replaces'
      : pickWorstEffect(defined.effect, emptiesTarget ? 'replaces' : 'unknown');
  if (row.effect === 'unseen') return defined.effect;
  return defined.effect === 'dynamic' ? row.effect : pickWorstEffect(defined.effect, row.effect);
}

function joined(defined: Part | undefined, row: Part | undefined): Part | undefined {
  if (!defined || !row) return defined ?? row;
  const names = (key: 'reads' | 'writes') => {
    const isWhole = defined[key]?.length && !defined[key].some(({ name }) => hasHole(name));
    // A row with no store of its own is Data Factory's, whose names come from SQL or from a label.
    return row[key]?.length && (row.store || !isWhole) ? row[key] : defined[key];
  };
  const writes = names('writes');
  // The definition shows that the script empties the target, so the row's script names it.
  const isNamedByScript =
    defined.effect === 'replaces' && !settled(writes).length && row.empties?.length === 1;
  return {
    effect: effectOfBoth(defined, row),
    store: { ...defined.store, ...row.store },
    reads: names('reads'),
    writes: isNamedByScript ? row.empties : writes,
    partial: defined.partial || row.partial,
    empties: [...(defined.empties ?? []), ...(row.empties ?? [])],
  };
}

const targetsOf = (parts: Part[], ...keys: ('reads' | 'writes' | 'empties')[]) =>
  flatMap(parts, (part) =>
    flatMap(keys, (key) => part[key] ?? []).map((target) => placeInStore(target, part.store)),
  );

function summed(parts: Part[]): StepEffect {
  const unique = (targets: Target[]) =>
    targets.length < 2
      ? settled(targets)
      : uniqBy(settled(targets), ({ host, database, name }) => JSON.stringify([host, database, name]));
  const [reads, writes] = [targetsOf(parts, 'reads'), targetsOf(parts, 'writes')];
  // A copy that reads the table which it writes or empties finds other rows there the second time.
  const feedsItself = targetsOf(parts.slice(1), 'writes', 'empties').some(
    (written) => written.host && reads.some((read) => read.host && mayBeSameTable(read, written)),
  );
  const effect = pickWorstEffect(feedsItself ? 'unknown' : 'read-only', ...parts.map((part) => part.effect));
  return {
    effect: effect === 'dynamic' ? 'unknown' : effect,
    reads: unique(reads),
    writes: unique(writes),
    stores: { reads: parts[0]?.store, writes: parts.at(-1)?.store },
    partial:
      parts.some((part) => part.partial) ||
      !['read-only', 'replaces', 'appends'].includes(parts[0]?.effect ?? ''),
    empties: parts.length === 1 && effect === 'replaces' && !reads.length,
  };
}

// Most steps ask for no parameter, and so read the same in every run.
const sameInEveryRun = new WeakMap<Catalog, WeakMap<Wired, Parts>>();

function readStep(wired: Wired, { wiring, catalog, parameters }: Setting): Parts {
  const shared = sameInEveryRun.get(catalog) ?? new WeakMap<Wired, Parts>();
  sameInEveryRun.set(catalog, shared);
  const known = shared.get(wired);
  if (known) return known;
  let asked = false;
  const scope = buildScopes({
    wiring,
    catalog,
    get parameters() {
      asked = true;
      return parameters;
    },
  })(wired);
  const parts = listEffectParts(wired.step.type, getWrittenStep(wired.step), { scope, catalog });
  if (!asked) shared.set(wired, parts);
  return parts;
}

const ROW_ALONE = { scope: null, catalog: NO_CATALOG };

const recallBareRow = createAnswerCache<Parts>();

function readEffect(defined: Parts, { type, details }: Asked): StepEffect {
  const { method, does } = details ?? {};
  const bare = recallBareRow(JSON.stringify([type, method]), () =>
    listEffectParts(type, { typeProperties: { method } }, ROW_ALONE),
  );
  const sides = (['source', 'sink'] as const).map((side) =>
    joined(defined[side], type ? (does?.[side] ?? bare[side]) : undefined),
  );
  return summed(sides.filter((part) => part !== undefined));
}

/** What a step's definition says in one run. The key is equal wherever it says the same. */
interface DefinedStep {
  parts: Parts;
  key: string;
}

const UNDEFINED_STEP: DefinedStep = { parts: {}, key: '' };
const partKeys = new WeakMap<Parts, string>();

export function createDefinedStepFinder(setting: Setting): (asked: Asked) => DefinedStep {
  const read = memoize((wired: Wired) => {
    const parts = readStep(wired, setting);
    const key = partKeys.get(parts) ?? hashOf(parts);
    partKeys.set(parts, key);
    return { parts, key };
  });
  return ({ step, type }) => {
    const wired = setting.wiring?.get(step);
    const isDefined = wired && (!type || wired.step.type.toLowerCase() === type.toLowerCase());
    return isDefined ? read(wired) : UNDEFINED_STEP;
  };
}

// A step does the same things to the same tables night after night.
const recallEffect = createAnswerCache<StepEffect>();

export function findEffect({ parts, key }: DefinedStep, asked: Asked): StepEffect {
  const { method, does } = asked.details ?? {};
  return recallEffect(key + JSON.stringify([asked.type, method, does]), () => readEffect(parts, asked));
}

/**
 * Gives the function that tells what a step of one pipeline does, reads and writes: from its definition, with the
 * datasets and linked services, and from its row if it is given one.
 */
export function createEffectFinder(setting: Setting): (asked: Asked) => StepEffect {
  const findDefined = createDefinedStepFinder(setting);
  return (asked) => findEffect(findDefined(asked), asked);
}

/** What a step's definition says that it touches. Names keep their holes, so that two steps of a loop can be compared. */
export interface Places {
  reads: Target[];
  writes: Target[];
  /** What it empties, or writes afresh. */
  replaces: Target[];
  lacksDataset: boolean;
}

export function findStepPlaces(step: string, settings: Setting[]): Places {
  const parts = settings.flatMap((setting) => {
    const wired = setting.wiring?.get(step);
    // These look at a place, and take no rows from it.
    if (!wired || /^(getmetadata|validation)$/i.test(wired.step.type)) return [];
    const { source, sink } = readStep(wired, setting);
    return [source, sink].filter((part) => part !== undefined);
  });
  const replacing = parts.filter(({ effect }) => effect === 'replaces');
  return {
    reads: targetsOf(parts, 'reads'),
    writes: targetsOf(parts, 'writes', 'empties'),
    replaces: [...targetsOf(replacing, 'writes'), ...targetsOf(parts, 'empties')],
    lacksDataset: parts.some(({ lacksDataset }) => lacksDataset),
  };
}

/** The parameters that a calling step passes which may be different when it runs again. */
export function findChangingArguments(setting: Setting, step: string): Record<string, string> {
  const wired = setting.wiring?.get(step);
  const given = wired && getPath(getStepProperties(wired), 'parameters');
  if (!wired || !isObject(given)) return {};
  const scope = buildScopes(setting)(wired);
  const values = Object.entries(given).map(
    ([name, value]) => [name, evaluateExpression(value, scope)] as const,
  );
  return Object.fromEntries(values.filter(([, value]) => getSteadiness(value) !== 'steady'));
}
