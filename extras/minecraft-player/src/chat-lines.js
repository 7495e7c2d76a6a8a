// Servers kick for the section sign and for control characters; half a surrogate pair and
// direction overrides only garble the line.
const FORBIDDEN = /§[0-9a-fk-or]?|[\p{Cc}\p{Cs}\u202a-\u202e\u2066-\u2069]/gu;

/**
 * Turns text into lines that are safe to send, none of them a command.
 * @param {string} text
 * @param {number} limit In UTF-16 units, as Minecraft counts.
 */
export function chatLines(text, limit) {
  const paragraphs = text
    .split(/[\r\n]+/)
    .map((line) => line.replaceAll("\t", " ").replace(FORBIDDEN, "").replace(/\s+/g, " ").trim());
  if (paragraphs.some((line) => line.startsWith("/"))) {
    throw new Error('Commands are not allowed: no line may start with "/". Nothing was said.');
  }
  const lines = paragraphs.flatMap((paragraph) => wrap(paragraph, limit));
  if (lines.length === 0) throw new Error("There is nothing to say.");
  return lines;
}

/**
 * @param {string} paragraph
 * @param {number} limit
 */
function wrap(paragraph, limit) {
  const lines = [];
  let rest = paragraph;
  while (rest) {
    const end = cutPoint(rest, limit);
    lines.push(rest.slice(0, end));
    // A cut just before a slash would make the next line a command.
    rest = rest.slice(end).replace(/^[ /]+/, "");
  }
  return lines;
}

/**
 * @param {string} text
 * @param {number} limit
 */
function cutPoint(text, limit) {
  if (text.length <= limit) return text.length;
  const space = text.lastIndexOf(" ", limit);
  if (space > limit / 2) return space;
  const splitsPair = (text.codePointAt(limit - 1) ?? 0) > 0xffff;
  return splitsPair ? limit - 1 : limit;
}
