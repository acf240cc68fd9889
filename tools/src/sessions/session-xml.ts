import { parseXml, XmlElement as ParsedElement } from '@rgrove/parse-xml';
import XMLBuilder from 'fast-xml-builder';
import { messageOf, TestError } from '../errors.js';

export interface XmlElement {
  name: string;
  attributes: Record<string, string | undefined>;
  children: XmlElement[];
}

const DOCTYPE = '<!DOCTYPE why3session PUBLIC "-//Why3//proof session v5//EN"\n"http://why3.lri.fr/why3session.dtd">';

function fromParsed({ name, attributes, children }: ParsedElement): XmlElement {
  return { name, attributes, children: children.filter((child) => child instanceof ParsedElement).map(fromParsed) };
}

function toOrdered({ name, attributes, children }: XmlElement): object {
  return { [name]: children.map(toOrdered), ':@': { ...attributes } };
}

/** The parser expands no entity that a document defines. */
export function readSession(xml: string, label: string): XmlElement {
  try {
    const { root } = parseXml(xml);
    if (root?.name !== 'why3session') throw new Error('it is not a Why3 session');
    return fromParsed(root);
  } catch (error) {
    const [problem = ''] = messageOf(error).split('\n');
    throw new TestError(`The session ${label} is damaged: ${problem}. Make it again with update-session-test.`);
  }
}

/** In the layout of upstream's cleaner, so that switching runners changes no recorded file. */
export function writeSession(root: XmlElement, original = ''): string {
  const layout = { format: true, indentBy: '  ', suppressEmptyNode: true, maxNestedTags: Infinity };
  const builder = new XMLBuilder({ ...layout, preserveOrder: true, ignoreAttributes: false, attributeNamePrefix: '' });
  const body = builder
    .build([toOrdered(root)])
    .trim()
    .replaceAll('/>', ' />')
    .replaceAll('&apos;', "'");
  const doctype = /<!DOCTYPE[^>]*>/.exec(original)?.[0] ?? DOCTYPE;
  return `<?xml version='1.0' encoding='UTF-8'?>\n${doctype}\n${body}\n`;
}

export function childrenNamed(element: XmlElement, name: string): XmlElement[] {
  return element.children.filter((child) => child.name === name);
}

export function descendantsNamed(element: XmlElement, name: string): XmlElement[] {
  return element.children.flatMap((child) => [
    ...(child.name === name ? [child] : []),
    ...descendantsNamed(child, name),
  ]);
}
