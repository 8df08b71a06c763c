//! Validates a file of the knowledge base: its contents must be what its path says.

use super::layout::{self, Role};
use super::structure::Structure;
use super::{Claim, FormatError, Registration, Review, Tombstone, check_name};
use crate::extract::text;
use crate::git::path;

pub fn check_file(file: &str, bytes: &[u8]) -> Result<(), FormatError> {
    let text = || text::decode_document(bytes).map_err(|_| "it is not text".to_owned());
    let place = match Role::of(file) {
        Role::Claim => layout::claim(&Claim::parse(&text()?)?.id),
        Role::Review => layout::review(&Review::parse(&text()?)?),
        Role::Redaction => layout::redaction(&Tombstone::parse(&text()?)?),
        Role::Source => {
            return check_name(path::stem_and_extension(file).0).and(Registration::parse(&text()?).map(drop));
        }
        Role::Structure => return Structure::parse_whole(&text()?).map(drop),
        Role::Page | Role::Other => return Ok(()),
    };
    if place == file { Ok(()) } else { Err("its contents do not match its name".to_owned()) }
}
