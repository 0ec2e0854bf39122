import { listExpiries } from '@/lib/intake/credentials/expiry';
import { type View, perView } from '@/lib/view/view';

export const loadExpiries = perView((view: View) => listExpiries(view, view.now));
