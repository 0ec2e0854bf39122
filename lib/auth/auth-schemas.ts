import { z } from 'zod';

const Workspaces = z
  .array(z.string())
  .nullable()
  .describe('The only workspaces that it sees now. Null for all.');

export const UserRow = z.object({
  id: z.string(),
  name: z.string(),
  email: z.string(),
  role: z.string().describe('viewer, operator, admin or none.'),
  roleMapped: z.boolean().describe('The role follows the provider’s groups and app roles.'),
  issuer: z.string().describe('Empty for a local account.'),
  subject: z.string(),
  createdAt: z.date(),
  lastSignInAt: z.date().nullable(),
  workspaces: Workspaces,
});

export const TokenRow = z.object({
  id: z.number(),
  name: z.string(),
  role: z
    .string()
    .describe('What it may do now, which is no more than its maker may. `none` if they have no access.'),
  createdAs: z.string().describe('The role that it was made with.'),
  workspace: z.string(),
  createdBy: z.string(),
  createdAt: z.date(),
  workspaces: Workspaces,
});

export const AuditRow = z.object({
  id: z.number(),
  at: z.date(),
  actor: z.string(),
  action: z.string(),
  target: z.string(),
  detail: z.string(),
  actorId: z.string().describe('Tells apart users and tokens that share a name. Empty for anyone else.'),
  who: z.string().describe("The name, with the user's address or the token's number."),
});
