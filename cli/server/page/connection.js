"use strict";
// One game's WebSocket. It reconnects by itself after a break, and delivers no message once it has been closed.

const RETRY = { first: 500, last: 4000 }; // milliseconds
const TAB = String(Math.random()); // by which the server tells this tab from another that has the same game open

class Connection {
  // `hear` is given each message, and also { kind: "trouble" } whenever the connection is down and being tried again.
  constructor(greeting, hear) {
    Object.assign(this, { greeting, hear, wait: RETRY.first, ended: new AbortController() });
    this.open();
  }

  open() {
    const socket = (this.socket = new WebSocket(`ws://${location.host}/live`));
    const on = (event, listener) => socket.addEventListener(event, listener, { signal: this.ended.signal });
    let trouble = "The connection is down.";
    on("open", () => socket.send(JSON.stringify({ ...this.greeting, tab: TAB })));
    on("message", ({ data }) => {
      const told = JSON.parse(data);
      if (told.kind === "turned away" && told.passing) return (trouble = told.words);
      if (told.kind === "turned away") this.close();
      if (told.kind === "welcome") {
        this.greeting = told.key ? { do: "resume", key: told.key } : { do: "watch", code: told.code };
        this.wait = RETRY.first;
      }
      this.hear(told);
    });
    // Firefox closes the socket as soon as a reload starts, so a break is reported only once it has lasted.
    on("close", () => {
      this.retry = setTimeout(() => {
        this.open();
        this.hear({ kind: "trouble", words: `${trouble} Trying again…` });
      }, this.wait);
      this.wait = Math.min(2 * this.wait, RETRY.last);
    });
  }

  // Returns whether the request could be sent.
  send(request) {
    const isOpen = this.socket.readyState === WebSocket.OPEN;
    if (isOpen) this.socket.send(JSON.stringify(request));
    return isOpen;
  }

  close() {
    this.ended.abort();
    clearTimeout(this.retry);
    this.socket.close();
  }
}
