import type { ProcessEvent } from '../process/events.js';

const LOOPBACK = /^(127\.[\d.]+|0\.0\.0\.0|::1?|::ffff:127\.[\d.]+):\d+$/;
/** The C library asks these for the names of users, in any program. */
const NAME_SERVICE = /^(\/var)?\/(run\/(nscd|systemd\/userdb)|lib\/sss)\//;
const NO_SOCKET = '0';

const isLocalName = (address: string): boolean => /^[/@]/.test(address);
const portOf = (address: string): string => address.slice(address.lastIndexOf(':'));

/** The first address at which these processes sought a server that none of them had started. */
export function foreignServerIn(events: readonly ProcessEvent[]): string | undefined {
  const bound = events.filter(({ action }) => action === 'binds');
  const isOwn = ({ subject, stamp }: ProcessEvent): boolean => {
    if (isLocalName(subject)) return NAME_SERVICE.test(subject) || bound.some((own) => own.subject === subject);
    if (!LOOPBACK.test(subject)) return false;
    // A client may knock before its own server listens.
    return bound.some((own) => (stamp === NO_SOCKET ? portOf(own.subject) === portOf(subject) : own.stamp === stamp));
  };
  return events.find((event) => event.action === 'connects' && !isOwn(event))?.subject;
}
