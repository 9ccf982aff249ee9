// Starts `heatscope lsp`, and offers the commands.
import * as vscode from "vscode";
import { LanguageClient } from "vscode-languageclient/node";
import { PicturePanel } from "./panel";
import type { Deployments } from "./protocol";

/** By name and not by language, which other extensions change for templates. The server passes over other YAML. */
const FILES = { scheme: "file", pattern: "**/*.{yaml,yml,json,template,hot,env,j2,toml}" };

let client: LanguageClient | undefined;
let panel: PicturePanel | undefined;

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  const output = vscode.window.createOutputChannel("heatscope", { log: true });
  context.subscriptions.push(
    output,
    vscode.commands.registerCommand("heatscope.showPicture", () => showPicture(context.extensionUri)),
    vscode.commands.registerCommand("heatscope.chooseDeployment", chooseDeployment),
    vscode.commands.registerCommand("heatscope.restart", () => start(output)),
    vscode.window.onDidChangeActiveTextEditor(offerPicture),
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration("heatscope.path")) void start(output);
    }),
  );
  await start(output);
}

export async function deactivate(): Promise<void> {
  const stopping = client;
  client = undefined;
  if (stopping?.isRunning()) await stopping.dispose();
}

async function start(outputChannel: vscode.LogOutputChannel): Promise<void> {
  await deactivate();
  const command = vscode.workspace.getConfiguration("heatscope").get("path", "heatscope");
  const options = { documentSelector: [FILES], outputChannel, initializationOptions: { picture: true } };
  const starting = new LanguageClient("heatscope", { command, args: ["lsp"] }, options);
  starting.onNotification("heatscope/analysed", refresh);
  try {
    await starting.start();
  } catch {
    void explainFailure(command);
    return;
  }
  client = starting;
  await refresh();
}

async function refresh(): Promise<void> {
  panel?.act({ kind: "refresh" });
  await offerPicture();
}

async function explainFailure(command: string): Promise<void> {
  const message = "heatscope could not be started. Install the program, or set heatscope.path to where it is.";
  if (await vscode.window.showErrorMessage(`${message} It is now "${command}".`, "Open Settings")) {
    await vscode.commands.executeCommand("workbench.action.openSettings", "heatscope.path");
  }
}

async function deploymentsOf(document: vscode.TextDocument | undefined, choose?: string): Promise<Deployments> {
  if (!client || !document || !vscode.languages.match(FILES, document)) return { names: [], chosen: null };
  return client.sendRequest("heatscope/deployments", { uri: document.uri.toString(), choose });
}

/** Shows the button over templates and environments only. */
async function offerPicture(): Promise<void> {
  const { names } = await deploymentsOf(vscode.window.activeTextEditor?.document);
  await vscode.commands.executeCommand("setContext", "heatscope.isTemplate", names.length > 0);
}

function showPicture(home: vscode.Uri): void {
  if (panel) return panel.reveal();
  panel = new PicturePanel(home, FILES, () => client, () => (panel = undefined));
}

async function chooseDeployment(): Promise<void> {
  const document = vscode.window.activeTextEditor?.document ?? panel?.document;
  const { names, chosen } = await deploymentsOf(document);
  if (!names.length) {
    void vscode.window.showInformationMessage("Open a template or an environment first.");
    return;
  }
  const items = names.map((label) => ({ label, description: label === chosen ? "shown now" : undefined }));
  const picked = await vscode.window.showQuickPick(items, { title: "The deployment whose values are shown" });
  if (picked) await deploymentsOf(document, picked.label);
}
