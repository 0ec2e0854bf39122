import { memoize } from 'es-toolkit';
import { createAnswerCache } from '@/lib/base/answer-cache';
import { hashOf } from '@/lib/base/hash';
import { getPath, getText } from '@/lib/base/json';
import { getWrittenStep } from '@/lib/rules/definitions/definition';
import type { Wiring } from '@/lib/rules/definitions/wiring';
import { type Asked, createDefinedStepFinder, findEffect } from '@/lib/rules/effects/effect';
import { readDefinedLabels } from '@/lib/rules/effects/labels';
import { placeInStore } from '@/lib/rules/effects/places';
import type { Catalog, Names, StepEffect, Target } from '@/lib/rules/facts/effects';
import { JOBS, getStartedKind } from '@/lib/rules/facts/item-kinds';
import { isGuid } from '@/lib/rules/values/fields';
import {
  type DeclaredLink,
  type Evidence,
  type Link,
  type LinkEnd,
  listDeclaredEnds,
  makeEnd,
  makeLink,
} from './links';
import { nameAsset } from './names';

export interface PipelineSetting {
  pipelineId: string;
  workspace: string;
  wiring: Wiring | null;
  catalog: Catalog;
  parameters?: Record<string, string> | null;
  declared: DeclaredLink[];
  /** What a person has said that the pipeline, or one that called it, is fed by. */
  fedBy: LinkEnd[];
}

/** The assets at both ends of a step, or of one of its items. */
export interface StepEnds {
  reads: LinkEnd[];
  /** One for each asset that it writes. */
  links: Link[];
  /** It leaves its target empty, for another step to fill. */
  onlyEmpties: boolean;
  replaces: boolean;
  readsAll: boolean;
  /** It refreshes only some tables of a model. */
  isPart: boolean;
}

/** What a log or an event says that a step read and wrote. */
type Told = Names & { evidence: Evidence };

export type FindEnds = (asked: Asked, told?: Told) => StepEnds;

/** The semantic model that a step refreshes. Its name is looked up when the graph is made. */
function findRefresh({ step, type, details }: Asked, wiring: Wiring | null) {
  if (getStartedKind(type) !== 'semantic-model') return null;
  const defined = wiring?.get(step)?.step;
  const properties = defined && getPath(getWrittenStep(defined), 'typeProperties');
  const named = getText(properties, JOBS['semantic-model'].idProperty).toLowerCase();
  const host = details?.callee ?? (isGuid(named) ? named : '');
  if (!host) return null;
  const objects = getPath(properties, 'objects');
  return {
    model: makeEnd({ kind: 'model', host, database: '', name: '' }, 'refresh'),
    isPart: Array.isArray(objects) ? objects.length > 0 : !!objects,
  };
}

/** All that bears on a step's ends in one run, apart from its rows and the effect that its definition gives it. */
interface StepSetting extends Pick<PipelineSetting, 'pipelineId' | 'workspace' | 'declared' | 'fedBy'> {
  definedLabels: Names | undefined;
}

interface Question {
  asked: Asked;
  told: Told | undefined;
  refresh: ReturnType<typeof findRefresh>;
  found: StepEffect;
  defined: StepEffect;
}

function buildEnds(setting: StepSetting, { asked, told, refresh, found, defined }: Question): StepEnds {
  const { pipelineId, workspace, declared, fedBy, definedLabels } = setting;
  const { step, type, details } = asked;
  const [isCopy, isDelete] = [/^copy$/i.test(type), /^delete$/i.test(type)];
  const toEnds = (targets: Target[], getEvidence: (target: Target) => Evidence) =>
    targets.flatMap((target) => {
      const asset = nameAsset(target, workspace);
      return asset ? makeEnd(asset, getEvidence(target)) : [];
    });
  /** A procedure's database holds no folders. */
  const placeEnds = (side: keyof Names, targets: Target[], evidence: Evidence) =>
    toEnds(
      targets.map((one) => (isCopy || one.kind === 'table' ? placeInStore(one, found.stores[side]) : one)),
      () => evidence,
    );
  function listOwnEnds(side: keyof Names): LinkEnd[] {
    const inRow = details?.labels?.[side] ?? [];
    if (!found[side].length)
      return placeEnds(side, inRow.length ? inRow : (definedLabels?.[side] ?? []), 'property');
    return toEnds(found[side], ({ name, host }) => {
      if (defined[side].some((one) => one.name === name && one.host === host)) return 'definition';
      return inRow.some((one) => one.name === name) ? 'property' : 'row';
    });
  }

  const ownReads = listOwnEnds('reads');
  const reads = [
    ...ownReads,
    // What a log calls a source may be another name for what the step is known to read.
    ...(told && !(ownReads.length && told.evidence === 'log')
      ? placeEnds('reads', told.reads, told.evidence)
      : []),
    ...listDeclaredEnds(declared, step, 'reads'),
  ];
  const writes = told
    ? placeEnds('writes', told.writes, told.evidence)
    : [
        ...(refresh ? [refresh.model] : isDelete ? [] : listOwnEnds('writes')),
        ...listDeclaredEnds(declared, step, 'writes'),
      ];
  return {
    reads,
    links: writes.map((target) => makeLink(pipelineId, step, target, [...reads, ...fedBy])),
    onlyEmpties: !told && !isCopy && !!found.empties,
    replaces: !!refresh || found.effect === 'replaces',
    readsAll: !!refresh || (!found.partial && (isCopy || found.reads.length > 0)),
    isPart: !!refresh?.isPart,
  };
}

// Most runs link the same assets as the run before.
const recallEnds = createAnswerCache<StepEnds>();

export function createEndFinder(setting: PipelineSetting): FindEnds {
  const { pipelineId, workspace, declared, fedBy, wiring } = setting;
  const findDefined = createDefinedStepFinder(setting);
  const getStep = memoize((step: string) => {
    const own = { pipelineId, workspace, declared, fedBy, definedLabels: readDefinedLabels(setting, step) };
    return { own, key: hashOf(step, own) };
  });

  return (asked, told) => {
    const { step, type } = asked;
    const { method, does, labels } = asked.details ?? {};
    const [{ own, key }, definition, refresh] = [
      getStep(step),
      findDefined(asked),
      findRefresh(asked, wiring),
    ];
    return recallEnds(
      key + definition.key + JSON.stringify([type, method, does, labels, refresh, told]),
      () => {
        const [found, defined] = [findEffect(definition, asked), findEffect(definition, { step, type })];
        return buildEnds(own, { asked, told, refresh, found, defined });
      },
    );
  };
}
