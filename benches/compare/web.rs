//! How long each screen of the web page takes with a large knowledge base, beside a warm `context`.

use std::io::{self, BufRead, BufReader, BufWriter, Write};
use std::path::Path;
use std::process::{Child, Stdio};
use std::time::Instant;

use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::Value;

use crate::measure::median;
use crate::scratch::{OURS, Scratch};
use crate::team::{CLAIMS, KNOWLEDGE_REF, Team, path_of};

pub const FLAG: &str = "--web";
/// So many claims, files and symbols are shown, and so many decisions are made.
const SAMPLES: usize = 40;
const RUNS: usize = 3;

struct Browser {
    server: Child,
    agent: ureq::Agent,
    origin: String,
    cookie: String,
}

/// `more` are further addresses to time, such as `/symbol?id=reverse`.
pub fn run(repository: &Path, task: &str, more: &[&str]) -> io::Result<()> {
    let team = Team::import(Scratch::of(repository)?, task, CLAIMS)?;
    commit_one_by_one(&team.scratch)?;
    team.add_assertions()?;
    let context = || Ok(team.cost(&["context", task])?.seconds);
    context()?;
    let queue: Value =
        serde_json::from_str(&team.scratch.text(OURS, &["review", "--format=json", "--limit=100000"])?)?;
    let queue = queue["queue"].as_array().map_or(&[][..], Vec::as_slice);
    let waiting =
        queue.iter().step_by((queue.len() / SAMPLES).max(1)).filter_map(|item| item["claim"]["id"].as_str());
    let waiting = Vec::from_iter(waiting.take(SAMPLES));

    let browser = Browser::start(&team.scratch)?;
    println!(
        "| Screen | Addresses | Median (ms) | Slowest (ms) | `context` (ms) | Ratios |\n|---|--:|--:|--:|--:|--:|"
    );
    let report = |name: &str, times: Vec<f64>, queries: Vec<f64>| {
        let slowest = times.iter().copied().fold(0.0, f64::max);
        let (addresses, [middle, slowest, query]) =
            (times.len(), [median(times), slowest, median(queries)].map(|time| time * 1e3));
        println!(
            "| {name} | {addresses} | {middle:.0} | {slowest:.0} | {query:.0} | {:.1}, {:.1} |",
            middle / query,
            slowest / query
        );
    };
    let once = |name: &str, time: f64| {
        (0..2 * RUNS)
            .map(|_| context())
            .collect::<io::Result<_>>()
            .map(|queries| report(name, vec![time], queries))
    };
    once("Review, the first after the start", browser.get("/review")?.0)?;

    let encoded = |text: &str| utf8_percent_encode(text, NON_ALPHANUMERIC).to_string();
    let functions = || team.functions.iter().take(SAMPLES);
    let filters = [
        "",
        "page=100",
        "kind=invariant",
        "status=usable",
        "verdict=recheck",
        "kind=page",
        "q=return+the+value",
    ];
    let mut screens: Vec<(&str, Vec<String>)> = vec![
        ("Review", waiting.iter().map(|id| format!("/review?id={id}")).collect()),
        ("Knowledge", filters.iter().map(|filter| format!("/knowledge?{filter}")).collect()),
        (
            "Knowledge, by path",
            functions().map(|id| format!("/knowledge?path={}", encoded(path_of(id)))).collect(),
        ),
        ("Knowledge, a page", (0..20).map(|page| format!("/page?id=area-{page}/page-{page}.md")).collect()),
        ("Ask", vec![format!("/ask?q={}", encoded(task))]),
        ("Code", functions().map(|id| format!("/code?path={}", encoded(path_of(id)))).collect()),
        ("Symbol", functions().map(|id| format!("/symbol?id={}", encoded(id))).collect()),
    ];
    screens.extend(more.iter().map(|address| (*address, vec![(*address).to_owned()])));
    for (name, addresses) in screens {
        let (mut times, mut queries) = (Vec::new(), Vec::new());
        for address in addresses {
            let pinned = browser.get(&address)?.1;
            let mut runs = Vec::new();
            for _ in 0..RUNS {
                runs.push(browser.get(&pinned)?.0);
                queries.push(context()?);
            }
            times.push(median(runs));
        }
        report(name, times, queries);
    }

    let (mut writes, mut screens, mut queries) = (Vec::new(), Vec::new(), Vec::new());
    for id in waiting {
        let (time, next) =
            browser.post(&browser.get("/review")?.1, &format!("action=reject&id={id}&reason=Timed"))?;
        writes.push(time);
        screens.push(browser.get(&next)?.0);
        queries.push(context()?);
    }
    report("A decision", writes, queries.clone());
    report("Review, after a decision", screens, queries);
    team.commit(0)?;
    once("Review, the first after a commit of code", browser.get("/review")?.0)
}

