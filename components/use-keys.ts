import { useEffect, useEffectEvent } from 'react';

const TYPING = 'input:not([type=checkbox]), textarea, select, [role=dialog] *, [role=dialog]';

/** Single-key shortcuts, which rest while someone types or a dialog is open. */
export function useKeys(actions: Record<string, () => void>): void {
  const onKey = useEffectEvent((event: KeyboardEvent) => {
    const action = actions[event.key];
    const isTyping = event.target instanceof Element && event.target.matches(TYPING);
    if (!action || isTyping || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    // A key that is held down may move, but must not decide on a whole list.
    if (!event.repeat || 'jk'.includes(event.key)) action();
  });
  useEffect(() => {
    addEventListener('keydown', onKey);
    return () => removeEventListener('keydown', onKey);
  }, []);
}
