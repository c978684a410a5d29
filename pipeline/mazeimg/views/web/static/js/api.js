/** Talking to the server. */

const GONE = 410;
/** @type {Record<number, string>} */
const KINDS = { 413: "too_large", 422: "refused", 504: "slow" };

/** A request that failed. Its `kind` is `offline`, `stopped`, `fault` or one of `KINDS`. */
export class Failure extends Error {
  /** @param {string} kind @param {string} [message] The library's words. @param {number} [status] */
  constructor(kind, message, status) {
    super(message);
    this.kind = kind;
    this.status = status;
  }
}

/** @param {string} path @param {RequestInit} [settings] */
export async function request(path, settings) {
  const response = await fetch(path, settings).catch(() => {
    throw new Failure(settings?.signal?.aborted ? "stopped" : "offline");
  });
  if (response.ok) return response;
  const { message } = await response.json().catch(() => ({}));
  throw new Failure(KINDS[response.status] ?? "fault", message, response.status);
}

/** @param {string} path @param {BodyInit} body @param {AbortSignal} [signal] */
const post = (path, body, signal) => request(`api/${path}`, { method: "POST", body, signal });

/** @typedef {{id?: string, name: string}} Receipt What finds an upload again after a reload. */

/** A file of the user's. The server may forget it at any time, and then it is sent again. */
export class Upload {
  /** @type {Promise<string> | undefined} */
  #id;
  #closed = false;

  /** @param {File} file @param {string} [id] */
  constructor(file, id) {
    this.file = file;
    /** @type {Receipt} */
    this.receipt = { id, name: file.name };
    if (id) this.#id = Promise.resolve(id);
  }

  /** The upload of an earlier load of the page. Throws if the server has lost it. @param {Receipt} receipt */
  static async recover({ id, name }) {
    return new Upload(new File([await (await request(`api/pictures/${id}`)).blob()], name), id);
  }

  /** The server's name for the file, which is sent unless it has been. @param {AbortSignal} [signal] */
  id(signal) {
    return (this.#id ??= this.#send(signal));
  }

  /** @param {(id: string) => Promise<Response>} request @param {AbortSignal} [signal] */
  async use(request, signal) {
    for (let tries = 2; ;) {
      if (this.#closed) throw new Failure("stopped");
      const sending = this.id(signal);
      try {
        return await request(await sending);
      } catch (error) {
        if (/** @type {Failure} */ (error).status !== GONE || !--tries) throw error;
        if (this.#id === sending) this.#id = undefined;
      }
    }
  }

  /** @param {AbortSignal} [signal] @returns {Promise<string>} */
  async #send(signal) {
    try {
      const response = await post(`pictures?name=${encodeURIComponent(this.file.name)}`, this.file, signal);
      return (this.receipt.id = (await response.json()).id);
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
  close() {
    this.#closed = true;
    this.#id?.then((id) => request(`api/pictures/${id}`, { method: "DELETE" })).catch(() => {});
  }
}

/** @param {string} job @param {object} values @param {Upload | undefined} mask @param {AbortSignal} signal */
export function sheets(job, values, mask, signal) {
  const ask = (/** @type {string=} */ id) =>
    post(`sheets/${job}`, JSON.stringify({ ...values, mask: id }), signal);
  return mask ? mask.use(ask, signal) : ask(undefined);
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
