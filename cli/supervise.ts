import { type ChildProcess, fork } from 'node:child_process';
import { once } from 'node:events';

const RESTART_MS = 1000;
const GRACE_MS = 8000;

/** Keeps a child process running until the signal, then stops it. */
export function supervise(
  name: string,
  start: { module: string; args?: string[]; env: NodeJS.ProcessEnv; quiet?: boolean },
  signal: AbortSignal,
): Promise<void> {
  let child: ChildProcess;
  function launch() {
    if (signal.aborted) return;
    child = fork(start.module, start.args ?? [], {
      env: start.env,
      stdio: ['ignore', start.quiet ? 'ignore' : 'inherit', 'inherit', 'ipc'],
    });
    child.once('exit', (code, killedBy) => {
      // Ctrl+C reaches the children too, and they may answer it before this process does.
      setTimeout(() => {
        if (!signal.aborted)
          console.error(`The ${name} stopped (${killedBy ?? `exit code ${code}`}). Starting it again.`);
        launch();
      }, RESTART_MS).unref();
    });
  }
  launch();
  const alive = setInterval(() => {}, 60_000);

  return once(signal, 'abort').then(async () => {
    clearInterval(alive);
    if (child.exitCode !== null || child.signalCode !== null) return;
    const force = setTimeout(() => child.kill('SIGKILL'), GRACE_MS);
    child.kill('SIGTERM');
    await once(child, 'exit');
    clearTimeout(force);
  });
}
