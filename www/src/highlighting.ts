// Colours for YAML, and for Jinja sources, whose tags would throw the YAML parser off for the rest of the file.
import { yaml } from "@codemirror/lang-yaml";
import { HighlightStyle, foldService, syntaxHighlighting } from "@codemirror/language";
import { EditorState, type Extension } from "@codemirror/state";
import { Decoration, MatchDecorator, ViewPlugin, type ViewUpdate } from "@codemirror/view";
import { tags } from "@lezer/highlight";

const parsed: Extension = [
  yaml(),
  syntaxHighlighting(
    HighlightStyle.define([
      { tag: tags.propertyName, class: "token-key" },
      { tag: [tags.string, tags.special(tags.string)], class: "token-string" },
      { tag: tags.comment, class: "token-comment" },
      { tag: [tags.typeName, tags.labelName, tags.keyword, tags.meta], class: "token-tag" },
      { tag: [tags.separator, tags.punctuation, tags.bracket], class: "token-punctuation" },
    ]),
  ),
];

const KINDS = ["tag", "comment", "key"].map((kind) => Decoration.mark({ class: `token-${kind}` }));

const tokens = new MatchDecorator({
  regexp: /(\{%.{0,400}?%\}|\{\{.{0,400}?\}\})|(\{#.*|(?<!\S)#.*)|([\w:.-]{1,200}(?=:(?:\s|$)))/g,
  decoration: (match) => KINDS[match.slice(1).findIndex(Boolean)] ?? null,
});

const byLine: Extension = [
  ViewPlugin.define(
    (view) => ({
      marks: tokens.createDeco(view),
      update(update: ViewUpdate) {
        this.marks = tokens.updateDeco(update, this.marks);
      },
    }),
    { decorations: (plugin) => plugin.marks },
  ),
  EditorState.languageData.of(() => [{ commentTokens: { line: "#" } }]),
  foldService.of(({ doc }, start, from) => {
    // Blank lines, comments and Jinja's statements neither open a block nor end one.
    const indent = (text: string): number => (/^\s*($|#|\{[%#])/.test(text) ? -1 : text.search(/\S/));
    const first = doc.lineAt(start);
    const outer = indent(first.text);
    let to = from;
    for (let number = first.number + 1; outer >= 0 && number <= doc.lines; number++) {
      const line = doc.line(number);
      if (indent(line.text) > outer) to = line.to;
      else if (indent(line.text) >= 0) break;
    }
    return to > from ? { from, to } : null;
  }),
];

export function highlighting(path: string): Extension {
  return /\.j2(\.|$)/.test(path) ? byLine : parsed;
}
