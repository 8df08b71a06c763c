//! Reads what `git ctx export` wrote.

use super::folder::Folder;
use super::{Import, malformed};
use crate::git::MANIFEST;
use crate::knowledge::format::check_file;
use crate::knowledge::format::layout::{self, Role};
use crate::knowledge::format::structure::Structure;
use crate::message::error::Result;

pub fn read(folder: &Folder) -> Result<Import> {
    layout::check_manifest(Some(&folder.text(MANIFEST)?), &folder.name(""))?;
    let mut import = Import { kind: "export", ..Import::default() };
    let is_litter = |name: &str| [".git", ".DS_Store", "Thumbs.db"].contains(&name) || name.starts_with("._");
    for file in folder.files("", is_litter)?.into_iter().filter(|file| file != MANIFEST) {
        layout::check_path(&file)?;
        let (bytes, role) = (folder.read(&file)?, Role::of(&file));
        check_file(&file, &bytes)
            .map_err(|flaw| malformed(&folder.name(&file), flaw).hint("fix or delete that file"))?;
        match role {
            Role::Structure => import.structure = Structure::parse(&folder.text(&file)?).ok(),
            Role::Other => drop(import.files.insert(file, bytes)),
            // A checkout on Windows may have changed the line endings.
            _ => drop(import.files.insert(file.clone(), folder.text(&file)?.into())),
        }
    }
    Ok(import)
}
