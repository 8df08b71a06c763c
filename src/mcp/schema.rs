//! Derives the JSON Schema of a tool's arguments from its request type.
//!
//! The schema is flat: no `$ref`, no `anyOf`, no lists of types and no `format`. Each of those breaks a major client.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde::Serialize;
use serde_json::Value;

/// Marks a struct whose fields are arguments of their own, though serde keeps them together.
const SPREAD: &str = "x-spread";

/// The part of JSON Schema that every client understands.
#[derive(Clone, Default, Serialize)]
pub struct Schema {
    #[serde(rename = "type")]
    pub kind: Kind,
    #[serde(skip_serializing_if = "String::is_empty")]
    description: String,
    #[serde(rename = "enum", skip_serializing_if = "Vec::is_empty")]
    pub words: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub items: Option<Box<Schema>>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub properties: BTreeMap<String, Schema>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub required: Vec<String>,
    /// The field of the request that holds this argument, if it is one of several there.
    #[serde(skip)]
    pub group: Option<String>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, strum::EnumString)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Kind {
    #[default]
    String,
    Integer,
    Number,
    Boolean,
    Array,
    Object,
}

impl Schema {
    pub fn of<T: JsonSchema>() -> Self {
        let settings = SchemaSettings::draft2020_12().with(|settings| settings.inline_subschemas = true);
        Self::flattened(settings.into_generator().into_root_schema_for::<T>().as_value()).undescribed()
    }

    /// The arguments of both.
    pub fn with(mut self, other: &Self) -> Self {
        self.properties.extend(other.properties.clone());
        self
    }

    fn undescribed(self) -> Self {
        Self { description: String::new(), ..self }
    }

    fn flattened(derived: &Value) -> Self {
        // An optional value may be null, and an enum whose variants have comments is a choice between constants.
        let choices = list(&derived["anyOf"]).iter().chain(list(&derived["oneOf"]));
        let choices: Vec<Self> =
            choices.filter(|choice| choice["type"] != "null").map(Self::flattened).collect();
        let words = texts(&derived["enum"])
            .chain(texts(&derived["const"]))
            .chain(choices.iter().flat_map(|choice| choice.words.clone()));
        let mut schema = Self {
            words: words.collect(),
            description: texts(&derived["description"]).collect(),
            ..choices.first().cloned().unwrap_or_else(|| Self {
                kind: texts(&derived["type"]).find_map(|name| name.parse().ok()).unwrap_or_default(),
                items: derived.get("items").map(|items| Box::new(Self::flattened(items).undescribed())),
                required: texts(&derived["required"]).collect(),
                ..Self::default()
            })
        };
        for (name, property) in derived["properties"].as_object().into_iter().flatten() {
            let flat = Self::flattened(property);
            if property[SPREAD] == true {
                let in_group = |(inner, schema)| (inner, Self { group: Some(name.clone()), ..schema });
                schema.properties.extend(flat.properties.into_iter().map(in_group));
            } else {
                schema.properties.insert(name.clone(), flat);
            }
        }
        schema
    }
}

/// A list, or one value in place of it.
fn list(value: &Value) -> &[Value] {
    match value {
        Value::Array(items) => items,
        Value::Null => &[],
        only => std::slice::from_ref(only),
    }
}

fn texts(value: &Value) -> impl Iterator<Item = String> {
    list(value).iter().filter_map(|item| item.as_str().map(str::to_owned))
}
