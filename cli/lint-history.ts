import {
  createDefaultHttpClient,
  createEmptyPipeline,
  createHttpHeaders,
  createPipelineRequest,
  defaultRetryPolicy,
  proxyPolicy,
} from '@azure/core-rest-pipeline';
import { attempt } from 'es-toolkit';
import { z } from 'zod';
import { getErrorMessage } from '@/lib/base/errors';
import { isCounted } from '@/lib/rules/lint/baseline';
import { PipelineHistory, describeHistory } from '@/lib/rules/lint/history-words';
import type { LintReport } from '@/lib/rules/lint/lint-sources';

const TIMEOUT_MS = 30_000;

const REFUSALS: Record<number, string> = {
  401: 'It does not know the token in FAILPATH_TOKEN.',
  403: 'It refused the request. FAILPATH_TOKEN must hold a viewer token.',
  404: 'It has no such route. Check the address, and that the server is as new as this command.',
};

/** It follows no redirect, so the token goes nowhere else. */
async function fetchHistories(server: string, question: Record<string, string>) {
  const token = process.env.FAILPATH_TOKEN?.trim();
  if (!token) throw new Error('FAILPATH_TOKEN is not set.');
  const client = createEmptyPipeline();
  for (const policy of [proxyPolicy(), defaultRetryPolicy({ maxRetries: 2 })]) client.addPolicy(policy);
  const request = createPipelineRequest({
    url: `${server}/api/v1/lint/history?${new URLSearchParams(question)}`,
    headers: createHttpHeaders({ authorization: `Bearer ${token}` }),
    abortSignal: AbortSignal.timeout(TIMEOUT_MS),
    allowInsecureConnection: true,
  });
  const { status, bodyAsText } = await client.sendRequest(createDefaultHttpClient(), request);
  if (status !== 200) throw new Error(REFUSALS[status] ?? `It answered with status ${status}.`);
  const [, histories] = attempt(() => z.array(PipelineHistory).parse(JSON.parse(bodyAsText ?? '')));
  if (!histories) throw new Error('The answer was not Failpath’s. Check the address and any proxy.');
  return histories;
}

/** History only informs. If it cannot be had, the report says so, and the findings stand. */
export async function addHistory(report: LintReport, server: string, workspace = ''): Promise<LintReport> {
  const pipelines = [];
  try {
    for (const pipeline of report.pipelines) {
      const histories =
        pipeline.findings.some(isCounted) &&
        (await fetchHistories(server, { name: pipeline.name, workspace }));
      const findings = pipeline.findings.map((finding) =>
        histories && isCounted(finding)
          ? { ...finding, history: describeHistory(finding, histories) }
          : finding,
      );
      pipelines.push({ ...pipeline, findings });
    }
  } catch (error) {
    return { ...report, historyError: `History could not be read from ${server}. ${getErrorMessage(error)}` };
  }
  return { ...report, pipelines };
}
