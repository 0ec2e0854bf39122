import { once } from 'node:events';
import { createServer } from 'node:http';
import { OAuth2Issuer, OAuth2Service } from 'oauth2-mock-server';

export const TENANT = '11111111-1111-4111-8111-111111111111';

/**
 * A real OpenID Connect provider on loopback. It signs in whoever `person` holds the claims of, with no page of its own.
 * With `tenant` it stands at the address that Entra gives that tenant.
 */
export async function startProvider({ tenant } = {}) {
  const base = tenant ? `/${tenant}/v2.0` : '';
  const issuer = new OAuth2Issuer();
  await issuer.keys.generate('RS256');
  const service = new OAuth2Service(issuer);
  const server = createServer((request, response) => {
    request.url = request.url.replace(base, '');
    service.requestHandler(request, response);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const origin = `http://127.0.0.1:${server.address().port}`;
  issuer.url = origin + base;

  const provider = {
    origin,
    issuer: issuer.url,
    person: {},
    /** Claims that only the user info endpoint gives. */
    userInfo: {},
    /** What Failpath's settings need. The groups `admins`, `operators` and `viewers` get those roles. */
    settings: {
      ...(tenant
        ? { provider: 'entra', tenantId: tenant, authority: origin }
        : { provider: 'oidc', issuer: origin }),
      clientId: 'failpath',
      clientSecret: 'hush-4711',
      mappings: ['admin', 'operator', 'viewer'].map((role) => ({ value: `${role}s`, role })),
    },

    async connect(install) {
      const token = await install.failpath('token', 'create', '--role', 'admin');
      const response = await fetch(`${install.url}/api/v1/sign-on`, {
        method: 'PUT',
        headers: { authorization: `Bearer ${token}` },
        body: JSON.stringify(provider.settings),
      });
      if (!response.ok) throw new Error(await response.text());
    },

    /** On the sign-in page, continues as `person`: claims, or the name of a role. */
    async continueAs(page, person) {
      provider.person =
        typeof person === 'string'
          ? {
              sub: person,
              name: `${person} by sign-on`,
              email: `${person}@example.com`,
              groups: [`${person}s`],
            }
          : person;
      await page.locator('html[data-ready]').waitFor({ state: 'attached' });
      const back = page.waitForResponse(/\/api\/auth\/callback\/sso/);
      const loaded = page.waitForEvent('load');
      await page.getByRole('button', { name: /^Continue with/ }).click();
      await Promise.all([back, loaded]);
    },

    service,

    stop() {
      server.close();
      server.closeAllConnections();
    },
  };
  service.on('beforeTokenSigning', ({ payload }) => Object.assign(payload, { tid: tenant }, provider.person));
  service.on(
    'beforeUserinfo',
    (response) => (response.body = { sub: provider.person.sub, ...provider.userInfo }),
  );
  return provider;
}
