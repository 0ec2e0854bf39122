import { BlockList, isIP } from 'node:net';

const familyOf = (address: string) => (isIP(address) === 6 ? 'ipv6' : 'ipv4');

function listOf(networks: string[]): BlockList {
  const list = new BlockList();
  for (const network of networks) {
    const [address = '', bits] = network.split('/');
    if (!isIP(address)) continue;
    if (bits) list.addSubnet(address, Number(bits), familyOf(address));
    else list.addAddress(address, familyOf(address));
  }
  return list;
}

const NOT_PUBLIC = listOf([
  ...['10.0.0.0/8', '172.16.0.0/12', '192.168.0.0/16', '100.64.0.0/10'],
  ...['0.0.0.0/8', '127.0.0.0/8', '169.254.0.0/16', '192.0.0.0/24', '198.18.0.0/15', '224.0.0.0/3'],
  // Azure's host agent, which only looks public.
  '168.63.129.16',
  // Teredo and 6to4, which can carry a private IPv4 address.
  ...['2001::/32', '2002::/16'],
]);
const GLOBAL_IPV6 = listOf(['2000::/3']);

/** Whether a webhook may connect to an IP address: it is public, or in a network that an admin has allowed. */
export function mayConnect(address: string, allowedNetworks: string[]): boolean {
  if (!isIP(address)) return false;
  const family = familyOf(address);
  if (listOf(allowedNetworks).check(address, family)) return true;
  return !NOT_PUBLIC.check(address, family) && (family === 'ipv4' || GLOBAL_IPV6.check(address, family));
}
