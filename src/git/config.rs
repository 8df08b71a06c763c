//! Reading and writing git's config.

use std::path::PathBuf;

use super::Repository;
use crate::message::error::Result;

impl Repository {
    pub fn config(&self, key: &str) -> Option<String> {
        self.local().config_snapshot().string(key).map(|value| value.to_string())
    }

    /// A size, which may end in `k`, `m` or `g`.
    pub fn config_size(&self, key: &str) -> Option<u64> {
        self.local().config_snapshot().integer(key).and_then(|size| size.try_into().ok())
    }

    /// A path, which may start with `~/`. A relative one starts at the repository's root.
    pub fn config_path(&self, key: &str) -> Option<PathBuf> {
        let value = self.config(key)?;
        let in_home = value.strip_prefix("~/").and_then(|rest| Some(dirs::home_dir()?.join(rest)));
        Some(in_home.unwrap_or_else(|| self.work_dir().unwrap_or(self.common_dir()).join(value)))
    }

    /// Writes to this clone's own config. `None` removes the key. Reads see it once the repository is opened again.
    pub fn set_config(&self, key: &str, value: Option<&str>) -> Result<()> {
        let Some(value) = value else {
            return self.git(&["config", "--local", "--unset-all", "--", key]).reply().map(drop);
        };
        let call = self.git(&["config", "--local", "--replace-all", "--", key, value]);
        call.text(&format!("cannot set {key} in git's config")).map(drop)
    }

    /// A shell command, to which the file's name is added.
    pub fn editor(&self) -> Result<String> {
        let editor = self.git(&["var", "GIT_EDITOR"]).text("git has no editor configured");
        editor.map_err(|error| error.hint("set core.editor, or the variable EDITOR"))
    }

    pub fn remote_url(&self, name: &str) -> Option<String> {
        self.config(&format!("remote.{name}.url"))
    }

    /// Each remote's name, with its fetch refspecs.
    pub(super) fn fetch_refspecs(&self) -> Vec<(String, Vec<String>)> {
        let local = self.local();
        let config = local.config_snapshot();
        let refspecs = |name: String| {
            let values =
                config.plumbing().strings(format!("remote.{name}.fetch").as_str()).unwrap_or_default();
            (name, values.iter().map(ToString::to_string).collect())
        };
        local.remote_names().iter().map(ToString::to_string).map(refspecs).collect()
    }
}

/// Reads the user's and the system's config, for a directory that is not a repository.
pub fn global_config(key: &str) -> Option<String> {
    let mut given = super::binary::command_line_settings().iter();
    if let Some((_, value)) = given.rfind(|(name, _)| name.eq_ignore_ascii_case(key)) {
        return Some(value.clone());
    }
    let mut config = gix::config::File::from_globals().ok()?;
    config.append(gix::config::File::from_environment_overrides().ok()?).ok()?;
    config.string(key).map(|value| value.to_string())
}

/// The command that git would show long output through, if any.
pub fn pager() -> Option<String> {
    super::binary::Call::without_repository(&["var", "GIT_PAGER"])
        .text("")
        .ok()
        .filter(|pager| !["", "cat"].contains(&pager.as_str()))
}

/// Whether `color.ctx`, or else `color.ui`, allows colour on a terminal.
pub fn allows_colour() -> bool {
    let said =
        super::binary::Call::without_repository(&["config", "--get-colorbool", "color.ctx", "true"]).text("");
    !said.is_ok_and(|said| said == "false")
}
