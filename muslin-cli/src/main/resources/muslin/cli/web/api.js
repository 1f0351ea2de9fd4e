// Talks to the fabric.
import {byId} from "./dom.js";

const NOTICE_MS = 6000;
const token = new URLSearchParams(location.search).get("token");
let noticeTimer;

export const mayChange = token !== null;

async function request(method, path, parameters) {
    const headers = method === "GET" ? {} : {Authorization: `Bearer ${token}`};
    const response = await fetch(`api/${path}?${new URLSearchParams(parameters)}`, {method, headers});
    if (!response.ok) {
        throw new Error(await response.text());
    }
    return response;
}

export async function read(path, parameters = {}) {
    return (await request("GET", path, parameters)).json();
}

// A refusal is shown, and gives null.
export async function change(method, path, parameters) {
    try {
        return await request(method, path, parameters);
    } catch (failure) {
        notify(failure.message);
        return null;
    }
}

export function notify(text) {
    Object.assign(byId("notice"), {textContent: text, hidden: false});
    clearTimeout(noticeTimer);
    noticeTimer = setTimeout(() => byId("notice").hidden = true, NOTICE_MS);
}
