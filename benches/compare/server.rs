//! A warm MCP server beside the one-shot command, and its memory over many calls.

use std::io::{self, BufRead, BufReader, Write};
use std::process::{Child, ChildStdin, ChildStdout, Stdio};
use std::time::Instant;

use serde_json::{Value, json};

use crate::measure::{measure, median};
use crate::scratch::{OURS, Scratch};

const RUNS: usize = 51;
const CALLS: usize = 10_000;
/// Memory is first read after so many calls, by when each has been made once.
const SETTLING_CALLS: usize = 1_000;
const SYMBOLS: usize = 200;

struct Server {
    child: Child,
    input: ChildStdin,
    output: BufReader<ChildStdout>,
}

/// Gives its findings as sentences.
pub fn run(scratch: &Scratch, task: &str) -> io::Result<String> {
    let ids = |arguments: &[&str]| {
        let answer: Value =
            serde_json::from_str(&scratch.text(OURS, &[arguments, &["--format=json"]].concat())?)?;
        let symbols = answer["symbols"].as_array().into_iter().flatten();
        io::Result::Ok(
            symbols.filter_map(|symbol| Some(symbol["id"].as_str()?.to_owned())).collect::<Vec<_>>(),
        )
    };
    let best = ids(&["context", task])?
        .into_iter()
        .next()
        .ok_or_else(|| io::Error::other("the task matches no symbol"))?;
    let (mut pinned, mut following) = (Server::start(scratch, &[])?, Server::start(scratch, &["--follow"])?);
    let mut seconds = [const { Vec::new() }; 4];
    for _ in 0..RUNS {
        seconds[0].push(
            measure(&mut scratch.command(OURS, &["symbols", "get", &best, "--format=json"]), &[0])?.seconds,
        );
        seconds[1].push(pinned.call("code_symbols_get", json!({"symbol_id": best}))?);
        seconds[2].push(following.call("code_symbols_get", json!({"symbol_id": best}))?);
        seconds[3].push(measure(&mut scratch.command("git", &["status", "--porcelain"]), &[0])?.seconds);
    }
    let [command, warm, followed, status] = seconds.map(median);
    let steps = ["git ctx symbols get", "code_symbols_get", "code_symbols_get, with --follow", "git status"];
    for (name, seconds) in steps.iter().zip([command, warm, followed, status]) {
        println!("| One symbol | `{name}` | {seconds:.4} | | |");
    }

    let (symbols, mut settled) = (ids(&["symbols", "search", "get", &format!("--limit={SYMBOLS}")])?, 0.0);
    let tools = ["code_symbols_get", "code_tests_for_symbol", "code_change_impact"];
    for (number, id) in symbols.iter().chain([&best]).cycle().take(CALLS).enumerate() {
        match number % 20 {
            0 => pinned.call("task_context", json!({"task": task}))?,
            turn => pinned.call(tools[turn % tools.len()], json!({"symbol_id": id}))?,
        };
        if number + 1 == SETTLING_CALLS {
            settled = pinned.megabytes(scratch)?;
        }
    }
    Ok(format!(
        "A warm pinned call takes 1/{:.1} of the time of its command, and --follow adds {:.2} times a `git status`.\n\
         The server has {settled:.0} MB after {SETTLING_CALLS} calls, and {:.0} MB after {CALLS}.",
        command / warm,
        (followed - warm) / status,
        pinned.megabytes(scratch)?
    ))
}

impl Server {
    fn start(scratch: &Scratch, options: &[&str]) -> io::Result<Self> {
        let mut child = scratch
            .command(OURS, &["mcp", "serve"])
            .args(options)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()?;
        let (input, output) =
            child.stdin.take().zip(child.stdout.take()).ok_or_else(|| io::Error::other("no pipes"))?;
        let mut server = Self { child, input, output: BufReader::new(output) };
        let client = json!({"name": "benchmark", "version": "1"});
        server.request(
            "initialize",
            json!({"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client}),
        )?;
        writeln!(server.input, r#"{{"jsonrpc": "2.0", "method": "notifications/initialized"}}"#)?;
        Ok(server)
    }

    /// Gives the seconds from sending it to having its whole reply.
    fn call(&mut self, tool: &str, arguments: Value) -> io::Result<f64> {
        self.request("tools/call", json!({"name": tool, "arguments": arguments}))
    }

    fn request(&mut self, method: &str, params: Value) -> io::Result<f64> {
        let (message, mut reply) = (
            json!({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}).to_string() + "\n",
            String::new(),
        );
        let start = Instant::now();
        self.input.write_all(message.as_bytes())?;
        self.output.read_line(&mut reply)?;
        let seconds = start.elapsed().as_secs_f64();
        match serde_json::from_str::<Value>(&reply)?.get("result") {
            Some(result) if result["isError"] != true => Ok(seconds),
            _ => Err(io::Error::other(format!("{message} failed: {reply}"))),
        }
    }

    fn megabytes(&self, scratch: &Scratch) -> io::Result<f64> {
        let kibibytes = scratch.text("ps", &["-o", "rss=", "-p", &self.child.id().to_string()])?;
        Ok(kibibytes.parse::<f64>().map_err(io::Error::other)? * 1024.0 / 1e6)
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}