/// An import is one commit. A team's claims come one at a time, and a claim's history has to be found among those.
fn commit_one_by_one(scratch: &Scratch) -> io::Result<()> {
    let listing =
        scratch.text("git", &["ls-tree", "-r", "--format=M 100644 %(objectname) %(path)", KNOWLEDGE_REF])?;
    let (claims, others): (Vec<_>, Vec<_>) = listing.lines().partition(|line| line.contains(" claims/"));
    scratch.text("git", &["update-ref", "-d", KNOWLEDGE_REF])?;
    let mut importer = scratch.command("git", &["fast-import", "--quiet"]).stdin(Stdio::piped()).spawn()?;
    let mut out = BufWriter::new(importer.stdin.take().ok_or_else(|| io::Error::other("no pipe to git"))?);
    for (time, files) in std::iter::once(others.join("\n").as_str()).chain(claims).enumerate() {
        write!(
            out,
            "commit {KNOWLEDGE_REF}\ncommitter Benchmark <benchmark@example.com> {time} +0000\ndata 3\nAdd\n{files}\n\n"
        )?;
    }
    out.flush().map(|()| drop(out))?;
    importer.wait()?.success().then_some(()).ok_or_else(|| io::Error::other("git fast-import failed"))?;
    scratch.text("git", &["repack", "-adfq"]).map(drop)
}

impl Browser {
    fn start(scratch: &Scratch) -> io::Result<Self> {
        let mut command = scratch.command(OURS, &["web", "--no-open", "--port=0"]);
        let mut server = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?;
        let mut address = String::new();
        BufReader::new(server.stdout.take().ok_or_else(|| io::Error::other("no pipe"))?)
            .read_line(&mut address)?;
        let agent: ureq::Agent = ureq::Agent::config_builder().max_redirects(0).proxy(None).build().into();
        let origin = address.split("/?").next().unwrap_or_default().to_owned();
        let mut browser = Self { server, agent, origin, cookie: String::new() };
        let entered = browser.agent.get(address.trim()).call().map_err(io::Error::other)?;
        browser.cookie = header(&entered, "set-cookie")?.split(';').next().unwrap_or_default().to_owned();
        Ok(browser)
    }

    /// The seconds until all of the screen has come, and its address. It follows redirects and waits out the progress page.
    fn get(&self, address: &str) -> io::Result<(f64, String)> {
        let (start, mut address) = (Instant::now(), address.to_owned());
        loop {
            let request = self.agent.get(format!("{}{address}", self.origin)).header("cookie", &self.cookie);
            let mut response =
                request.call().map_err(|error| io::Error::other(format!("{address}: {error}")))?;
            io::copy(&mut response.body_mut().as_reader(), &mut io::sink())?;
            match response.status().as_u16() {
                200 => return Ok((start.elapsed().as_secs_f64(), address)),
                303 => address = header(&response, "location")?,
                _ => {}
            }
        }
    }

    /// The seconds that it takes, and where it leads.
    fn post(&self, address: &str, form: &str) -> io::Result<(f64, String)> {
        let start = Instant::now();
        let request = self.agent.post(format!("{}{address}", self.origin));
        let response = request.header("cookie", &self.cookie).header("origin", &self.origin).send(form);
        Ok((start.elapsed().as_secs_f64(), header(&response.map_err(io::Error::other)?, "location")?))
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        let _ = self.server.kill().and_then(|()| self.server.wait());
    }
}

fn header(response: &ureq::http::Response<ureq::Body>, name: &str) -> io::Result<String> {
    let value = response.headers().get(name).and_then(|value| value.to_str().ok());
    value.map(str::to_owned).ok_or_else(|| io::Error::other(format!("the response has no {name}")))
}
