//! The web page over plain HTTP, and its export. What needs a browser is in `tests/web`.

mod access;
mod export;
mod screens;
mod updates;
mod writes;

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Stdio};

use regex::Regex;

use crate::support::Repo;

/// `git ctx web`, and one browser's cookie.
struct Site {
    process: Child,
    /// Its folder lasts as long as this does.
    _repo: Repo,
    host: String,
    /// The printed address, without its host.
    entry: String,
    cookie: String,
}

struct Response {
    status: u16,
    head: String,
    body: String,
}

impl Site {
    /// It has not been visited.
    fn start(repo: &Repo, options: &[&str]) -> Self {
        let mut command = repo.ctx_command(&[&["web", "--no-open", "--port=0"], options].concat());
        let mut process =
            command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        let mut line = String::new();
        BufReader::new(process.stdout.as_mut().unwrap()).read_line(&mut line).unwrap();
        let (host, entry) =
            line.trim().strip_prefix("http://").and_then(|rest| rest.split_once('/')).expect(&line);
        Self {
            host: host.to_owned(),
            entry: format!("/{entry}"),
            process,
            _repo: repo.clone(),
            cookie: String::new(),
        }
    }

    fn open(repo: &Repo, options: &[&str]) -> Self {
        let mut site = Self::start(repo, options);
        site.cookie =
            site.send("GET", &site.entry, &[], "").header("set-cookie").split(';').next().unwrap().to_owned();
        site
    }

    /// `headers` replace the usual ones, and an empty value leaves one out.
    fn send(&self, method: &str, address: &str, headers: &[(&str, &str)], body: &str) -> Response {
        let (origin, length) = (format!("http://{}", self.host), body.len().to_string());
        let usual = [
            ("Host", &*self.host),
            ("Origin", &origin),
            ("Cookie", &self.cookie),
            ("Content-Length", &length),
        ];
        let all = std::collections::BTreeMap::from_iter(usual.into_iter().chain(headers.iter().copied()));
        let lines = all
            .iter()
            .filter(|(_, value)| !value.is_empty())
            .map(|(name, value)| format!("{name}: {value}\r\n"));
        let mut stream = TcpStream::connect(&self.host).unwrap();
        let target = address.split('#').next().unwrap();
        let _ = write!(
            stream,
            "{method} {target} HTTP/1.1\r\nConnection: close\r\n{}\r\n{body}",
            String::from_iter(lines)
        );
        let mut text = String::new();
        let _ = stream.read_to_string(&mut text);
        let (head, body) = text.split_once("\r\n\r\n").unwrap();
        Response { status: head[9..12].parse().unwrap(), head: head.to_owned(), body: body.to_owned() }
    }

    /// Follows redirects, and waits out the progress page.
    fn get(&self, address: &str) -> Response {
        let response = self.send("GET", address, &[], "");
        match response.status {
            303 => self.get(response.header("location")),
            202 => self.get(address),
            _ => response,
        }
    }

    /// Sends a form of a page that was shown, with `fields` as they are encoded.
    fn submit(&self, page: &Response, fields: &str) -> Response {
        let head = page.all(r#"name="head" value="(\w+)""#).pop().unwrap_or_default();
        self.send("POST", &page.address(), &[], &format!("head={head}&{fields}"))
    }
}

impl Drop for Site {
    fn drop(&mut self) {
        let _ = self.process.kill().and_then(|()| self.process.wait());
    }
}

impl Response {
    /// Empty if there is none.
    fn header(&self, name: &str) -> &str {
        self.head.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(": ")).unwrap_or_default()
    }

    /// The first group of each match.
    fn all(&self, pattern: &str) -> Vec<String> {
        Regex::new(pattern)
            .unwrap()
            .captures_iter(&self.body)
            .map(|found| found[1].replace("&amp;", "&"))
            .collect()
    }

    fn address(&self) -> String {
        self.all(r#"data-address="([^"]+)""#).remove(0)
    }

    /// The ids in the queue.
    fn queue(&self) -> Vec<String> {
        self.all(r#"name="ids" value="([^"]+)""#)
    }

    #[track_caller]
    fn has(&self, status: u16, words: &str) -> &Self {
        assert!(
            self.status == status && self.body.contains(words),
            "no {status} with `{words}`:\n{}\n\n{}",
            self.head,
            self.body
        );
        self
    }
}
