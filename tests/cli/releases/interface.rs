//! What a program can rely on, as a set of facts about each command and tool.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use regex::Regex;
use serde_json::{Value, json};

use super::scenario::{self, QUERIES, STEPS};
use crate::mcp::twins;
use crate::support::Repo;
use crate::support::client::Client;

/// A fact has no spaces.
#[derive(Default)]
pub struct Interface(BTreeMap<String, BTreeSet<String>>);

/// Also gives the repository as the scenario leaves it.
pub fn observe() -> (Interface, Repo) {
    let (mut interface, repo) = (Interface::default(), scenario::code());
    repo.cloned("remote.git", &["--bare"]);
    repo.git(&["remote", "add", "origin", "../remote.git"]);
    interface.read_help(&repo, &[]);
    for step in STEPS.lines().chain(QUERIES.lines()) {
        let words = scenario::words(&repo, step);
        let words: Vec<&str> = words.iter().map(String::as_str).collect();
        if let ["git", arguments @ ..] = &words[..] {
            repo.git(arguments);
            continue;
        }
        let outcome = repo.run(&[&["--format=json"], &words[..]].concat());
        interface
            .0
            .entry(format!("run {step}"))
            .or_default()
            .insert(format!("exit={}", outcome.code.unwrap()));
        // What one answer holds may change with ranking, so a command has the keys of all of its runs.
        let pair = words[..words.len().min(2)].join(" ");
        let command = if interface.0.contains_key(&format!("help {pair}")) { &pair } else { words[0] };
        let answer = serde_json::from_str(&outcome.stdout).unwrap_or_default();
        add_keys(interface.0.entry(format!("keys {command}")).or_default(), "", &answer);
    }
    for options in [&[][..], &["--dotted-names"]] {
        let listed = Client::start(&repo, options).request("tools/list", json!({}));
        for tool in listed["result"]["tools"].as_array().unwrap() {
            add_arguments(
                interface.0.entry(format!("tool {}", tool["name"])).or_default(),
                "",
                &tool["inputSchema"],
            );
        }
    }
    let mut client = Client::start(&repo, &[]);
    for (tool, mut arguments, _) in twins() {
        (arguments["format"], arguments["budget"]) = (json!("json"), json!(9000));
        add_keys(interface.0.entry(format!("call {tool}")).or_default(), "", &client.json(tool, arguments));
    }
    (interface, repo)
}

impl Interface {
    /// The facts of a `recorded` interface that this one does not have.
    pub fn lacks(&self, recorded: &str) -> Vec<String> {
        let lines = recorded.lines().map(|line| line.split_once('\t').unwrap());
        let facts = lines.flat_map(|(subject, facts)| facts.split(' ').map(move |fact| (subject, fact)));
        let lost = facts.filter(|(subject, fact)| !self.has(subject, fact));
        lost.map(|(subject, fact)| format!("{subject}: {fact}")).collect()
    }

    /// A key that was null may have come to have a value.
    fn has(&self, subject: &str, fact: &str) -> bool {
        let fits = |own: &String| own == fact || fact.ends_with(':') && own.starts_with(fact);
        self.0.get(subject).is_some_and(|facts| facts.iter().any(fits))
    }

    /// Takes the flags and the choices of a command, and of all below it.
    fn read_help(&mut self, repo: &Repo, command: &[&str]) {
        let help = repo.ctx(&[command, &["-h"]].concat());
        let flags = Regex::new(r"(?m)^ {2,6}(?:(-\w)\b,? ?)?(--[a-z-]+)?( <)?").unwrap();
        let facts = self.0.entry(format!("help {}", command.join(" "))).or_default();
        for found in flags.captures_iter(&help) {
            let takes = if found.get(3).is_some() { "=" } else { "" };
            facts.extend(
                [1, 2].into_iter().filter_map(|group| Some(format!("{}{takes}", found.get(group)?.as_str()))),
            );
        }
        for found in Regex::new(r"\[possible\s+values:([^\]]*)\]").unwrap().captures_iter(&help) {
            facts.extend(found[1].split(',').map(|choice| format!("choice={}", choice.trim())));
        }
        let listed =
            help.lines().skip_while(|line| *line != "Commands:").skip(1).take_while(|line| !line.is_empty());
        for name in
            listed.filter_map(|line| line[2..].split(' ').next()).filter(|name| !["", "help"].contains(name))
        {
            self.read_help(repo, &[command, &[name]].concat());
        }
    }
}

impl fmt::Display for Interface {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().try_for_each(|(subject, facts)| {
            writeln!(formatter, "{subject}\t{}", Vec::from_iter(facts.clone()).join(" "))
        })
    }
}

/// Each key with its type, or with none if it is null.
fn add_keys(facts: &mut BTreeSet<String>, path: &str, value: &Value) {
    let kind = match value {
        Value::Null => None,
        Value::Bool(_) => Some("flag"),
        Value::Number(_) => Some("number"),
        Value::String(_) => Some("text"),
        Value::Array(items) => {
            items.iter().for_each(|item| add_keys(facts, &format!("{path}[]"), item));
            Some("list")
        }
        Value::Object(fields) => {
            fields.iter().for_each(|(key, field)| add_keys(facts, &format!("{path}.{key}"), field));
            Some("object")
        }
    };
    facts.insert(format!("{path}:{}", kind.unwrap_or_default()));
}

fn add_arguments(facts: &mut BTreeSet<String>, path: &str, schema: &Value) {
    facts.insert(format!("{path}:{}", schema["type"].as_str().unwrap()));
    facts.extend(schema["enum"].as_array().into_iter().flatten().map(|word| format!("{path}={word}")));
    schema.get("items").into_iter().for_each(|items| add_arguments(facts, &format!("{path}[]"), items));
    for (name, property) in schema["properties"].as_object().into_iter().flatten() {
        let is_required = schema["required"].as_array().is_some_and(|names| names.contains(&json!(name)));
        facts.extend((!is_required).then(|| format!("{path}.{name}?")));
        add_arguments(facts, &format!("{path}.{name}"), property);
    }
}
