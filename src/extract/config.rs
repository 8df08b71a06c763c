//! Parses `.ctx.yaml`, a repository's configuration for this tool.

use strum::IntoStaticStr;

use crate::codec::user_document::{Field, UnknownKeys, UserDocument};
use crate::extract::review_settings::ReviewSettings;
use crate::extract::syntax::METHODS;
use crate::git::Pattern;
use crate::message::error::Result;
use crate::message::warning::Warning;

pub const CONFIG_FILE: &str = ".ctx.yaml";
/// How many globs one with braces may stand for.
const MAX_ALTERNATIVES: usize = 256;
/// The limit for one list, after expanding braces. Each is tried on every file.
const MAX_GLOBS: usize = 1000;

#[derive(Default)]
pub struct Config {
    pub exclude: Globs,
    /// Contracts, then commands, then probes.
    pub entries: Vec<Entry>,
    pub endpoints: Vec<Endpoint>,
    /// About keys that mean nothing.
    pub warning: Option<Warning>,
}

#[derive(Clone, Copy, PartialEq, Eq, IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum EntryKind {
    Contract,
    Command,
    Probe,
    /// What another tool remembers about the code.
    Memory,
}

pub struct Entry {
    pub kind: EntryKind,
    pub name: String,
    /// A contract's description, or else what to run.
    pub text: String,
    pub paths: Globs,
    /// The one that declares it.
    pub file: &'static str,
}

pub struct Endpoint {
    /// In upper case, or `ANY`.
    pub method: String,
    pub path: String,
    pub line: u32,
}

/// Read as the lines of a `.gitignore` are: the last that matches decides, and `!` takes files back out.
#[derive(Default)]
pub struct Globs {
    pub written: Vec<String>,
    rules: Vec<(Pattern, bool)>,
}

impl Config {
    pub fn parse(text: &str) -> Result<Self> {
        let form = UserDocument::parse(CONFIG_FILE, text)?;
        let keys = ["exclude", "contracts", "commands", "probes", "endpoints", "version", "review"];
        let [exclude, contracts, commands, probes, endpoints, ..] =
            form.root().fields(keys, UnknownKeys::Reported)?;
        ReviewSettings::read(&form.root())?;
        let mut config = Self { exclude: Globs::read(exclude)?, ..Self::default() };
        let lists =
            [(EntryKind::Contract, contracts), (EntryKind::Command, commands), (EntryKind::Probe, probes)];
        for (kind, list) in lists {
            for item in list.iter().flat_map(Field::items) {
                config.entries.push(Entry::read(kind, &item)?);
            }
        }
        for item in endpoints.iter().flat_map(Field::items) {
            config.endpoints.push(Endpoint::read(&item, text)?);
        }
        Ok(Self { warning: form.warning(), ..config })
    }
}

/// The review policy of a `.ctx.yaml`. What is wrong with its other keys is no matter here.
pub fn review_settings(text: &str) -> Result<Option<ReviewSettings>> {
    if ReviewSettings::may_be_in(text) {
        ReviewSettings::read(&UserDocument::parse(CONFIG_FILE, text)?.root())
    } else {
        Ok(None)
    }
}

impl EntryKind {
    pub fn name(self) -> &'static str {
        self.into()
    }
}

impl Entry {
    fn read(kind: EntryKind, item: &Field<'_>) -> Result<Self> {
        let [name, run, description, paths] =
            item.fields(["name", "run", "description", "paths"], UnknownKeys::Reported)?;
        let name = item.needs("name", name)?.text()?;
        let text = match kind {
            EntryKind::Contract | EntryKind::Memory => {
                description.map(|field| field.text()).transpose()?.unwrap_or_default()
            }
            EntryKind::Command | EntryKind::Probe => item.needs("run", run)?.text()?,
        };
        Ok(Self { kind, name, text, paths: Globs::read(paths)?, file: CONFIG_FILE })
    }
}

impl Endpoint {
    fn read(item: &Field<'_>, text: &str) -> Result<Self> {
        let [method, path, ..] =
            item.fields(["method", "path", "name", "description"], UnknownKeys::Reported)?;
        let path = item.needs("path", path)?.text()?;
        let method = match method {
            None => "any".to_owned(),
            Some(field) => {
                let word = field.text()?.to_ascii_lowercase();
                if !METHODS.contains(&word.as_str()) && word != "any" {
                    return Err(field.error(format!("`{}` is not an HTTP method", field.text()?)));
                }
                word
            }
        };
        let ends_path = |&(at, _): &(usize, &str)| {
            text[at + path.len()..]
                .chars()
                .next()
                .is_none_or(|next| next.is_whitespace() || "\"',}".contains(next))
        };
        // Asking the parser would take one parse of the file for each endpoint.
        let line = match text.match_indices(&path).find(ends_path) {
            Some((at, _)) => text[..at].matches('\n').count() + 1,
            None => item.line().unwrap_or(1),
        };
        Ok(Self { method: method.to_ascii_uppercase(), path, line: line as u32 })
    }
}

impl Globs {
    /// For globs in which `*` also matches `/`.
    pub fn of_pathspecs(written: Vec<String>) -> Self {
        let rule = |glob: &String| (Pattern::new(&glob.replace("**", "*").replace("/*", "/**/*")), true);
        Self { rules: written.iter().take(MAX_GLOBS).map(rule).collect(), written }
    }

    /// For another tool's file, which must not make a request fail: anything over a limit is ignored.
    pub fn lenient(written: Vec<String>) -> Self {
        Self {
            rules: written.iter().filter_map(|glob| rules_of(glob)).flatten().take(MAX_GLOBS).collect(),
            written,
        }
    }

    pub fn covers(&self, file: &str) -> bool {
        self.rules.iter().rfind(|(pattern, _)| pattern.covers(file)).is_some_and(|(_, includes)| *includes)
    }

    fn read(list: Option<Field<'_>>) -> Result<Self> {
        let mut globs = Self::default();
        for item in list.iter().flat_map(Field::items) {
            let written = item.text()?;
            let rules = rules_of(&written);
            globs.rules.extend(
                rules.ok_or_else(|| {
                    item.error(format!("its braces expand to over {MAX_ALTERNATIVES} globs"))
                })?,
            );
            if globs.rules.len() > MAX_GLOBS {
                return Err(item.error(format!("this list expands to over {MAX_GLOBS} globs, the limit")));
            }
            globs.written.push(written);
        }
        Ok(globs)
    }
}

/// `None` if its braces stand for too many.
fn rules_of(written: &str) -> Option<Vec<(Pattern, bool)>> {
    let glob = written.strip_prefix('!').unwrap_or(written);
    let glob = glob.strip_prefix("./").map_or_else(|| glob.to_owned(), |rest| format!("/{rest}"));
    Some(without_braces(glob)?.iter().map(|glob| (Pattern::new(glob), !written.starts_with('!'))).collect())
}

/// `*.{js,ts}` gives `*.js` and `*.ts`.
fn without_braces(glob: String) -> Option<Vec<String>> {
    let (mut pending, mut plain) = (vec![glob], Vec::new());
    while let Some(glob) = pending.pop() {
        let braces = glob.find('}').and_then(|close| Some((glob[..close].rfind('{')?, close)));
        match braces.filter(|&(open, close)| glob[open..close].contains(',')) {
            None => plain.push(glob),
            Some((open, close)) => pending.extend(
                glob[open + 1..close]
                    .split(',')
                    .map(|part| [&glob[..open], part, &glob[close + 1..]].concat()),
            ),
        }
        if pending.len() + plain.len() > MAX_ALTERNATIVES {
            return None;
        }
    }
    Some(plain)
}
