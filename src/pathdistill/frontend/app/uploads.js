// The files that the user has chosen. A browser forgets them on a reload, so each goes to the server
// once, and the tab keeps only { name, size, key }. The server deletes a file soon after the tab
// stops asking it to keep it.

import { keepInTab, readFromTab } from "../widgets/memory.js";
import { callApi, randomKey, Refused } from "./api.js";

const RENEWAL_PAUSE = 60_000; // milliseconds
const chosenFiles = new Map();
const sending = new Map();

export function registerFile(file) {
  const key = randomKey();
  chosenFiles.set(key, file);
  keepInTab("uploads", [...(readFromTab("uploads") ?? []), key].slice(-1000));
  return { name: file.name, size: file.size, key };
}

const renew = (keys) => callApi("uploads", { json: keys });

export function keepUploads() {
  const keep = () => {
    const keys = readFromTab("uploads");
    if (keys) renew(keys).catch(() => {}); // The next request says so if the server is gone.
  };
  keep();
  setInterval(keep, RENEWAL_PAUSE);
}

/** Sends the server those of the files that it lacks. */
export async function ensureUploaded(files) {
  if (!files.length) return;
  const missing = await renew(files.map(({ key }) => key));
  for (const { name, key } of files.filter((file) => missing.includes(file.key))) {
    if (!chosenFiles.has(key))
      throw new Refused(`The server no longer has ${name}. Remove it, and choose it again.`);
    if (!sending.has(key))
      sending.set(
        key,
        send(key).finally(() => sending.delete(key)),
      );
    await sending.get(key);
  }
}

async function send(key) {
  const file = chosenFiles.get(key);
  const body = await file.arrayBuffer().catch(() => {
    throw new Refused(`${file.name} cannot be read. If it has changed, choose it again.`);
  });
  await callApi(`uploads/${key}`, { method: "PUT", body });
}

/** As the server decodes it, which is the text in which it says where the entries stand. */
export async function textOf(file) {
  await ensureUploaded([file]);
  return callApi(`uploads/${file.key}`, { read: "text" });
}
