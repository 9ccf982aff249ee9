// The list of suggestions. Tab takes its first entry; Enter takes only a highlighted one, and otherwise starts a line.
import {
  type Completion,
  type CompletionContext,
  type CompletionResult,
  acceptCompletion,
  autocompletion,
  currentCompletions,
  insertCompletionText,
  selectedCompletionIndex,
  setSelectedCompletion,
} from "@codemirror/autocomplete";
import { type Extension, Prec, type Text } from "@codemirror/state";
import { EditorView, keymap } from "@codemirror/view";
import { type Completion as Item, type Completions, offsetsOf } from "./answers";
import { addPair } from "./brackets";

interface Suggestion extends Completion {
  startsHighlighted: boolean;
}

function suggestion({ label, detail, insert, closer }: Item, startsHighlighted: boolean): Suggestion {
  function apply(view: EditorView, _completion: Completion, from: number, to: number): void {
    const end = from + insert.length;
    const effects = closer ? addPair.of({ opener: from, closer: end, isCompleted: true }) : [];
    view.dispatch({ ...insertCompletionText(view.state, insert + closer, from, to), selection: { anchor: end }, effects });
  }
  return { label, detail, apply, startsHighlighted };
}

/** The first entry of an open list in which none is highlighted. */
function unhighlightedFirst({ state }: EditorView): Suggestion | undefined {
  return selectedCompletionIndex(state) === null ? (currentCompletions(state)[0] as Suggestion | undefined) : undefined;
}

function acceptFirst(view: EditorView): boolean {
  if (unhighlightedFirst(view)) view.dispatch({ effects: setSelectedCompletion(0) });
  return acceptCompletion(view);
}

export function completion(ask: (doc: Text, offset: number) => Promise<Completions | null>): Extension {
  async function complete(context: CompletionContext): Promise<CompletionResult | null> {
    const { explicit, pos, state } = context;
    if (!explicit && !context.matchBefore(/\w:?:?/)) return null;
    const found = await ask(state.doc, pos);
    if (!found) return null;
    const offered = found.items.filter((item) => explicit || item.is_likely);
    return { ...offsetsOf(state.doc, found.range), options: offered.map((item) => suggestion(item, explicit || item.is_needed)) };
  }

  return [
    autocompletion({ override: [complete], icons: false, selectOnOpen: false, interactionDelay: 0 }),
    EditorView.updateListener.of(({ view }) => {
      if (unhighlightedFirst(view)?.startsHighlighted) view.dispatch({ effects: setSelectedCompletion(0) });
    }),
    Prec.high(keymap.of([{ key: "Tab", run: acceptFirst }])),
  ];
}
