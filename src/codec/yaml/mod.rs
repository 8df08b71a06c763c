//! Parses and writes YAML. Only this module names the underlying crate, which is no longer maintained.

mod aliases;
mod outline;

use std::fmt;

use serde::Serialize;
use serde::de::{self, DeserializeOwned, DeserializeSeed, IgnoredAny, MapAccess, SeqAccess, Visitor};
pub use serde_yaml::{Mapping, Value};

/// One step of the path from a document's root to a value.
#[derive(Clone)]
pub enum Step {
    Key(String),
    Item(usize),
}

/// Reads anything, with merge keys applied. The error is a line, if there is one, and the cause.
pub fn document(text: &str) -> Result<Value, (Option<usize>, String)> {
    let explain = |error: serde_yaml::Error| (error.location().map(|place| place.line()), cause(&error));
    outline::check(text).map_err(|(line, cause)| (Some(line), cause))?;
    let mut value: Value = read(text).map_err(explain)?;
    value.apply_merge().map_err(explain)?;
    Ok(value)
}

/// The line of the last key of `way`, or of its last item.
pub fn line_of(text: &str, way: &[Step]) -> Option<usize> {
    // The parser reports a position only with an error, so an error is raised on reaching the value.
    let arrived = Seeker(way).deserialize(serde_yaml::Deserializer::from_str(text)).err()?;
    Some(arrived.location()?.line())
}

/// The error says what is wrong, and where.
pub fn parse<T: DeserializeOwned>(text: &str) -> Result<T, String> {
    check_size(text)?;
    read(text).map_err(|error| cause(&error))
}

/// Fails for a text that is too deep, or has too many values, to be read.
pub fn check_size(text: &str) -> Result<(), String> {
    outline::check(text).map_err(|(line, cause)| format!("{cause} at line {line}"))
}

/// The parser's errors have no kinds, and this one does not name its limit.
fn cause(error: &serde_yaml::Error) -> String {
    error
        .to_string()
        .replace("recursion limit exceeded", &format!("it nests over {} levels deep", outline::MAX_DEPTH))
}

fn read<T: DeserializeOwned>(text: &str) -> Result<T, serde_yaml::Error> {
    aliases::check(text)?;
    serde_yaml::from_str(text)
}

pub fn from_value<T: DeserializeOwned>(value: Value) -> Result<T, String> {
    serde_yaml::from_value(value).map_err(|error| error.to_string())
}

pub fn to_value(value: &impl Serialize) -> Value {
    serde_yaml::to_value(value).expect("records are plain data")
}

pub fn write(value: &impl Serialize) -> String {
    serde_yaml::to_string(value).expect("records are plain data")
}

/// A key or a name as its author wrote it, though YAML may have read it as a number or a boolean.
pub fn scalar_text(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.clone()),
        Value::Number(number) => Some(number.to_string()),
        Value::Bool(flag) => Some(flag.to_string()),
        _ => None,
    }
}

impl fmt::Display for Step {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Key(key) => key.fmt(formatter),
            Self::Item(index) => index.fmt(formatter),
        }
    }
}

/// Follows the rest of a path. Any value that it has no method for is an error, which ends the walk.
struct Seeker<'w>(&'w [Step]);

/// Fails on the key that ends the path, and returns any other key.
struct KeySeeker<'w>(&'w [Step]);

impl<'de> DeserializeSeed<'de> for Seeker<'_> {
    type Value = ();

    fn deserialize<D: de::Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Seeker<'_> {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("the rest of the way")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
        if let [Step::Key(wanted), rest @ ..] = self.0 {
            while let Some(key) = map.next_key_seed(KeySeeker(self.0))? {
                if key == *wanted {
                    return map.next_value_seed(Seeker(rest));
                }
                map.next_value::<IgnoredAny>()?;
            }
        }
        Err(de::Error::custom("here"))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<(), A::Error> {
        if let [Step::Item(index), rest @ ..] = self.0 {
            (0..*index).try_for_each(|_| list.next_element::<IgnoredAny>().map(drop))?;
            list.next_element_seed(Seeker(rest))?;
        }
        Err(de::Error::custom("here"))
    }
}

impl<'de> DeserializeSeed<'de> for KeySeeker<'_> {
    type Value = String;

    fn deserialize<D: de::Deserializer<'de>>(self, deserializer: D) -> Result<String, D::Error> {
        deserializer.deserialize_str(self)
    }
}

impl Visitor<'_> for KeySeeker<'_> {
    type Value = String;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("a key")
    }

    fn visit_str<E: de::Error>(self, key: &str) -> Result<String, E> {
        match self.0 {
            [Step::Key(last)] if last == key => Err(E::custom("here")),
            _ => Ok(key.to_owned()),
        }
    }
}
