//! The servers of the tests. Each listens on a free port of loopback, and counts who comes.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::process::{Child, Command, Stdio};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use crate::support::Repo;

pub struct Listener {
    pub address: String,
    connections: Arc<AtomicUsize>,
}

impl Listener {
    /// Real git, for the repositories beside `repo`.
    pub fn git(repo: &Repo) -> Self {
        let (folder, home) = (repo.at("..").path, repo.home());
        Self::start(move |stream| {
            let mut daemon = Command::new("git");
            daemon.args(["daemon", "--inetd", "--export-all", "--log-destination=none"]);
            daemon.arg(format!("--base-path={}", folder.display()));
            daemon.env("HOME", &home).env("GIT_CONFIG_NOSYSTEM", "1").stderr(Stdio::null());
            let mut daemon = daemon.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
            relay(&stream, daemon.stdin.take().unwrap(), daemon.stdout.take().unwrap());
            daemon.wait().unwrap();
        })
    }

    pub fn in_front_of(address: &str) -> Self {
        let address = address.to_owned();
        Self::start(move |stream| {
            let behind = TcpStream::connect(&address).unwrap();
            relay(&stream, &behind, &behind);
        })
    }

    /// Gives every HTTP request this status and these headers.
    pub fn answering(head: &str) -> Self {
        let response = format!("HTTP/1.1 {head}\r\nContent-Length: 0\r\nConnection: close\r\n\r\n");
        Self::start(move |mut stream| {
            BufReader::new(&stream).lines().map_while(Result::ok).find(String::is_empty);
            let _ = stream.write_all(response.as_bytes());
            let _ = stream.read_to_end(&mut Vec::new());
        })
    }

    /// Accepts, and then says nothing for as long as the other side waits.
    pub fn silent() -> Self {
        Self::start(|mut stream| drop(stream.read_to_end(&mut Vec::new())))
    }

    /// Passes on the body of each HTTP request, and refuses it.
    pub fn recording(bodies: std::sync::mpsc::Sender<String>) -> Self {
        Self::start(move |mut stream| {
            let mut reader = BufReader::new(&stream);
            let head: Vec<String> =
                (&mut reader).lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
            let length = head
                .iter()
                .find_map(|line| line.to_lowercase().strip_prefix("content-length: ")?.parse().ok());
            bodies.send(std::io::read_to_string(reader.take(length.unwrap())).unwrap()).unwrap();
            let _ = stream.write_all(b"HTTP/1.1 503 Busy\r\nContent-Length: 0\r\nConnection: close\r\n\r\n");
        })
    }

    /// Passes on the head of each HTTP request, and refuses it.
    pub fn overhearing() -> (Self, std::sync::mpsc::Receiver<String>) {
        let (heads, heard) = std::sync::mpsc::channel();
        let listener = Self::start(move |mut stream| {
            let lines = BufReader::new(&stream).lines().map_while(Result::ok);
            heads.send(lines.take_while(|line| !line.is_empty()).collect()).unwrap();
            let _ = stream.write_all(b"HTTP/1.1 503 Busy\r\nContent-Length: 0\r\nConnection: close\r\n\r\n");
        });
        (listener, heard)
    }

    pub fn connections(&self) -> usize {
        self.connections.load(Ordering::SeqCst)
    }

    fn start(serve: impl Fn(TcpStream) + Clone + Send + 'static) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let (address, connections) =
            (listener.local_addr().unwrap().to_string(), Arc::<AtomicUsize>::default());
        let counter = connections.clone();
        std::thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                counter.fetch_add(1, Ordering::SeqCst);
                let serve = serve.clone();
                std::thread::spawn(move || serve(stream));
            }
        });
        Self { address, connections }
    }
}

fn relay(stream: &TcpStream, input: impl Write + Send, output: impl Read) {
    // `io::copy` would splice, which holds a pipe's lock while it waits on the socket.
    fn pass(mut from: impl Read, mut to: impl Write) {
        let mut buffer = [0; 8192];
        while let Ok(count @ 1..) = from.read(&mut buffer)
            && to.write_all(&buffer[..count]).is_ok()
        {}
    }
    std::thread::scope(|scope| {
        scope.spawn(move || pass(stream, input));
        pass(output, stream);
        let _ = stream.shutdown(Shutdown::Both);
    });
}

/// `git ctx mcp serve --http`.
pub struct Service {
    pub address: String,
    pub process: Child,
}

impl Service {
    pub fn start(repo: &Repo, options: &[&str]) -> Self {
        let mut command = repo.ctx_command(&[&["mcp", "serve", "--http=0"], options].concat());
        let mut process = command.stdin(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
        let mut line = String::new();
        BufReader::new(process.stderr.as_mut().unwrap()).read_line(&mut line).unwrap();
        let address = line.strip_prefix("Listening on http://").and_then(|rest| rest.strip_suffix("/mcp\n"));
        Self { address: address.unwrap_or_else(|| panic!("{line}")).to_owned(), process }
    }

    /// The status and the whole response. `headers` replace the usual ones.
    pub fn request(&self, line: &str, headers: &[&str], body: &str) -> (u16, String) {
        let mut response = String::new();
        let _ = self.send(line, headers, body).read_to_string(&mut response);
        (response[9..12].parse().unwrap(), response)
    }

    /// Dropping the stream hangs up.
    pub fn send(&self, line: &str, headers: &[&str], body: &str) -> TcpStream {
        let (host, length) = (format!("Host: {}", self.address), format!("Content-Length: {}", body.len()));
        let usual =
            [&host, &length, "Content-Type: application/json", "Accept: application/json, text/event-stream"];
        let is_replaced =
            |usual: &&str| headers.iter().any(|given| given.split(':').next() == usual.split(':').next());
        let all: Vec<&str> =
            usual.into_iter().filter(|usual| !is_replaced(usual)).chain(headers.iter().copied()).collect();
        let mut stream = TcpStream::connect(&self.address).unwrap();
        let _ = write!(stream, "{line} HTTP/1.1\r\nConnection: close\r\n{}\r\n\r\n{body}", all.join("\r\n"));
        stream
    }
}

impl Drop for Service {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}
