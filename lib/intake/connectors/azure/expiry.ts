import { X509Certificate } from 'node:crypto';

/** Null if the text holds no certificate that can be read. Of a chain, the first is the one that signs in. */
export function readCertificateExpiry(pem: string): Date | null {
  try {
    return new Date(new X509Certificate(pem).validTo);
  } catch {
    return null;
  }
}
