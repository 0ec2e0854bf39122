import { Fragment, type ReactNode } from 'react';

/** Labels with their values. A label with no value is left out. */
export const Facts = ({ of }: { of: Record<string, ReactNode> }) => (
  <dl className="grid grid-cols-[fit-content(45%)_minmax(0,1fr)] gap-x-4 gap-y-2">
    {Object.entries(of).map(
      ([label, value]) =>
        !!value && (
          <Fragment key={label}>
            <dt className="break-words text-muted">{label}</dt>
            <dd className="wrap-anywhere">{value}</dd>
          </Fragment>
        ),
    )}
  </dl>
);
