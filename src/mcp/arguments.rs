//! Validates a tool call's arguments against the tool's schema. A value whose meaning is obvious is converted, and an
//! invalid value causes an error that names the argument.

use serde::de::DeserializeOwned;
use serde_json::{Map, Value, json};

use super::schema::{Kind, Schema};
use crate::codec::user_document::{folded, near_miss};
use crate::message::error::{Error, Result};
use crate::message::quote::{code, shorten};
use crate::message::warning::{Code, Warning};

/// The maximum length of a list argument.
const MAX_ITEMS: usize = 100;
/// Arguments that clients add to every call for their own use. They are ignored, like any name that starts with `_`.
const OF_CLIENTS: [&str; 9] = [
    "wait_for_previous",
    "waitForPreviousTools",
    "toolAction",
    "toolSummary",
    "explanation",
    "sessionId",
    "action",
    "chatInput",
    "toolCallId",
];

/// Each has the name and the type that the schema gives it.
pub struct Arguments {
    values: Map<String, Value>,
    ignored: Vec<String>,
}

impl Arguments {
    pub fn check(given: Map<String, Value>, schema: &Schema) -> Result<Self> {
        let mut ignored = Vec::new();
        Ok(Self { values: object(given, schema, &mut ignored)?, ignored })
    }

    /// Deserializes a `T` from the arguments that its `schema` lists.
    pub fn read<T: DeserializeOwned>(&self, schema: &Schema) -> Result<T> {
        let mut own = json!({});
        for (name, value) in &self.values {
            match schema.properties.get(name).map(|property| &property.group) {
                Some(Some(group)) => own[group][name] = value.clone(),
                Some(None) => own[name] = value.clone(),
                None => {}
            }
        }
        serde_json::from_value(own)
            .map_err(|cause| Error::usage("the arguments cannot be read").cause(&cause))
    }

    /// Warns about unknown arguments, since the model may have expected them to have an effect.
    pub fn warning(&self) -> Option<Warning> {
        let names: Vec<String> = self.ignored.iter().take(3).map(|name| code(&shorten(name, 40))).collect();
        (!names.is_empty())
            .then(|| Code::UnknownKey.with_message(format!("This tool ignores {}.", names.join(", "))))
    }
}

fn object(
    given: Map<String, Value>,
    schema: &Schema,
    ignored: &mut Vec<String>,
) -> Result<Map<String, Value>> {
    let (names, mut values) = (Vec::from_iter(schema.properties.keys().map(String::as_str)), Map::new());
    for (written, value) in given {
        let is_meant = |name: &str| folded(name) == folded(&written);
        // Clients that must send every key send null or an empty string for unused arguments.
        match schema.properties.iter().find(|(name, _)| is_meant(name)) {
            _ if value.is_null() => {}
            Some((name, _)) if value == "" && !schema.required.contains(name) => {}
            Some((name, property)) => {
                _ = values.insert(name.clone(), converted(value, name, property, ignored)?)
            }
            None if written.starts_with('_') || OF_CLIENTS.into_iter().any(is_meant) => {}
            None => match near_miss(&written, &names) {
                Some(meant) => {
                    return Err(Error::usage(format!("there is no argument `{written}`"))
                        .hint(format!("did you mean `{meant}`?")));
                }
                None => ignored.push(written),
            },
        }
    }
    match schema.required.iter().find(|name| !values.contains_key(*name)) {
        Some(missing) => Err(Error::usage(format!("the argument `{missing}` is missing"))
            .hint(format!("use {}", names.join(", ")))),
        None => Ok(values),
    }
}

fn converted(value: Value, name: &str, schema: &Schema, ignored: &mut Vec<String>) -> Result<Value> {
    let wrong = |wanted: &str| Error::usage(format!("`{name}` must be {wanted}"));
    let number = value.as_f64().or_else(|| value.as_str()?.trim().parse().ok());
    match schema.kind {
        Kind::String if schema.words.is_empty() => {
            Some(value).filter(Value::is_string).ok_or_else(|| wrong("a string"))
        }
        Kind::String => {
            let word = schema
                .words
                .iter()
                .find(|word| value.as_str().is_some_and(|given| given.eq_ignore_ascii_case(word)));
            word.map(|word| json!(word)).ok_or_else(|| wrong(&format!("one of {}", schema.words.join(", "))))
        }
        Kind::Integer => {
            let whole = number.filter(|number| *number >= 0.0 && number.fract() == 0.0);
            whole.map(|whole| json!(whole as u32)).ok_or_else(|| wrong("a whole number that is not negative"))
        }
        Kind::Number => number.map(Value::from).ok_or_else(|| wrong("a number")),
        Kind::Boolean => {
            let flag = value.as_bool().or_else(|| value.as_str()?.parse().ok());
            flag.map(Value::from).ok_or_else(|| wrong("true or false"))
        }
        Kind::Array => {
            let items = if let Value::Array(items) = value { items } else { vec![value] };
            if items.len() > MAX_ITEMS {
                return Err(wrong(&format!("a list of at most {MAX_ITEMS}")));
            }
            let Some(of) = &schema.items else { return Ok(items.into()) };
            let item = |item: Value| match (of.kind, item, of.required.first()) {
                (Kind::Object, Value::Object(given), _) => object(given, of, ignored).map(Value::from),
                (Kind::Object, text @ Value::String(_), Some(first)) => Ok(json!({first: text})),
                (Kind::Object, ..) => Err(wrong("a list of objects")),
                (Kind::String, item, _) if !item.is_string() => Err(wrong("a list of strings")),
                (_, item, _) => converted(item, name, of, ignored),
            };
            items.into_iter().map(item).collect()
        }
        // A document, which its request validates more leniently than the schema. A bare list becomes its first field.
        Kind::Object => Ok(match schema.properties.keys().next() {
            Some(first) if value.is_array() => json!({first: value}),
            _ => value,
        }),
    }
}
