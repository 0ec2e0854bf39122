import { Option } from 'commander';

/** A `--workspace` that may be repeated, and gives a list. */
export const makeWorkspaceOption = (description: string) =>
  new Option('--workspace <name>', description).argParser((name, names: string[] = []) => [...names, name]);
