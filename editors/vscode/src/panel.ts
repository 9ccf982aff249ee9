// The picture beside the text. The server keeps what is shown and selected; this only carries messages.
import * as vscode from "vscode";
import type { LanguageClient } from "vscode-languageclient/node";
import type { Action, FromWebview, Picture, Surface, ToWebview } from "./protocol";

export class PicturePanel {
  /** The file whose deployment is drawn. */
  document: vscode.TextDocument | undefined;
  private column = vscode.ViewColumn.One;
  private readonly panel: vscode.WebviewPanel;
  private surface: Surface | undefined;
  private waiting: Action[] = [];
  private isAsking = false;
  /** The cursor then moves because of a click in the picture, which needs no answer. */
  private isRevealing = false;
  private isClosed = false;

  constructor(
    home: vscode.Uri,
    private readonly files: vscode.DocumentSelector,
    private readonly client: () => LanguageClient | undefined,
    onClose: () => void,
  ) {
    const localResourceRoots = ["out", "media"].map((folder) => vscode.Uri.joinPath(home, folder));
    const place = { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true };
    this.panel = vscode.window.createWebviewPanel("heatscope.picture", "heatscope", place, { enableScripts: true, localResourceRoots });
    this.panel.webview.html = page(this.panel.webview, home);
    const listeners = [
      this.panel.webview.onDidReceiveMessage(({ action, surface }: FromWebview) => {
        this.surface = surface;
        this.act(action);
      }),
      vscode.window.onDidChangeActiveTextEditor((editor) => this.follow(editor)),
      vscode.window.onDidChangeTextEditorSelection(({ textEditor }) => {
        if (textEditor === vscode.window.activeTextEditor) this.follow(textEditor);
      }),
    ];
    this.panel.onDidDispose(() => {
      this.isClosed = true;
      for (const listener of listeners) listener.dispose();
      onClose();
    });
    this.follow(vscode.window.activeTextEditor);
  }

  reveal(): void {
    this.panel.reveal(undefined, true);
  }

  /** One question is out at a time, and of those that typing piles up only the last is asked. */
  act(action: Action): void {
    if (action.kind === "refresh" || action.kind === "cursor") {
      this.waiting = this.waiting.filter(({ kind }) => kind !== action.kind);
    }
    this.waiting.push(action);
    if (!this.isAsking) void this.askAll();
  }

  private follow(editor: vscode.TextEditor | undefined): void {
    if (!editor || this.isRevealing || !vscode.languages.match(this.files, editor.document)) return;
    this.document = editor.document;
    this.column = editor.viewColumn ?? this.column;
    const { line, character } = editor.selection.active;
    this.act({ kind: "cursor", position: { line, character } });
  }

  private async askAll(): Promise<void> {
    this.isAsking = true;
    while (!this.isClosed && this.surface && this.panel.visible) {
      const action = this.waiting.shift();
      if (!action) break;
      const message = await this.ask(action).catch((error: unknown) => ({ notice: `The picture could not be drawn. ${String(error)}` }));
      if (!this.isClosed) void this.panel.webview.postMessage(message);
    }
    this.isAsking = false;
  }

  private async ask(action: Action): Promise<ToWebview> {
    const client = this.client();
    if (!client) return { notice: "The heatscope program is not running." };
    const uri = this.document?.uri.toString();
    const picture = uri && (await client.sendRequest<Picture | null>("heatscope/picture", { uri, action, ...this.surface }));
    if (!picture) return { notice: "Open a Heat or CloudFormation template to see its picture." };
    if (picture.reveal) await this.select(client.protocol2CodeConverter.asLocation(picture.reveal));
    return { picture };
  }

  private async select({ uri, range }: vscode.Location): Promise<void> {
    this.isRevealing = true;
    try {
      const editor = await vscode.window.showTextDocument(uri, { selection: range, viewColumn: this.column, preserveFocus: true });
      // It may have taken the place of the last document's tab.
      this.document = editor.document;
    } finally {
      this.isRevealing = false;
    }
  }
}

/** Only the extension's own script and style sheet load. Nothing inline runs, and nothing can be fetched. */
function page(webview: vscode.Webview, home: vscode.Uri): string {
  const address = (path: string) => webview.asWebviewUri(vscode.Uri.joinPath(home, path)).toString();
  const policy = `default-src 'none'; script-src ${webview.cspSource}; style-src ${webview.cspSource}; base-uri 'none'; form-action 'none'`;
  return `<!doctype html>
<html lang="en">
  <head>
    <meta charset="utf-8">
    <meta http-equiv="Content-Security-Policy" content="${policy}">
    <link rel="stylesheet" href="${address("media/picture.css")}">
  </head>
  <body>
    <header>
      <nav id="views" aria-label="Views"></nav>
      <nav id="tools" aria-label="Zoom"></nav>
    </header>
    <nav id="trail" aria-label="Nested stacks"></nav>
    <p id="notice" role="status"></p>
    <main tabindex="0" aria-label="Picture"></main>
    <script src="${address("out/picture.js")}"></script>
  </body>
</html>`;
}
