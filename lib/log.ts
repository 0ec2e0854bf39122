import { redact } from './formats/redact';

export function logError(context: string, error: unknown): void {
  console.error(
    redact(
      `${new Date().toISOString()} ${context}: ${error instanceof Error ? (error.stack ?? error.message) : String(error)}`,
    ),
  );
}
