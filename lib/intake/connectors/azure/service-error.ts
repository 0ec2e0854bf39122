import type { PipelineResponse } from '@azure/core-rest-pipeline';
import { getPath, getText } from '@/lib/base/json';

/** A service's answer that is not a success. */
export class ServiceError extends Error {
  readonly status: number;
  readonly code: string;
  readonly headers: PipelineResponse['headers'];

  constructor({ status, headers }: PipelineResponse, body: unknown) {
    // Resource Manager and Synapse nest their errors. Fabric does not.
    const error = getPath(body, 'error') ?? body;
    const code = getText(error, 'code') || getText(error, 'errorCode');
    const words = getText(error, 'message');
    super(`The service answered ${[status, code].filter(Boolean).join(' ')}${words ? `: ${words}` : '.'}`);
    this.status = status;
    this.code = code;
    this.headers = headers;
  }
}

export const wasAnsweredWith = (error: unknown, ...statuses: number[]): error is ServiceError =>
  error instanceof ServiceError && statuses.includes(error.status);

export const isRefusal = (error: unknown): error is ServiceError => wasAnsweredWith(error, 401, 403);

/** Fabric answers 400 or 404 for anything in a workspace whose capacity is paused or overloaded. */
export const lacksCapacity = (error: unknown): error is ServiceError =>
  error instanceof ServiceError && /capacity/i.test(error.code);

/** The services differ on which of these they give for an id that they do not know. */
export const isUnknownId = (error: unknown) => wasAnsweredWith(error, 400, 404) && !lacksCapacity(error);
