//! Reads a user-written YAML or JSON file. Keys may be in any case, and errors name their line.

use std::cell::RefCell;

use jsonc_parser::common::Ranged;

use crate::codec::yaml::{self, Step, Value};
use crate::message::error::{Error, Result};
use crate::message::quote;
use crate::message::warning::{Code, Warning};

pub const MAX_FORM_BYTES: usize = 1 << 20;
const MAX_NAMED_KEYS: usize = 3;

pub struct UserDocument<'t> {
    name: &'t str,
    text: String,
    is_json: bool,
    root: Value,
    /// Each unknown key, with the known key that may have been meant.
    strays: RefCell<Vec<(Vec<Step>, Option<&'static str>)>>,
}

/// One value of a user-written file.
#[derive(Clone)]
pub struct Field<'f> {
    form: &'f UserDocument<'f>,
    place: Vec<Step>,
    value: &'f Value,
}

/// What to do with a key that is not similar to any known key.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum UnknownKeys {
    Reported,
    /// Other tools read the file too.
    Allowed,
}

impl<'t> UserDocument<'t> {
    pub fn parse(name: &'t str, text: &str) -> Result<Self> {
        let text = &as_typed(text);
        let start = text.trim_start();
        let as_json = ["{", "[", "//", "/*"].iter().any(|mark| start.starts_with(mark)).then(|| {
            jsonc_parser::parse_to_serde_value::<Value>(text, &Default::default())
                .map_err(|error| broken(name, Some(error.line_display()), error.kind().to_string()))
        });
        let (root, is_json) = match as_json {
            Some(Ok(root)) => (root, true),
            // YAML has brackets too.
            Some(Err(error)) => (yaml::document(text).map_err(|_| error)?, false),
            None => (yaml::document(text).map_err(|(line, cause)| broken(name, line, cause))?, false),
        };
        Ok(Self { name, text: text.clone(), is_json, root, strays: RefCell::default() })
    }

    pub fn root(&self) -> Field<'_> {
        Field { form: self, place: Vec::new(), value: &self.root }
    }

    /// Lists the keys that were ignored so far.
    pub fn warning(&self) -> Option<Warning> {
        let strays = self.strays.borrow();
        let describe = |(place, meant): &(Vec<Step>, Option<&str>)| {
            let line = self.line_of(place).map(|line| format!(" at line {line}")).unwrap_or_default();
            let meant = meant.map(|key| format!(" (did you mean `{key}`?)")).unwrap_or_default();
            let key: String =
                place.last().map(Step::to_string).unwrap_or_default().chars().take(60).collect();
            format!("{}{line}{meant}", quote::code(&key))
        };
        let named: Vec<String> = strays.iter().take(MAX_NAMED_KEYS).map(describe).collect();
        let more = if strays.len() > named.len() { ", …" } else { "" };
        (!named.is_empty()).then(|| {
            Code::UnknownKey.with_message(format!(
                "Ignored in {}: {}{more}.",
                quote::code(self.name),
                named.join(", ")
            ))
        })
    }

    fn line_of(&self, place: &[Step]) -> Option<usize> {
        if !self.is_json {
            return yaml::line_of(&self.text, place);
        }
        let tree = jsonc_parser::parse_to_ast(&self.text, &Default::default(), &Default::default()).ok()?;
        let value = place.iter().try_fold(tree.value.as_ref()?, |value, step| match step {
            Step::Key(key) => Some(&value.as_object()?.get(key)?.value),
            Step::Item(index) => value.as_array()?.elements.get(*index),
        })?;
        Some(self.text[..value.start()].matches('\n').count() + 1)
    }
}

