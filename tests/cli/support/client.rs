//! Talks to a running server in raw JSON-RPC, so that a test can also say what no SDK would.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdin, ChildStdout, Stdio};

use serde_json::{Value, json};

use crate::support::Repo;

pub struct Client {
    /// Its directory lives as long as this.
    _repo: Repo,
    child: Child,
    input: Option<ChildStdin>,
    output: BufReader<ChildStdout>,
    next_id: u64,
    pub notifications: Vec<Value>,
}

impl Client {
    /// After the handshake.
    pub fn start(repo: &Repo, options: &[&str]) -> Self {
        Self::start_with(repo, options, json!({}))
    }

    pub fn start_with(repo: &Repo, options: &[&str], capabilities: Value) -> Self {
        let mut client = Self::spawn(repo, options);
        let hello = json!({"protocolVersion": "2025-06-18", "capabilities": capabilities, "clientInfo": {"name": "test", "version": "1"}});
        assert_eq!(client.request("initialize", hello)["result"]["serverInfo"]["name"], "git-ctx");
        client.send_line(r#"{"jsonrpc": "2.0", "method": "notifications/initialized"}"#);
        client
    }

    pub fn spawn(repo: &Repo, options: &[&str]) -> Self {
        let mut command = repo.ctx_command(&[&["mcp", "serve"], options].concat());
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let (input, output) = (child.stdin.take(), BufReader::new(child.stdout.take().unwrap()));
        Self { _repo: repo.clone(), child, input, output, next_id: 0, notifications: Vec::new() }
    }

    pub fn send_line(&mut self, line: &str) {
        writeln!(self.input.as_mut().unwrap(), "{line}").unwrap();
    }

    /// Gives its id.
    pub fn send(&mut self, method: &str, params: Value) -> u64 {
        self.next_id += 1;
        self.send_line(
            &json!({"jsonrpc": "2.0", "id": self.next_id, "method": method, "params": params}).to_string(),
        );
        self.next_id
    }

    /// Every line of stdout must be protocol.
    pub fn receive(&mut self) -> Value {
        let mut line = String::new();
        self.output.read_line(&mut line).unwrap();
        let message: Value = serde_json::from_str(&line).unwrap_or_else(|_| panic!("no message: `{line}`"));
        assert_eq!(message["jsonrpc"], "2.0");
        message
    }

    pub fn response(&mut self) -> Value {
        loop {
            match self.receive() {
                note if note.get("method").is_some() => self.notifications.push(note),
                response => return response,
            }
        }
    }

    pub fn request(&mut self, method: &str, params: Value) -> Value {
        let (id, response) = (self.send(method, params), self.response());
        assert_eq!(response["id"], id, "{response}");
        response
    }

    /// The reply's one text, or that of its error.
    pub fn try_call(&mut self, tool: &str, arguments: Value) -> Result<String, String> {
        let response = self.request("tools/call", json!({"name": tool, "arguments": arguments}));
        assert_eq!(response["result"]["content"].as_array().map(Vec::len), Some(1), "{response}");
        let text = response["result"]["content"][0]["text"].as_str().unwrap().to_owned();
        if response["result"]["isError"] == true { Err(text) } else { Ok(text) }
    }

    #[track_caller]
    pub fn json(&mut self, tool: &str, arguments: Value) -> Value {
        serde_json::from_str(&self.try_call(tool, arguments).unwrap()).unwrap()
    }

    #[track_caller]
    pub fn refuses(&mut self, tool: &str, arguments: Value, words: &str) {
        let error = self.try_call(tool, arguments).unwrap_err();
        assert!(error.contains(words), "wanted `{words}` in: {error}");
    }

    /// Closes stdin, and gives the exit code.
    pub fn close(&mut self) -> Option<i32> {
        self.input = None;
        self.child.wait().unwrap().code()
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        self.close();
    }
}
