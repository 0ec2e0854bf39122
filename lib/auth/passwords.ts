import { randomBytes, scrypt, timingSafeEqual } from 'node:crypto';

const COST = 2 ** 15;

const derive = (password: string, salt: string, cost: number) =>
  new Promise<Buffer>((resolve, reject) =>
    scrypt(
      password.normalize('NFKC'),
      salt,
      32,
      { N: cost, r: 8, p: 3, maxmem: 256 * 8 * cost },
      (error, key) => (error ? reject(error) : resolve(key)),
    ),
  );

export async function hashPassword(password: string): Promise<string> {
  const salt = randomBytes(16).toString('hex');
  return ['scrypt', COST, salt, (await derive(password, salt, COST)).toString('hex')].join('$');
}

/** Takes as long with no stored hash, so that timing does not show which accounts exist. */
export async function checkPassword(password: string, stored: string | undefined): Promise<boolean> {
  const [, cost = COST, salt = '', hash] = stored?.split('$') ?? [];
  const derived = await derive(password, salt, Number(cost));
  return !!hash && timingSafeEqual(derived, Buffer.from(hash, 'hex'));
}
