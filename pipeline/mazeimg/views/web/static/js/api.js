/** Talking to the server. */

const GONE = 410;

/** @param {string} path @param {BodyInit} body @param {AbortSignal} [signal] */
async function post(path, body, signal) {
  let response;
  try {
    response = await fetch(`api/${path}`, { method: "POST", body, signal });
  } catch {
    throw new Error(
      signal?.aborted
        ? "it was stopped"
        : "the server doesn't answer. Check that mazeimg serve still runs, and try again",
    );
  }
  if (response.ok) return response;
  const { message } = await response
    .json()
    .catch(() => ({ message: `the server answered ${response.status}` }));
  throw Object.assign(new Error(message), { status: response.status });
}

/** @param {unknown} error */
export const messageOf = (error) => (error instanceof Error ? error.message : String(error));

/** A file of the user's. The server may forget it at any time, and then it is sent again. */
export class Upload {
  /** @type {Promise<string> | undefined} */
  #id;
  #closed = false;

  /** @param {File} file */
  constructor(file) {
    this.file = file;
  }

  /** @param {(id: string) => Promise<Response>} request @param {AbortSignal} [signal] */
  async use(request, signal) {
    for (let tries = 2; ;) {
      if (this.#closed) throw new Error("the picture was closed");
      const sending = (this.#id ??= this.#send(signal));
      try {
        return await request(await sending);
      } catch (error) {
        if (/** @type {{status?: number}} */ (error).status !== GONE || !--tries) throw error;
        if (this.#id === sending) this.#id = undefined;
      }
    }
  }

  /** @param {AbortSignal} [signal] @returns {Promise<string>} */
  async #send(signal) {
    try {
      return (
        await (await post(`pictures?name=${encodeURIComponent(this.file.name)}`, this.file, signal)).json()
      ).id;
    } catch (error) {
      this.#id = undefined;
      throw error;
    }
  }

  /** @param {string} job @param {object} values @param {AbortSignal} [signal] */
  call(job, values, signal) {
    return this.use((id) => post(`pictures/${id}/${job}`, JSON.stringify(values), signal), signal);
  }

  /** @param {string} job @param {object} values @param {AbortSignal} [signal] */
  async ask(job, values, signal) {
    return (await this.call(job, values, signal)).json();
  }

  /** Free the server's copy, and stop any work on it. */
  release() {
    this.#id
      ?.then((id) => fetch(`api/pictures/${id}`, { method: "DELETE", keepalive: true }))
      .catch(() => {});
    this.#id = undefined;
  }

  close() {
    this.#closed = true;
    this.release();
  }
}

/** @param {string} job @param {object} values @param {Upload | undefined} mask @param {AbortSignal} signal */
export function sheets(job, values, mask, signal) {
  const request = (/** @type {string=} */ id) =>
    post(`sheets/${job}`, JSON.stringify({ ...values, mask: id }), signal);
  return mask ? mask.use(request, signal) : request(undefined);
}

/**
 * Run `work` one at a time. Calls that come meanwhile become one more run, so the server never falls behind.
 * @param {() => Promise<unknown>} work
 */
export function coalesced(work) {
  /** @type {Promise<void> | undefined} */
  let running;
  let again = false;
  const run = async () => {
    try {
      while (again) {
        again = false;
        await work();
      }
    } finally {
      running = undefined;
    }
  };
  return () => {
    again = true;
    return (running ??= run());
  };
}
