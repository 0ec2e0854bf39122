import Image from 'next/image';

export const Logo = () => (
  <span className="flex items-center gap-2 text-base font-semibold tracking-tight">
    <Image src="/icon.svg" alt="" width={24} height={24} />
    Failpath
  </span>
);
