// All addresses are relative to the page's own, which holds the token.

/**
 * Throws the server's reason if it refuses.
 * @param {string} path
 * @param {BodyInit} [body]
 */
export async function request(path, body) {
  const response = await fetch(path, body === undefined ? {} : { method: "POST", body });
  if (!response.ok) throw new Error(await response.text());
  return response;
}

/**
 * @param {string} name
 * @param {object} [details]
 * @returns {Promise<any>}
 */
export async function call(name, details) {
  return (await request("api", JSON.stringify({ do: name, ...details }))).json();
}

/** @param {number} milliseconds */
export function sleep(milliseconds) {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}

/**
 * A call that the server may put off, to spare the game. It is then made again, with fresh details.
 * @param {string} name
 * @param {() => object} details
 * @returns {Promise<any>}
 */
export async function callPatiently(name, details) {
  for (;;) {
    const answer = await call(name, details());
    if (answer.wait === undefined) return answer;
    await sleep(answer.wait);
  }
}
