//! Reads OpenAPI and Swagger descriptions. They have no standard file name, so the start of each JSON or YAML file is
//! checked.

use serde_json::Value;

use super::javascript::read_base_config;
use crate::codec::yaml;
use crate::extract::facts::{OPERATION_SETTING, TAG_SETTING};
use crate::extract::modules::{Manifest, Modules, Settings};
use crate::extract::syntax::{Language, METHODS, Purpose};

pub static OPENAPI: Language = Language {
    name: "openapi",
    purpose: Purpose::Support,
    modules: &Modules {
        manifests: &[Manifest {
            matches: |name| [".json", ".yaml", ".yml"].iter().any(|ending| name.ends_with(ending)),
            tool: None,
            read: |text| Some(operations(text).or_else(|| read_base_config(text)).unwrap_or_default()),
        }],
        ..Modules::NONE
    },
    ..Language::USUAL
};

const START_BYTES: usize = 200;

fn operations(text: &str) -> Option<Settings> {
    let start = &text[..text.floor_char_boundary(START_BYTES)];
    ["\"openapi\"", "\"swagger\"", "openapi:", "swagger:"].iter().find(|key| start.contains(**key))?;
    let document: Value = match start.trim_start().starts_with('{') {
        true => serde_json::from_str(text).ok()?,
        false => yaml::parse(text).ok()?,
    };
    let server = document["servers"][0]["url"].as_str().filter(|url| url.starts_with('/'));
    let base = server.or(document["basePath"].as_str()).unwrap_or_default().trim_end_matches('/');
    let mut settings = vec![(TAG_SETTING.to_owned(), OPERATION_SETTING.to_owned())];
    for (path, item) in document["paths"].as_object()? {
        for method in METHODS.into_iter().filter(|method| item[method].is_object()) {
            let key = format!("{OPERATION_SETTING} {} {base}{path}", method.to_ascii_uppercase());
            settings.push((key, item[method]["operationId"].as_str().unwrap_or_default().to_owned()));
        }
    }
    Some(settings)
}
