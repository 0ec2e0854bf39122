import { channel } from 'node:diagnostics_channel';

/** Tells that the process is idle and should shrink. A channel reaches every bundle's copy of a module. */
export const idleness = channel('failpath.idle');
