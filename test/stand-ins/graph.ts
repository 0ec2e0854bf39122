import PostalMime from 'postal-mime';
import { factoryError as graphError } from './factory';

export const MAILBOX = 'failpath@example.com';

/** Answers as Microsoft Graph's sendMail does, for an app that Exchange limits to one of two mailboxes. */
export function graphAnswers(world) {
  return async ({ method, url, headers, text }) => {
    const [, user] = /^\/v1\.0\/users\/([^/]+)\/sendMail$/.exec(url.pathname) ?? [];
    if (method !== 'POST' || !user)
      return graphError(400, 'BadRequest', 'Resource not found for the segment.');
    const mailbox = decodeURIComponent(user);
    if (![MAILBOX, 'chief@example.com'].includes(mailbox))
      return graphError(404, 'ErrorInvalidUser', `The requested user '${mailbox}' is invalid.`);
    if (world.denied.has('mail') || mailbox !== MAILBOX)
      return graphError(403, 'ErrorAccessDenied', 'Access is denied. Check credentials and try again.');
    const mime = Buffer.from(text, 'base64');
    if (headers['content-type'] !== 'text/plain' || mime.toString('base64') !== text)
      return graphError(
        400,
        'ErrorMimeContentInvalidBase64String',
        'Invalid base64 string for MIME content.',
      );
    const mail = await PostalMime.parse(mime);
    if (mail.from.address !== mailbox) return graphError(403, 'ErrorSendAsDenied');
    world.mails.push(mail);
    return { status: 202 };
  };
}
