import type { ComponentProps } from 'react';

interface Props extends ComponentProps<'a'> {
  href: string;
  /** False keeps the reader's place on the page. */
  scroll?: boolean;
}

/** A link to one of our pages, which `Routing` follows. A list has hundreds, and Next's own costs far more to render. */
export const Link = ({ scroll = true, ...props }: Props) => (
  <a data-route={scroll ? '' : 'stay'} {...props} />
);