impl<'f> Field<'f> {
    /// Its values under each of `keys`. A key's aliases follow it after `|`.
    pub fn fields<const N: usize>(
        &self,
        keys: [&'static str; N],
        others: UnknownKeys,
    ) -> Result<[Option<Self>; N]> {
        let mut found = [const { None }; N];
        if !self.value.is_mapping() && !self.value.is_null() {
            let wanted = keys.map(|key| format!("`{}`", main_spelling(key))).join(", ");
            return Err(self.error(format!("{} must have keys such as {wanted}", self.title())));
        }
        for (key, field) in self.entries() {
            let is_it = |known: &&str| known.split('|').any(|spelling| folded(spelling) == folded(&key));
            let Some(position) = keys.iter().position(is_it) else {
                let meant = near_miss(&key, &keys);
                if meant.is_some() || others == UnknownKeys::Reported {
                    self.form.strays.borrow_mut().push((field.place, meant));
                }
                continue;
            };
            if found[position].is_some() {
                return Err(field.error(format!("`{}` is given twice", main_spelling(keys[position]))));
            }
            found[position] = Some(field).filter(|field| !field.value.is_null());
        }
        Ok(found)
    }

    /// Empty for anything but a mapping.
    pub fn entries(&self) -> Vec<(String, Self)> {
        let entry = |(key, value)| {
            let key = yaml::scalar_text(key).unwrap_or_default();
            (key.clone(), self.child(Step::Key(key), value))
        };
        self.value.as_mapping().into_iter().flatten().map(entry).collect()
    }

    /// Also if nothing follows the key.
    pub fn has(&self, key: &str) -> bool {
        self.entries().iter().any(|(written, _)| folded(written) == folded(key))
    }

    /// Whether nothing follows its key.
    pub fn is_blank(&self) -> bool {
        self.value.is_null()
    }

    pub fn is_list(&self) -> bool {
        self.value.is_sequence()
    }

    /// A value that is no list counts as a list of one. Blank items are left out.
    pub fn items(&self) -> Vec<Self> {
        let mut items: Vec<Self> = match self.value.as_sequence() {
            Some(list) => {
                (0..).zip(list).map(|(index, value)| self.child(Step::Item(index), value)).collect()
            }
            None => vec![self.clone()],
        };
        items.retain(|item| !item.value.is_null());
        items
    }

    pub fn text(&self) -> Result<String> {
        let Some(text) = yaml::scalar_text(self.value) else {
            return Err(self.error(format!("{} must be text; put it in quotes if it has `: `", self.title())));
        };
        let text = text.trim();
        if text.is_empty() {
            Err(self.error(format!("{} is empty", self.title())))
        } else {
            Ok(text.to_owned())
        }
    }

    /// Takes one of its own [`Self::fields`].
    pub fn needs(&self, key: &str, field: Option<Self>) -> Result<Self> {
        field.ok_or_else(|| {
            let error = self.error(format!("{} has no `{key}`", self.title()));
            match near_key(self, key) {
                Some(written) => error.hint(format!("it has `{written}`; is that a typo?")),
                None => error,
            }
        })
    }

    pub fn error(&self, cause: impl Into<String>) -> Error {
        broken(self.form.name, self.form.line_of(&self.place), cause.into())
    }

    /// Finding it takes another parse of the file.
    pub fn line(&self) -> Option<usize> {
        self.form.line_of(&self.place)
    }

    fn title(&self) -> String {
        match &self.place[..] {
            [] => "the file".to_owned(),
            [.., Step::Key(key)] => format!("`{key}`"),
            [.., Step::Key(key), Step::Item(index)] => format!("item {} of `{key}`", index + 1),
            [.., Step::Item(index)] => format!("item {}", index + 1),
        }
    }

    fn child(&self, step: Step, value: &'f Value) -> Self {
        Self { form: self.form, place: [&self.place[..], &[step]].concat(), value }
    }
}

/// The key among `keys` that `written` is, or is a likely typo of.
pub fn near_miss<'k>(written: &str, keys: &[&'k str]) -> Option<&'k str> {
    keys.iter()
        .find(|key| key.split('|').any(|spelling| is_near(written, spelling)))
        .map(|key| main_spelling(key))
}

fn near_key(field: &Field<'_>, key: &str) -> Option<String> {
    field
        .entries()
        .into_iter()
        .map(|(written, _)| written)
        .find(|written| written != key && is_near(written, key))
}

fn is_near(written: &str, key: &str) -> bool {
    let (written, key) = (folded(written), folded(key));
    let allowed = (key.len() + 1) / 4;
    written.len().abs_diff(key.len()) <= allowed && strsim::osa_distance(&written, &key) <= allowed
}

fn main_spelling(key: &str) -> &str {
    key.split('|').next().unwrap_or(key)
}

/// `requiredProof`, `required_proof` and `Required Proof` are one key.
pub fn folded(key: &str) -> String {
    key.chars().filter(|character| character.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// Undoes what pasting does: a Markdown fence around it all, no-break spaces, and tabs for indentation. Lines keep
/// their numbers.
pub fn as_typed(text: &str) -> String {
    let is_fenced = text.trim_start().starts_with("```");
    let repair = |line: &str| {
        let rest = line.trim_start_matches('\t');
        let rest = if is_fenced && line.starts_with("```") { "" } else { rest };
        format!(
            "{}{}\n",
            "  ".repeat(line.len() - line.trim_start_matches('\t').len()),
            rest.replace('\u{a0}', " ")
        )
    };
    text.lines().map(repair).collect()
}

fn broken(name: &str, line: Option<usize>, cause: String) -> Error {
    Error::failure(match line {
        Some(line) => format!("{name}, line {line}: {cause}"),
        None => format!("{name}: {cause}"),
    })
}
