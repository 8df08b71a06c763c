//! Application-wide route settings: a prefix, the exceptions to it, and versions.

use super::Routes;
use super::paths::{UNKNOWN_PREFIX, is_same_path, join};
use crate::extract::facts::{BASE_PATH_SETTING, NO_VERSION, Step};
use crate::index::{FileId, Key, SourceId};

struct Setting<'v> {
    step: Step,
    framework: &'v str,
    path: String,
    version: &'v str,
    /// The folder of the package that has it.
    package: &'v str,
}

pub(super) struct Applications<'v>(Vec<Setting<'v>>);

impl<'v> Applications<'v> {
    pub fn new(routes: &Routes<'v>, source: SourceId, files: &[FileId]) -> Self {
        let mut settings = Vec::new();
        for &file in files {
            let facts = routes.symbols.facts(file);
            let own = facts.routings.iter().filter(|routing| {
                matches!(routing.step, Step::GlobalPrefix | Step::Exempt | Step::Versioned)
            });
            settings.extend(own.map(|routing| Setting {
                step: routing.step,
                framework: facts.text(routing.word),
                path: routes.written_path(file, routing.path),
                version: facts.text(routing.version),
                package: routes.package_folder(file),
            }));
        }
        for file in routes.files_that_route(source, Key::Tag, BASE_PATH_SETTING) {
            let package = routes.package_folder(file);
            settings.extend(routes.symbols.facts(file).settings_starting(BASE_PATH_SETTING).map(
                |(key, path)| {
                    let framework = key[BASE_PATH_SETTING.len()..].trim();
                    Setting {
                        step: Step::GlobalPrefix,
                        framework,
                        path: path.to_owned(),
                        version: "",
                        package,
                    }
                },
            ));
        }
        Self(settings)
    }

    /// The whole path of a route that is declared in `package`.
    pub fn complete(&self, framework: &str, package: &str, version: &str, path: &str) -> String {
        let all = Vec::from_iter(self.0.iter().filter(|setting| setting.framework == framework));
        // Of several applications in one tree, a route belongs to that of its own package, if that has one.
        let has_own = all.iter().any(|setting| setting.package == package);
        let of_step = |step| {
            all.iter().filter(move |setting| setting.step == step && (!has_own || setting.package == package))
        };
        let versioned = of_step(Step::Versioned).next().and_then(|setting| {
            let version = if version.is_empty() { setting.version } else { version };
            (!["", NO_VERSION].contains(&version)).then(|| join(&format!("{}{version}", setting.path), path))
        });
        let is_exempt = of_step(Step::Exempt).any(|setting| match setting.path.split_once(['*', '(']) {
            Some((start, _)) => path.trim_start_matches('/').starts_with(start.trim_matches(['/', '{'])),
            None => is_same_path(&setting.path, path),
        });
        let mut prefixes =
            of_step(Step::GlobalPrefix).filter(|_| !is_exempt).map(|setting| setting.path.as_str());
        let first = prefixes.next().unwrap_or_default();
        join(
            if prefixes.all(|other| other == first) { first } else { UNKNOWN_PREFIX },
            versioned.as_deref().unwrap_or(path),
        )
    }
}

impl<'v> Routes<'v> {
    pub(super) fn package_folder(&self, file: FileId) -> &'v str {
        self.view
            .ancestors(file)
            .find(|folder| !self.view.manifests_in(folder).is_empty())
            .unwrap_or_default()
    }
}
