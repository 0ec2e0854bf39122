import { setFlagsFromString } from 'node:v8';

/**
 * Node 20 has only one optimising compiler, a slow one, which would take a fifth of an import's processor time. Most of
 * that is for small closures, whose code every full collection drops. Later versions lack some of these flags.
 */
export function spareCompiler(): void {
  if (!process.versions.node.startsWith('20.')) return;
  setFlagsFromString(
    '--max-inlined-bytecode-size-cumulative=100 --max-bytecode-size-for-early-opt=0 --interrupt-budget=135000',
  );
}
