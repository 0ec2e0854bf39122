import { X509Certificate, constants, randomUUID, verify } from 'node:crypto';
import { serverCertificate } from '../certificate';
import { listen } from './server';

const TENANT = '11111111-1111-4111-8111-111111111111';
const CLIENT = '22222222-2222-4222-8222-222222222222';
export const CLIENT_SECRET = 'stand-in-client-secret-4711';

const refuse = (status, error, code, words) => ({
  status,
  body: {
    error,
    error_codes: [code],
    error_description: `AADSTS${code}: ${words} Trace ID: ${randomUUID()}`,
  },
});

function isSignedByTestCertificate(assertion) {
  const [header, claims, signature] = assertion.split('.');
  const { alg } = JSON.parse(Buffer.from(header, 'base64url').toString());
  const key = new X509Certificate(serverCertificate().cert).publicKey;
  const padding = alg === 'PS256' ? constants.RSA_PKCS1_PSS_PADDING : constants.RSA_PKCS1_PADDING;
  return verify(
    'sha256',
    Buffer.from(`${header}.${claims}`),
    { key, padding },
    Buffer.from(signature, 'base64url'),
  );
}

const encoded = (value) => Buffer.from(JSON.stringify(value)).toString('base64url');

/** Issues tokens to one app. `mint(scope)` can shape them for a server that reads their claims. */
export async function startEntra({
  mint = (scope) => [encoded({ alg: 'none' }), encoded({ scope, id: randomUUID() }), ''].join('.'),
} = {}) {
  const tokens = new Map();

  function issue(form) {
    if (form.get('client_id') !== CLIENT)
      return refuse(400, 'unauthorized_client', 700016, 'Application was not found in the directory.');
    if (form.has('client_assertion')) {
      if (!isSignedByTestCertificate(form.get('client_assertion')))
        return refuse(401, 'invalid_client', 700027, 'The certificate is not registered on the application.');
    } else if (entra.secretExpired) {
      return refuse(401, 'invalid_client', 7000222, 'The provided client secret keys are expired.');
    } else if (form.get('client_secret') !== entra.secret) {
      return refuse(401, 'invalid_client', 7000215, 'Invalid client secret provided.');
    }
    const scope = form.get('scope').split(' ')[0];
    const token = mint(scope);
    tokens.set(token, scope);
    return { body: { token_type: 'Bearer', expires_in: 3599, access_token: token } };
  }

  const server = await listen(({ url, text }) => {
    const [, tenant] = url.pathname.split('/');
    if (tenant !== TENANT) return refuse(400, 'invalid_tenant', 90002, 'Tenant not found.');
    if (url.pathname.endsWith('/oauth2/v2.0/token')) return issue(new URLSearchParams(text));
    const base = `${url.origin}/${tenant}`;
    return {
      body: {
        issuer: `${base}/v2.0`,
        authorization_endpoint: `${base}/oauth2/v2.0/authorize`,
        token_endpoint: `${base}/oauth2/v2.0/token`,
        jwks_uri: `${base}/discovery/v2.0/keys`,
      },
    };
  });

  const entra = {
    ...server,
    secret: CLIENT_SECRET,
    secretExpired: false,
    /** The settings of a source that signs in here. */
    settings: {
      credential: 'client-secret',
      tenantId: TENANT,
      clientId: CLIENT,
      clientSecret: CLIENT_SECRET,
      authority: server.address,
    },
    /** The scope of the valid token that a request carries, if it does. */
    scopeOf: ({ headers }) => tokens.get(headers.authorization?.replace('Bearer ', '')),
    expireTokens: () => tokens.clear(),
  };
  return entra;
}
