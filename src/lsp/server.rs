//! What each message does.

use std::io::Write;
use std::panic::{AssertUnwindSafe, catch_unwind};

use lsp_server::{ErrorCode, Message, Notification, Request, Response};
use lsp_types as lsp;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::problems::Published;
use super::workspace::Workspace;
use super::{OpenDisk, assist, names, picture, uri};

#[derive(Clone, Copy, PartialEq)]
pub enum Stage {
    New,
    Running,
    ShutDown,
}

pub struct Server<Output> {
    pub output: Output,
    pub stage: Stage,
    /// Whether something has changed since the last analysis.
    pub is_outdated: bool,
    workspace: Workspace,
    published: Published,
    /// The editor's `initialize` parameters, left as JSON so that a field in an odd form does not refuse them all.
    client: Value,
    refreshes_sent: u64,
    has_failed: bool,
}

struct Refusal {
    code: ErrorCode,
    message: String,
}

impl Refusal {
    fn new(code: ErrorCode, message: impl Into<String>) -> Self {
        Self { code, message: message.into() }
    }
}

fn parse<Params: DeserializeOwned>(params: Value) -> Result<Params, Refusal> {
    // serde's own words may quote the text of a template.
    serde_json::from_value(params)
        .map_err(|_| Refusal::new(ErrorCode::InvalidParams, "The parameters do not fit the method."))
}

fn capabilities() -> Value {
    json!({
        "positionEncoding": "utf-16",
        // Whole texts, so that the next edit makes good a message that was lost.
        "textDocumentSync": {"openClose": true, "change": lsp::TextDocumentSyncKind::FULL, "save": true},
        "hoverProvider": true,
        "completionProvider": {"triggerCharacters": ["!"]},
        "definitionProvider": true,
        "referencesProvider": true,
        "renameProvider": {"prepareProvider": true},
        "codeActionProvider": {"codeActionKinds": [lsp::CodeActionKind::QUICKFIX]},
        "documentSymbolProvider": {"label": "heatscope"},
        "workspaceSymbolProvider": true,
        "inlayHintProvider": true,
        "workspace": {"workspaceFolders": {"supported": true, "changeNotifications": true}},
    })
}

impl<Output: Write> Server<Output> {
    pub fn new(output: Output, open_disk: OpenDisk) -> Self {
        Self {
            output,
            stage: Stage::New,
            is_outdated: false,
            workspace: Workspace::new(open_disk),
            published: Published::default(),
            client: Value::Null,
            refreshes_sent: 0,
            has_failed: false,
        }
    }

    /// An editor that has gone also closes the input, which ends the server.
    pub fn send(&mut self, message: impl Into<Message>) {
        let _ = message.into().write(&mut self.output);
    }

    fn notify(&mut self, method: &str, params: impl Serialize) {
        self.send(Notification::new(method.into(), params));
    }

    fn tell(&mut self, typ: lsp::MessageType, message: String) {
        self.notify("window/showMessage", lsp::ShowMessageParams { typ, message });
    }

    fn client_has(&self, capability: &str) -> bool {
        self.client["capabilities"].pointer(capability) == Some(&Value::Bool(true))
    }

    /// `None` after a panic. The open texts are kept, and the analyses, which may be half made, are not.
    fn guarded<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> Option<T> {
        let outcome = catch_unwind(AssertUnwindSafe(|| work(self)));
        if outcome.is_err() {
            self.workspace.projects.iter_mut().for_each(|project| project.sessions.clear());
            if !std::mem::replace(&mut self.has_failed, true) {
                let message =
                    "heatscope has met a fault of its own, so problems may be missing. Its log has the place.";
                self.tell(lsp::MessageType::ERROR, message.into());
            }
        }
        outcome.ok()
    }

    pub fn look_at_disk(&mut self) {
        self.guarded(|server| {
            for project in &mut server.workspace.projects {
                server.is_outdated |= project.catch_up();
            }
        });
    }

    pub fn analyze(&mut self) {
        if !std::mem::take(&mut self.is_outdated) || self.stage != Stage::Running {
            return;
        }
        self.guarded(|server| server.workspace.analyze());
        let news = self.guarded(|server| server.published.update(&server.workspace.projects));
        for file in news.unwrap_or_default() {
            self.notify("textDocument/publishDiagnostics", file);
        }
        // An edit to one file changes the conditions of others.
        if self.client_has("/workspace/inlayHint/refreshSupport") {
            self.refreshes_sent += 1;
            let id = format!("hints-{}", self.refreshes_sent).into();
            self.send(Request::new(id, "workspace/inlayHint/refresh".into(), ()));
        }
        if self.client["initializationOptions"]["picture"] == true {
            self.notify("heatscope/analysed", ());
        }
    }

    pub fn take_request(&mut self, Request { id, method, params }: Request) {
        self.analyze();
        let answer = self.guarded(|server| server.answer(&method, params));
        self.is_outdated |= answer.is_none();
        self.send(
            match answer.unwrap_or_else(|| Err(Refusal::new(ErrorCode::InternalError, "heatscope has met a fault."))) {
                Ok(result) => Response::new_ok(id, result),
                Err(Refusal { code, message }) => Response::new_err(id, code as i32, message),
            },
        );
    }

