import { Link } from '@/components/ui/link';
import { Notice } from '@/components/ui/notice';
import { getAlertingTrouble } from '@/lib/features/alerts/delivery-log';
import type { View } from '@/lib/view/view';
import { listSome, pluralise } from '@/lib/base/words';

export async function UndeliveredAlerts({ view }: { view: View }) {
  const { failing, pausedChannels, isStalled } = await getAlertingTrouble(view, view.now);
  if (!failing && !pausedChannels.length && !isStalled) return null;
  return (
    <Notice tone="warning">
      {failing > 0 && (
        <p>
          {view.limit ? (
            pluralise(failing, 'alert')
          ) : (
            <Link className="link" href="/settings/deliveries?state=waiting">
              {pluralise(failing, 'alert')}
            </Link>
          )}{' '}
          could not be delivered yet, so someone may not have heard of a failure.
        </p>
      )}
      {pausedChannels.length > 0 && (
        <p>
          <Link className="link" href="/settings/alerts">
            Alerts are paused
          </Link>{' '}
          for {listSome(pausedChannels)}, so nobody hears of new failures there.
        </p>
      )}
      {isStalled && (
        <p>Alerts are waiting and none is being sent. Check that Failpath’s worker is running.</p>
      )}
    </Notice>
  );
}
