/** @typedef {{ speaker: string, text: string }} Speech */

/**
 * @typedef {object} Line
 * @property {string} shown The whole line, as a player would see it.
 * @property {string} [sender] Its author, when the server vouches for one.
 * @property {string} [content] The author's words, when the server sends them apart.
 */

// Anchored, unlike mineflayer's own patterns, which take "[Server] hello" for a player's words.
const PUBLIC = /^<([^\s<>]+)> (.+)$/s;
const WHISPERS = [/^([^\s<>]+) whispers(?: to you)?: (.+)$/s, /^\[(\S+) -> (?:me|you)\] (.+)$/is];

/**
 * Reports what other players say to the bot.
 * @param {import("mineflayer").Bot} bot
 * @param {(speech: Speech) => void} report
 */
export function listen(bot, report) {
  /** @type {(message: { with?: object[] }, position: string, uuid?: string) => void} */
  const hear = (message, position, uuid) => {
    if (position === "game_info") return;
    const sender = Object.values(bot.players).find((player) => uuid && player.uuid === uuid);
    const line = {
      shown: message.toString(),
      sender: sender?.username,
      content: message.with?.at(-1)?.toString(),
    };
    const speech = addressed(line, bot.username, Object.keys(bot.players));
    if (speech) report(speech);
  };
  // mineflayer's types leave out the sender and the parts of a message.
  /** @type {NodeJS.EventEmitter} */ (bot).on("message", hear);
}

/**
 * @param {Line} line
 * @param {string} me
 * @param {string[]} online
 * @returns {Speech | undefined}
 */
export function addressed({ shown, sender, content }, me, online) {
  const whisper = WHISPERS.map((pattern) => pattern.exec(shown)).find(Boolean);
  const match = whisper ?? PUBLIC.exec(shown);
  const speaker = sender ?? match?.[1];
  const text = sender ? (content ?? match?.[2] ?? shown) : match?.[2];
  const others = online.filter((name) => name !== me);
  if (!speaker || !text || !others.includes(speaker)) return undefined;

  const named = text.toLowerCase().split(/\W+/).includes(me.toLowerCase());
  // A team prefix hides a whisper from the patterns, but it still ends the same way.
  const whispered = whisper || shown.endsWith(` whispers to you: ${text}`);
  return whispered || named || others.length === 1 ? { speaker, text } : undefined;
}