    fn answer(&mut self, method: &str, params: Value) -> Result<Value, Refusal> {
        match (self.stage, method) {
            (Stage::New, "initialize") => return Ok(self.initialize(params)),
            (Stage::New, _) => return Err(Refusal::new(ErrorCode::ServerNotInitialized, "Send `initialize` first.")),
            (Stage::ShutDown, _) => return Err(Refusal::new(ErrorCode::InvalidRequest, "The server has shut down.")),
            (Stage::Running, _) => {}
        }
        let has_snippets = self.client_has("/textDocument/completion/completionItem/snippetSupport");
        let workspace = &mut self.workspace;
        Ok(match method {
            "textDocument/hover" => json!(assist::hover(workspace, parse(params)?)),
            "textDocument/completion" => json!(assist::completion(workspace, parse(params)?, has_snippets)),
            "textDocument/definition" => json!(assist::definition(workspace, parse(params)?)),
            "textDocument/codeAction" => json!(assist::fixes(workspace, parse(params)?)),
            "textDocument/inlayHint" => json!(assist::inlay_hints(workspace, parse(params)?)),
            "textDocument/documentSymbol" => json!(assist::symbols(workspace, parse(params)?)),
            "workspace/symbol" => json!(assist::workspace_symbols(workspace, parse(params)?)),
            "textDocument/references" => json!(names::references(workspace, parse(params)?)),
            "textDocument/prepareRename" => json!(names::prepare_rename(workspace, parse(params)?)),
            "textDocument/rename" => json!(self.rename(parse(params)?)?),
            "heatscope/picture" => json!(picture::draw(workspace, parse(params)?)),
            "heatscope/deployments" => {
                let params: picture::DeploymentsParams = parse(params)?;
                self.is_outdated |= params.chooses();
                json!(picture::deployments(workspace, params))
            }
            "shutdown" => {
                self.stage = Stage::ShutDown;
                Value::Null
            }
            _ => return Err(Refusal::new(ErrorCode::MethodNotFound, "heatscope does not answer that method now.")),
        })
    }

    fn initialize(&mut self, params: Value) -> Value {
        let folders = params["workspaceFolders"].as_array().into_iter().flatten().map(|folder| &folder["uri"]);
        let uris = folders.chain([&params["rootUri"]]).filter_map(|uri| uri.as_str()?.parse().ok());
        self.workspace.folders = uris.filter_map(|uri| uri::to_path(&uri)).collect();
        self.client = params;
        self.stage = Stage::Running;
        json!({"capabilities": capabilities(), "serverInfo": {"name": "heatscope", "version": env!("CARGO_PKG_VERSION")}})
    }

    fn rename(&mut self, params: lsp::RenameParams) -> Result<lsp::WorkspaceEdit, Refusal> {
        // It looks at the disk, and may find something to publish.
        self.is_outdated = true;
        let renaming = names::rename(&mut self.workspace, params);
        let renaming = renaming.map_err(|reason| Refusal::new(ErrorCode::RequestFailed, reason))?;
        if let Some(remark) = renaming.remark {
            self.tell(lsp::MessageType::WARNING, remark);
        }
        Ok(renaming.edit)
    }

    pub fn take_notification(&mut self, Notification { method, params }: Notification) {
        if self.stage != Stage::Running {
            return;
        }
        if let Some(Err(refusal)) = self.guarded(|server| server.apply(&method, params)) {
            let message = format!("{method}: {}", refusal.message);
            self.notify("window/logMessage", lsp::LogMessageParams { typ: lsp::MessageType::WARNING, message });
        }
    }

    fn apply(&mut self, method: &str, params: Value) -> Result<(), Refusal> {
        let workspace = &mut self.workspace;
        match method {
            "textDocument/didOpen" => {
                self.is_outdated = true;
                let document = parse::<lsp::DidOpenTextDocumentParams>(params)?.text_document;
                workspace.open(document).map_err(|reason| Refusal::new(ErrorCode::RequestFailed, reason))?;
            }
            "textDocument/didChange" => {
                self.is_outdated = true;
                workspace.change(parse(params)?);
            }
            "textDocument/didClose" => {
                self.is_outdated = true;
                workspace.close(&parse::<lsp::DidCloseTextDocumentParams>(params)?.text_document.uri);
            }
            "textDocument/didSave" | "workspace/didChangeWatchedFiles" => self.look_at_disk(),
            "workspace/didChangeWorkspaceFolders" => {
                let event = parse::<lsp::DidChangeWorkspaceFoldersParams>(params)?.event;
                let path = |folder: &lsp::WorkspaceFolder| uri::to_path(&folder.uri);
                workspace.folders.retain(|folder| event.removed.iter().filter_map(path).all(|gone| gone != *folder));
                workspace.folders.extend(event.added.iter().filter_map(path));
            }
            _ => {}
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_is_told_once_and_the_next_request_is_answered() {
        let mut server = Server::new(Vec::new(), Box::new(|_| panic!("a fault")));
        server.take_request(Request::new(1.into(), "initialize".into(), json!({})));
        let uri = uri::from_path(&std::env::temp_dir().join("a.yaml"));
        for _ in 0..2 {
            let document = json!({"uri": uri, "languageId": "yaml", "version": 1, "text": ""});
            server
                .take_notification(Notification::new("textDocument/didOpen".into(), json!({"textDocument": document})));
        }
        server.take_request(Request::new(2.into(), "workspace/symbol".into(), json!({"query": ""})));
        let output = String::from_utf8(server.output).unwrap();
        assert_eq!(output.matches("a fault of its own").count(), 1, "{output}");
        assert!(output.ends_with(r#""id":2,"result":[]}"#), "{output}");
    }
}
