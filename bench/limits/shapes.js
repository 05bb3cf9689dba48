/** Exactly `bytes` of UTF-8: `unit` over and over between a head and a tail. */
export function filled(bytes, unit, head = "", tail = "") {
  const room = bytes - Buffer.byteLength(head + tail);
  const size = Buffer.byteLength(unit);
  return head + unit.repeat(Math.floor(room / size)) + " ".repeat(room % size) + tail;
}

export const SENTENCE = "The pressure of a gas rises when its volume falls, at 300 K.";

export const SHAPES = {
  "one huge line": `${SENTENCE} `,
  "tiny lines": "a\n",
  "Chinese and Russian": "气体的体积减小时压力升高。Давление газа растёт.\n",
  "one word": "a",
  "block quote": `> ${SENTENCE}\n`,
  "blank lines": " \r\n",
};
