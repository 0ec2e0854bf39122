import { NextRequest } from 'next/server';
import { getDb } from '@/app/_server/database';
import { replyWithError } from '@/app/_server/error-reply';
import { readText } from '@/app/_server/request';
import { answerSignIn } from '@/app/_server/sign-in';

async function handler(
  request: NextRequest,
  context: { params: Promise<{ nextauth: string[] }> },
): Promise<Response> {
  try {
    const { url, method, headers } = request;
    // Anyone may post here, and the library would read a body of any size.
    const limited =
      method === 'POST' ? new NextRequest(url, { method, headers, body: await readText(request) }) : request;
    return await answerSignIn(getDb(), limited, context);
  } catch (error) {
    return replyWithError(error, request);
  }
}

export { handler as GET, handler as POST };
