//! The access mode, which says where to get code that this clone lacks.

use clap::ValueEnum;

use super::settings::variable;
use crate::api::{Network, Prompts};
use crate::message::error::{Error, Result};

const MODE_VARIABLE: &str = "CONTEXT_QUERY_ACCESS_MODE";

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Mode {
    Auto,
    Remote,
    Local,
    #[value(skip)]
    Offline,
}

impl Mode {
    pub fn of_environment() -> Result<Self> {
        let Some(value) = variable(MODE_VARIABLE) else { return Ok(Self::Auto) };
        Self::from_str(&value, true).map_err(|_| {
            Error::usage(format!("{MODE_VARIABLE} is `{value}`")).hint("set it to auto, remote or local")
        })
    }

    pub fn network(self, prompts: Prompts) -> Network {
        match self {
            Self::Auto | Self::Local => Network::Allowed(prompts),
            Self::Remote => Network::Forbidden("the access mode `remote` never fetches; --access local does"),
            Self::Offline => Network::Forbidden("leave out --offline to fetch it"),
        }
    }
}
