//! An editor that talks to the real program.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdin, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use serde_json::{Value as Json, json};

use crate::command_line::folder_with;

const PATIENCE: Duration = Duration::from_secs(60);

pub struct Editor {
    pub folder: tempfile::TempDir,
    /// Every message so far that is not the answer to a request.
    pub received: Vec<Json>,
    /// By URI.
    problems: BTreeMap<String, Vec<Json>>,
    texts: BTreeMap<String, String>,
    server: Child,
    input: ChildStdin,
    output: Receiver<Json>,
    count: u32,
}

pub fn framed(message: &Json) -> String {
    let text = message.to_string();
    format!("Content-Length: {}\r\n\r\n{text}", text.len())
}

fn read(output: &mut impl BufRead) -> Option<Json> {
    let mut header = String::new();
    output.read_line(&mut header).ok()?;
    let length: u64 = header.strip_prefix("Content-Length: ")?.trim().parse().ok()?;
    serde_json::from_reader(output.by_ref().take(2 + length)).ok()
}

impl Editor {
    pub fn with(files: &[(&str, &str)]) -> Self {
        let folder = folder_with(&Vec::from_iter(files.iter().map(|(path, text)| (*path, text.as_bytes()))));
        let mut command = Command::new(env!("CARGO_BIN_EXE_heatscope"));
        command.arg("lsp").current_dir(folder.path()).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut server = command.spawn().unwrap();
        let mut stream = BufReader::new(server.stdout.take().unwrap());
        let (sender, output) = mpsc::channel();
        std::thread::spawn(move || while read(&mut stream).is_some_and(|message| sender.send(message).is_ok()) {});
        let mut editor = Self {
            folder,
            received: Vec::new(),
            problems: BTreeMap::new(),
            texts: files.iter().map(|(path, text)| (path.to_string(), text.to_string())).collect(),
            input: server.stdin.take().unwrap(),
            server,
            output,
            count: 0,
        };
        editor.ask("initialize", json!({"rootUri": editor.uri(""), "capabilities": {}}));
        editor
    }

    /// With nothing escaped but `%`, as the most careless editor has it.
    pub fn uri(&self, path: &str) -> String {
        format!("file://{}/{}", self.folder.path().display(), path.replace('%', "%25"))
    }

    pub fn write(&mut self, bytes: &[u8]) {
        self.input.write_all(bytes).unwrap();
    }

    pub fn tell(&mut self, method: &str, params: Json) {
        self.write(framed(&json!({"jsonrpc": "2.0", "method": method, "params": params})).as_bytes());
    }

    pub fn next(&mut self) -> Json {
        let message = self.output.recv_timeout(PATIENCE).expect("a message");
        if message["method"] == "textDocument/publishDiagnostics" {
            let Json::Array(problems) = message["params"]["diagnostics"].clone() else { panic!("{message}") };
            self.problems.insert(message["params"]["uri"].as_str().unwrap().into(), problems);
        }
        message
    }

    /// The whole response.
    pub fn request(&mut self, method: &str, params: Json) -> Json {
        self.count += 1;
        self.write(framed(&json!({"jsonrpc": "2.0", "id": self.count, "method": method, "params": params})).as_bytes());
        loop {
            let message = self.next();
            if message["id"] == self.count {
                return message;
            }
            self.received.push(message);
        }
    }

    pub fn ask(&mut self, method: &str, params: Json) -> Json {
        let mut response = self.request(method, params);
        assert!(response.get("error").is_none(), "{response}");
        response["result"].take()
    }

    pub fn open(&mut self, path: &str) {
        let document = json!({"uri": self.uri(path), "languageId": "yaml", "version": 0, "text": self.texts[path]});
        self.tell("textDocument/didOpen", json!({"textDocument": document}));
    }

    /// The message for an edit that replaces `old`.
    pub fn change(&mut self, path: &str, old: &str, new: &str) -> String {
        assert!(self.texts[path].contains(old));
        self.texts.insert(path.into(), self.texts[path].replacen(old, new, 1));
        self.count += 1;
        let document = json!({"uri": self.uri(path), "version": self.count});
        let params = json!({"textDocument": document, "contentChanges": [{"text": self.texts[path]}]});
        framed(&json!({"jsonrpc": "2.0", "method": "textDocument/didChange", "params": params}))
    }

    pub fn edit(&mut self, path: &str, old: &str, new: &str) {
        let message = self.change(path, old, new);
        self.write(message.as_bytes());
    }

    /// The parameters for the place that `§` marks in a piece of the file.
    pub fn at(&self, path: &str, marked: &str) -> Json {
        let text = &self.texts[path];
        let before = &text[..text.find(&marked.replace('§', "")).unwrap() + marked.find('§').unwrap()];
        let character = before.rsplit('\n').next().unwrap().encode_utf16().count();
        json!({"textDocument": {"uri": self.uri(path)}, "position": {"line": before.matches('\n').count(), "character": character}})
    }

    /// `textDocument/METHOD` at a place, with further parameters.
    pub fn ask_at(&mut self, method: &str, path: &str, marked: &str, more: Json) -> Json {
        let mut params = self.at(path, marked);
        params.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
        self.ask(&format!("textDocument/{method}"), params)
    }

    /// `FILE:LINE`, with the file as the server spells it.
    pub fn place(&self, uri: &str, range: &Json) -> String {
        format!("{}:{}", uri.strip_prefix(&self.uri("")).unwrap(), range["start"]["line"].as_u64().unwrap() + 1)
    }

    pub fn places(&self, locations: &Json) -> Vec<String> {
        let place = |location: &Json| self.place(location["uri"].as_str().unwrap(), &location["range"]);
        locations.as_array().unwrap().iter().map(place).collect()
    }

    /// The errors as `FILE:LINE CODE`, once all that was sent has been analysed.
    pub fn errors(&mut self) -> Vec<String> {
        self.ask("workspace/symbol", json!({"query": "nothing"}));
        let mut errors = Vec::new();
        for (uri, problems) in &self.problems {
            for problem in problems.iter().filter(|problem| problem["severity"] == 1) {
                errors.push(format!("{} {}", self.place(uri, &problem["range"]), problem["code"].as_str().unwrap()));
            }
        }
        errors
    }

    /// The files after a workspace edit, whose edits are within lines.
    pub fn applied(&self, edit: &Json) -> BTreeMap<String, String> {
        let mut files = BTreeMap::new();
        for (uri, edits) in edit["changes"].as_object().unwrap() {
            let path = uri.strip_prefix(&self.uri("")).unwrap();
            let mut lines: Vec<Vec<u16>> =
                self.texts[path].split('\n').map(|line| line.encode_utf16().collect()).collect();
            let number =
                |edit: &Json, pointer: &str| edit["range"].pointer(pointer).unwrap().as_u64().unwrap() as usize;
            let mut edits = Vec::from_iter(edits.as_array().unwrap());
            edits.sort_by_key(|edit| std::cmp::Reverse(number(edit, "/start/character")));
            for edit in edits {
                let range = number(edit, "/start/character")..number(edit, "/end/character");
                lines[number(edit, "/start/line")].splice(range, edit["newText"].as_str().unwrap().encode_utf16());
            }
            files.insert(path.into(), String::from_utf16(&lines.join(&u16::from(b'\n'))).unwrap());
        }
        files
    }

    pub fn exit_status(&mut self) -> Option<i32> {
        self.tell("exit", Json::Null);
        self.server.wait().unwrap().code()
    }
}

impl Drop for Editor {
    fn drop(&mut self) {
        let _ = self.server.kill();
        let _ = self.server.wait();
    }
}
