import { once } from 'node:events';
import { buffer } from 'node:stream/consumers';
import PostalMime from 'postal-mime';
import { SMTPServer } from 'smtp-server';

/** A real SMTP server on loopback. `onMail` may stall or throw before a message is acknowledged. */
export async function startMailServer({ port = 0, onMail = async () => {}, ...options } = {}) {
  const mails = [];
  const server = new SMTPServer({
    authOptional: true,
    disabledCommands: ['STARTTLS'],
    disableReverseLookup: true,
    closeTimeout: 1,
    async onData(stream, { envelope, secure, user }, done) {
      const recipients = envelope.rcptTo.map(({ address }) => address);
      try {
        // A sender that is killed in mid-message ends the stream with an error.
        const parsed = await PostalMime.parse(await buffer(stream));
        const mail = { ...parsed, recipients, secure, user };
        await onMail(mail);
        mails.push(mail);
        done();
      } catch (error) {
        done(error);
      }
    },
    ...options,
  });
  // A killed sender resets its connection.
  server.on('error', () => {});
  await once(server.listen(port, '127.0.0.1'), 'listening');
  return {
    mails,
    settings: {
      host: '127.0.0.1',
      port: server.server.address().port,
      security: 'none',
      from: 'failpath@example.com',
    },
    close: () => new Promise((resolve) => server.close(resolve)),
  };
}
