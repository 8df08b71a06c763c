//! What reading a source costs on the wire, and whether a service holds many clients.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::os::fd::OwnedFd;
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use crate::scratch::{OURS, Scratch};

pub const FLAG: &str = "--remote";
const CLIENTS: usize = 32;
const LOAD_TIME: Duration = Duration::from_secs(60);

/// The scratch clone is the source. Gives its findings as sentences.
pub fn run(scratch: &Scratch, task: &str) -> io::Result<String> {
    let folder = tempfile::tempdir()?;
    let place = |name: &str| folder.path().join(name).to_string_lossy().into_owned();
    let (team, reader, mirror) = (place("team"), place("reader"), place("mirror"));
    scratch.text("git", &["config", "uploadpack.allowFilter", "true"])?;
    let (url, sent) = serve_git(&scratch.clone)?;
    let best: Value = serde_json::from_str(&scratch.text(OURS, &["context", task, "--format=json"])?)?;
    let best = &best["symbols"][0];
    let range =
        format!("{}:{}-{}", best["path"].as_str().unwrap_or_default(), best["start_line"], best["end_line"]);

    scratch.text("git", &["init", "--bare", "--quiet", &team])?;
    scratch.text("git", &["-C", &team, "config", "user.name", "Benchmark"])?;
    scratch.text("git", &["-C", &team, "config", "user.email", "benchmark@example.com"])?;
    scratch.text(OURS, &["-C", &team, "source", "add", "code", &url])?;
    scratch.text(OURS, &["-C", &team, "claim", "add", "Cited", "--source=code", "--on", &range])?;
    for copy in [&reader, &mirror] {
        scratch.text("git", &["clone", "--mirror", "--quiet", &team, copy])?;
    }
    let cost = |program: &str, arguments: &[&str]| {
        let (before, start) = (sent.load(Ordering::SeqCst), Instant::now());
        scratch.text(program, arguments)?;
        io::Result::Ok((sent.load(Ordering::SeqCst) - before, start.elapsed().as_secs_f64()))
    };
    let read = cost(OURS, &["-C", &reader, "read", &range, "--source=code"])?;
    let clone = cost("git", &["clone", "--bare", "--quiet", "--depth=1", &url, &place("shallow")])?;
    let calls = [
        ("task_context", json!({"task": task, "source": "code"})),
        ("read", json!({"path": range, "source": "code"})),
        ("code_symbols_get", json!({"symbol_id": best["id"], "source": "code"})),
        ("code_change_impact", json!({"symbol_id": best["id"], "source": "code"})),
    ];
    Ok(format!(
        "Reading {range} takes {} bytes and {:.2} s, and a depth-1 clone {} bytes and {:.2} s: 1/{:.1} of the bytes.\n{}",
        read.0,
        read.1,
        clone.0,
        clone.1,
        clone.0 as f64 / read.0 as f64,
        load(scratch, &mirror, &calls)?
    ))
}

/// The service starts cold, so the first calls wait for its fetch and its index.
fn load(scratch: &Scratch, mirror: &str, calls: &[(&str, Value)]) -> io::Result<String> {
    let mut service =
        scratch.command(OURS, &["-C", mirror, "mcp", "serve", "--http=0"]).stderr(Stdio::piped()).spawn()?;
    let mut line = String::new();
    BufReader::new(service.stderr.as_mut().expect("it is piped")).read_line(&mut line)?;
    let (address, start) = (line.trim().rsplit(' ').next().unwrap_or_default(), Instant::now());
    let client = |number: usize| {
        let agent = ureq::Agent::config_builder().proxy(None).build().new_agent();
        let turns = calls.iter().cycle().skip(number).take_while(|_| start.elapsed() < LOAD_TIME);
        turns.map(|(tool, arguments)| call(&agent, address, tool, arguments)).collect::<Vec<_>>()
    };
    let outcomes: Vec<io::Result<f64>> = std::thread::scope(|scope| {
        let clients: Vec<_> = (0..CLIENTS).map(|number| scope.spawn(move || client(number))).collect();
        clients.into_iter().flat_map(|client| client.join().expect("a client does not panic")).collect()
    });
    let kibibytes = scratch.text("ps", &["-o", "rss=", "-p", &service.id().to_string()])?;
    service.kill().and_then(|()| service.wait())?;
    outcomes
        .iter()
        .filter_map(|outcome| outcome.as_ref().err())
        .take(3)
        .for_each(|error| eprintln!("{error}"));
    let mut seconds: Vec<f64> = outcomes.iter().flatten().copied().collect();
    seconds.sort_by(f64::total_cmp);
    let percentile = |percent: usize| seconds.get(seconds.len() * percent / 100).copied().unwrap_or(f64::NAN);
    Ok(format!(
        "{CLIENTS} clients made {} calls in {} s, with {} errors. The median took {:.3} s, and the 99th percentile {:.3} s. \
         The service then had {:.0} MB.",
        outcomes.len(),
        LOAD_TIME.as_secs(),
        outcomes.len() - seconds.len(),
        percentile(50),
        percentile(99),
        kibibytes.parse::<f64>().map_err(io::Error::other)? * 1024.0 / 1e6
    ))
}

fn call(agent: &ureq::Agent, address: &str, tool: &str, arguments: &Value) -> io::Result<f64> {
    let params = json!({"name": tool, "arguments": arguments});
    let (message, start) =
        (json!({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params}), Instant::now());
    let post = agent
        .post(address)
        .header("Accept", "application/json, text/event-stream")
        .content_type("application/json");
    let reply = post.send(message.to_string()).and_then(|mut reply| reply.body_mut().read_to_string());
    let reply: Value = serde_json::from_str(&reply.map_err(io::Error::other)?)?;
    match reply["result"]["isError"] == false && !reply.to_string().contains("source_unavailable") {
        true => Ok(start.elapsed().as_secs_f64()),
        false => Err(io::Error::other(format!("{tool} failed: {reply}"))),
    }
}

/// Real git on loopback. Gives the repository's address, and a count of the bytes that the server has sent.
fn serve_git(repository: &Path) -> io::Result<(String, Arc<AtomicUsize>)> {
    let (listener, sent) = (TcpListener::bind("127.0.0.1:0")?, Arc::<AtomicUsize>::default());
    let url = format!("git://{}/.git", listener.local_addr()?);
    let (base, counter) = (format!("--base-path={}", repository.display()), sent.clone());
    let answer = move |mut stream: TcpStream| -> io::Result<()> {
        let mut daemon = Command::new("git");
        daemon.args(["daemon", "--inetd", "--export-all", "--log-destination=none", &base]);
        let mut daemon = daemon.stdin(OwnedFd::from(stream.try_clone()?)).stdout(Stdio::piped()).spawn()?;
        let (mut output, mut buffer) = (daemon.stdout.take().expect("it is piped"), vec![0; 1 << 16]);
        while let count @ 1.. = output.read(&mut buffer)? {
            counter.fetch_add(count, Ordering::SeqCst);
            stream.write_all(&buffer[..count])?;
        }
        daemon.wait().map(drop)
    };
    std::thread::spawn(move || listener.incoming().flatten().for_each(|stream| drop(answer(stream))));
    Ok((url, sent))
}
