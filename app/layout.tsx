import '@fontsource-variable/inter';
import './globals.css';
import type { Metadata } from 'next';
import { cookies } from 'next/headers';
import type { ReactNode } from 'react';
import { Providers } from '@/components/providers';

export const metadata: Metadata = {
  title: { default: 'Failpath', template: '%s · Failpath' },
  robots: { index: false },
};

export default async function RootLayout({ children }: { children: ReactNode }) {
  return (
    <html lang="en" data-theme={(await cookies()).get('failpath-theme')?.value}>
      <body>
        <Providers>{children}</Providers>
      </body>
    </html>
  );
}
