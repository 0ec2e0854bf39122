import { BlockList, isIP, isIPv6 } from 'node:net';

const getFamily = (address: string) => (isIPv6(address) ? 'ipv6' : 'ipv4');

/** Azure's gateways add a port, and a server that listens on IPv6 wraps IPv4 addresses. */
const toBareAddress = (hop: string) =>
  hop
    .trim()
    .replace(/^(?:([\d.]+):\d+|\[(.*)\](?::\d+)?)$/, '$1$2')
    .replace(/^::ffff:(?=[\d.]+$)/i, '');

/**
 * Who sent a request. The web server adds the connection's own address to the end of `X-Forwarded-For`,
 * and each earlier entry is believed only if a trusted proxy wrote it.
 */
export function findClientAddress(forwardedFor: string, trustedProxies: string[]): string {
  const trusted = new BlockList();
  for (const [network = '', bits] of trustedProxies.map((proxy) => proxy.split('/'))) {
    if (bits) trusted.addSubnet(network, Number(bits), getFamily(network));
    else trusted.addAddress(network, getFamily(network));
  }
  let client = 'an unknown address';
  for (const hop of forwardedFor.split(',').map(toBareAddress).reverse()) {
    if (!isIP(hop)) break;
    client = hop;
    if (!trusted.check(hop, getFamily(hop))) break;
  }
  return client;
}

/** One IPv6 subscriber has a whole /64 of addresses to choose from. */
export function toNetwork(address: string): string {
  if (!isIPv6(address)) return address;
  const [start = [], end = []] = address.split('::').map((half) => half.split(':').filter(Boolean));
  const groups = [...start, ...Array<string>(8 - start.length - end.length).fill('0'), ...end];
  return groups
    .slice(0, 4)
    .map((group) => parseInt(group, 16))
    .join(':');
}
