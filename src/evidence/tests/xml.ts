import { XMLParser, XMLValidator } from "fast-xml-parser";

const ENTITIES: Record<string, string> = { amp: "&", lt: "<", gt: ">", quot: '"', apos: "'" };

/** Each element is an array, an attribute is `@name` and text is `#text`. Null if the XML is not whole. */
export function parseXml<Root>(xml: string, unparsed: string[]): Root | null {
  try {
    if (XMLValidator.validate(xml) !== true) return null;
    return new XMLParser({
      ignoreAttributes: false,
      attributeNamePrefix: "@",
      alwaysCreateTextNode: true,
      parseTagValue: false,
      processEntities: false,
      stopNodes: unparsed.map((name) => `*.${name}`),
      isArray: (_name, _path, _leaf, isAttribute) => !isAttribute,
    }).parse(xml);
  } catch {
    return null;
  }
}

/** The parser's own decoding gives up on a report with very many entities, and only a few values are needed. */
export function decode(value = ""): string {
  return value.replace(/&(#x[\da-fA-F]{1,5}|#\d{1,6}|[a-z]+);/g, (whole, name: string) =>
    name.startsWith("#") ? String.fromCodePoint(Number(`0${name.slice(1)}`)) : (ENTITIES[name] ?? whole),
  );
}
