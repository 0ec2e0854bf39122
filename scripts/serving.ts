import { spawn } from 'node:child_process';
import { once } from 'node:events';

interface Command {
  file: string;
  cwd?: string;
  env: NodeJS.ProcessEnv;
}

interface Addresses {
  url: string;
  setupUrl: string | null;
}

/** Runs `failpath serve` or `failpath demo` on a free port for as long as some work takes. */
export async function whileServing<T>(
  { file, ...options }: Command,
  name: 'serve' | 'demo',
  work: (addresses: Addresses) => Promise<T>,
) {
  const child = spawn(process.execPath, [file, name, '--port', '0', '--json'], {
    ...options,
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  const ended = once(child, 'exit');
  try {
    let printed = '';
    for await (const text of child.stdout.setEncoding('utf8').iterator({ destroyOnReturn: false })) {
      printed += text;
      if (printed.endsWith('}\n')) return await work(JSON.parse(printed) as Addresses);
    }
    throw new Error(`failpath ${name} ended before it was ready.`);
  } finally {
    child.kill();
    await ended;
  }
}
