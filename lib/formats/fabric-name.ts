import { textAt } from '@/lib/json';
import { type InputFile, headOf } from './input-file';
import type { ReadOptions } from './options';

/** A Fabric definition is named by the `.platform` file beside it, or else by its folder. */
export async function fabricName(file: InputFile, options: ReadOptions): Promise<string | undefined> {
  const [name, folder = ''] = file.path.split('/').reverse();
  if (name !== 'pipeline-content.json' && name !== '.schedules') return undefined;
  const platform = file.sibling('.platform');
  const [, quoted] =
    /"displayName"\s*:\s*("(?:[^"\\\p{Cc}]|\\["\\/bfnrt]|\\u[\da-fA-F]{4})*")/u.exec(
      platform ? await headOf(platform, options, 65_536) : '',
    ) ?? [];
  return quoted ? textAt(JSON.parse(quoted)) : /^(.+)\.DataPipeline$/i.exec(folder)?.[1];
}
