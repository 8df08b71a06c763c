//! Reads a `.csproj` file. Other projects refer to it by its path.

use crate::codec::xml;
use crate::extract::facts::DEPENDENCY_SETTING;
use crate::extract::modules::{Manifest, Modules, Settings, Tool};

const PROJECT: Manifest =
    Manifest { matches: |name| name.ends_with(".csproj"), tool: Some(Tool::Dotnet), read };

pub static MODULES: Modules = Modules { manifests: &[PROJECT], ..Modules::NONE };

fn read(text: &str) -> Option<Settings> {
    let values = xml::values(text)?;
    let lists = values.iter().filter(|(path, _)| path.ends_with("/ProjectReference@Include"));
    let files =
        lists.flat_map(|(_, list)| list.split(';')).filter_map(|file| file.rsplit(['/', '\\', ')']).next());
    Some(files.map(|file| (DEPENDENCY_SETTING.to_owned(), file.trim().to_lowercase())).collect())
}
