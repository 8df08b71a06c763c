//! What a path says about a file: how to parse it, what to call its language, and its role in the project.

use std::collections::BTreeSet;

use encoding_rs::Encoding;
use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout, TryFromBytes, Unaligned};

use super::languages::LANGUAGES;
use super::prose::is_decision;
use crate::extract::modules::{Manifest, Registry, Tool};
use crate::extract::syntax::Language;
use crate::git::path;

/// How a blob is read: as plain text, in a language, or as a language's manifest. With the blob id, this is the
/// key under which facts are stored.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    FromBytes,
    IntoBytes,
    Immutable,
    KnownLayout,
    Unaligned,
)]
#[repr(C)]
pub struct Format {
    /// Positions in the registry, counted from 1, or 0 for none.
    language: u8,
    manifest: u8,
    /// 0 if it is no code, [`BY_NAME`] or [`BY_FIRST_LINE`]. A manifest may be code too, as `build.gradle.kts` is.
    is_code: u8,
    /// The name of the one that `.gitattributes` declares, padded with spaces.
    encoding: [u8; ENCODING_BYTES],
}

const BY_NAME: u8 = 1;
const BY_FIRST_LINE: u8 = 2;

/// Of the longest name.
const ENCODING_BYTES: usize = 14;

impl Format {
    const TEXT: Self = Self { language: 0, manifest: 0, is_code: 0, encoding: [b' '; ENCODING_BYTES] };

    pub fn of(path: &str) -> Self {
        let (name, extension) = (path::file_name(path), path::stem_and_extension(path).1);
        let has_extension = |language: &Language| {
            let ends_in = |known: &&str| {
                let start = name.len().checked_sub(known.len() + 1).and_then(|dot| name.get(dot..));
                start
                    .and_then(|start| start.strip_prefix('.'))
                    .is_some_and(|own| own.eq_ignore_ascii_case(known))
            };
            language.extensions.iter().any(ends_in) || language.file_names.contains(&name)
        };
        let as_read_by = |(language, position): (&&Language, u8)| {
            let manifest = language.modules.manifests.iter().position(|manifest| (manifest.matches)(name));
            let manifest = manifest.map_or(0, |index| index as u8 + 1);
            Self {
                language: position,
                manifest,
                is_code: if has_extension(language) { BY_NAME } else { 0 },
                ..Self::TEXT
            }
        };
        let mut numbered = LANGUAGES.iter().zip(1..);
        let as_code = numbered.clone().find(|(language, _)| has_extension(language)).map(as_read_by);
        let as_manifest = || numbered.by_ref().map(as_read_by).find(|format| format.manifest > 0);
        let is_code = if extension.is_empty() { BY_FIRST_LINE } else { 0 };
        as_code.or_else(as_manifest).unwrap_or(Self { is_code, ..Self::TEXT })
    }

    /// With the language of the program that a first line such as `#!/usr/bin/env python3` names.
    pub(super) fn of_script(self, text: &str) -> Self {
        let Some(command) = text.strip_prefix("#!").filter(|_| self.is_code == BY_FIRST_LINE) else {
            return self;
        };
        let words = command.lines().next().unwrap_or_default().split_whitespace().map(path::file_name);
        let programs =
            words.map(|word| word.trim_end_matches(|last: char| last.is_ascii_digit() || last == '.'));
        let position =
            |program| LANGUAGES.iter().position(|language| language.interpreters.contains(&program));
        Self { language: programs.filter_map(position).next().map_or(0, |index| index as u8 + 1), ..self }
    }

    /// Without what only the blob can say.
    pub fn by_path(self) -> Self {
        if self.is_code == BY_FIRST_LINE { Self { language: 0, ..self } } else { self }
    }

    /// The format of a tree that is no code. Its own extractor says what `kind` means.
    pub const fn document(kind: u8) -> Self {
        Self { manifest: kind, ..Self::TEXT }
    }

    pub fn with_encoding(mut self, encoding: Option<&'static Encoding>) -> Self {
        let name = encoding.map_or("", Encoding::name);
        self.encoding[..name.len()].copy_from_slice(name.as_bytes());
        self
    }

    pub fn encoding(self) -> Option<&'static Encoding> {
        Encoding::for_label(&self.encoding)
    }

    pub fn language(self) -> Option<&'static Language> {
        self.registered().filter(|_| self.is_code != 0)
    }

    /// Whether it is code of a language that applications are written in.
    pub fn is_program(self) -> bool {
        self.language().is_some_and(Language::is_program)
    }

    /// That which answers give the file at `path`.
    pub fn language_name(self, path: &str) -> &'static str {
        self.language().map_or_else(|| language_name(path), |language| language.name)
    }

    pub fn manifest(self) -> Option<&'static Manifest> {
        self.registered()?.modules.manifests.get(usize::from(self.manifest).checked_sub(1)?)
    }

    /// Set for the manifest of a package.
    pub fn tool(self) -> Option<Tool> {
        self.manifest()?.tool
    }

    /// That of code, and of a manifest.
    pub fn registry(self) -> Option<&'static Registry> {
        self.registered()?.modules.registry
    }

    fn registered(self) -> Option<&'static Language> {
        LANGUAGES.get(usize::from(self.language).checked_sub(1)?).copied()
    }
}

#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    TryFromBytes,
    IntoBytes,
    Immutable,
    KnownLayout,
    Unaligned,
    strum::IntoStaticStr,
)]
#[repr(u8)]
#[strum(serialize_all = "lowercase")]
pub enum Role {
    Source,
    Test,
    Doc,
    Example,
    Config,
    /// Somebody else's code, or output of a tool.
    Vendored,
    Locale,
    /// Text of no known language, and data.
    Other,
}

impl Role {
    pub fn name(self) -> &'static str {
        self.into()
    }

    pub fn of(path: &str) -> Self {
        let lower = path.to_ascii_lowercase();
        let (stem, extension) = path::stem_and_extension(&lower);
        let name = path::file_name(&lower);
        let in_folder =
            |names: &[&str]| path::parent(&lower).split('/').any(|folder| names.contains(&folder));
        let by_extension = text_language(&lower).map_or(Self::Other, |(_, role)| role);
        let is_source = by_extension != Self::Config && Format::of(path).language().is_some();
        let by_extension = if is_source { Self::Source } else { by_extension };
        let by_extension = if is_config_template(name) { Self::Config } else { by_extension };

        if in_folder(&[
            "vendor",
            "vendored",
            "_vendor",
            "third_party",
            "third-party",
            "node_modules",
            "site-packages",
        ]) || extension == "lock"
            || ["go.sum", "package-lock.json", "pnpm-lock.yaml"].contains(&name)
            || [".min", ".pb", "_pb2", ".gen", ".generated"].iter().any(|ending| stem.ends_with(ending))
        {
            Self::Vendored
        } else if ["po", "pot", "mo"].contains(&extension)
            || (in_folder(&["locale", "locales", "translations"])
                && !matches!(stem, "__init__" | "index" | "mod"))
        {
            Self::Locale
        } else if is_test(&lower, by_extension == Self::Source) || has_test_word(path) {
            Self::Test
        } else if in_folder(&["example", "examples", "_examples", "samples", "demo", "benches", "benchmarks"])
        {
            if by_extension == Self::Doc { Self::Doc } else { Self::Example }
        } else if in_folder(&["doc", "docs", "documentation"]) {
            if by_extension == Self::Source { Self::Example } else { Self::Doc }
        } else if ["readme", "changelog", "changes", "contributing", "license", "authors"].contains(&stem)
            && by_extension != Self::Source
            || (extension == "txt" && is_decision(path))
        {
            Self::Doc
        } else {
            by_extension
        }
    }
}

/// Such as `settings.py-tpl`, `nginx.conf.j2` or `.env.example`. Takes a name in lower case.
fn is_config_template(name: &str) -> bool {
    let endings =
        ["-tpl", ".tpl", ".tmpl", ".template", ".j2", ".jinja", ".example", ".sample", ".dist", ".in"];
    let Some(filled) = endings.iter().find_map(|ending| name.strip_suffix(ending)) else { return false };
    filled.starts_with(".env")
        || ["settings", "config", "conf"].contains(&path::stem_and_extension(filled).0)
        || text_language(filled).is_some_and(|(_, role)| role == Role::Config)
}

fn is_test(path: &str, is_code: bool) -> bool {
    let stem = path::stem_and_extension(path).0;
    let named = stem.starts_with("test_")
        || ["_test", "_tests", "_spec", ".test", ".spec", ".test-d"]
            .iter()
            .any(|ending| stem.ends_with(ending))
        || ["tests", "conftest"].contains(&stem);
    let mut folders = path::parent(path).split('/');
    let top = path.split_once('/').map_or("", |(top, _)| top);
    // Below the top, `test` and `testing` are as often a library's helpers for its users' tests.
    (named && is_code)
        || ["test", "testing", "spec", "e2e", "fixtures"].contains(&top)
        || path.contains("src/test/")
        || (path.contains("/test/") && !path.ends_with(".py"))
        || folders.any(|folder| {
            ["tests", "__tests__", "__mocks__", "__fixtures__", "testdata"].contains(&folder)
                || ["_tests", "-tests"].iter().any(|ending| folder.ends_with(ending))
                || folder.starts_with("tests-")
        })
}

/// Such as `PayoutTest.java`, `Shop.UnitTests/` or `src/jvmTest/`, where only the capital parts the word from the rest.
fn has_test_word(path: &str) -> bool {
    let ends = |name: &str, endings: &[&str]| {
        endings.iter().any(|ending| name.strip_suffix(ending).is_some_and(|rest| !rest.is_empty()))
    };
    let is_class_file =
        Format::of(path).language().is_some_and(|language| language.semantics.namespaces.is_some());
    let is_source_set = |folder: &str| ends(folder, &["Test"]) && path.contains(&format!("src/{folder}/"));
    (is_class_file && ends(path::stem_and_extension(path).0, &["Test", "Tests", "_unittest"]))
        || path::parent(path)
            .split('/')
            .any(|folder| ends(folder, &["Tests", ".Test"]) || is_source_set(folder))
}

/// The name that answers and `--language` use for a file.
pub fn language_name(path: &str) -> &'static str {
    match Format::of(path).language() {
        Some(language) => language.name,
        None => text_language(&path.to_ascii_lowercase()).map_or("text", |(name, _)| name),
    }
}

/// The language that `word` names, by its name or one of its extensions.
pub fn language_named(word: &str) -> Option<&'static str> {
    let word = word.to_ascii_lowercase();
    let by_extension = Some(language_name(&format!("file.{word}"))).filter(|name| *name != "text");
    language_names().find(|name| *name == word).or(by_extension)
}

pub fn language_names() -> impl Iterator<Item = &'static str> {
    let parsed =
        LANGUAGES.iter().filter(|language| !language.extensions.is_empty()).map(|language| language.name);
    let all: BTreeSet<_> =
        parsed.chain(TEXT_LANGUAGES.iter().map(|(name, ..)| *name)).chain(["text"]).collect();
    all.into_iter()
}

fn text_language(lower_path: &str) -> Option<(&'static str, Role)> {
    let (stem, extension) = path::stem_and_extension(lower_path);
    let key = if extension.is_empty() { stem } else { extension };
    TEXT_LANGUAGES.iter().find(|(_, _, keys)| keys.contains(&key)).map(|&(name, role, _)| (name, role))
}

/// Languages that are indexed by their words only, with their extensions or whole file names.
const TEXT_LANGUAGES: &[(&str, Role, &[&str])] = &[
    ("css", Role::Source, &["css", "scss", "less"]),
    ("zig", Role::Source, &["zig"]),
    ("asciidoc", Role::Doc, &["adoc"]),
    ("markdown", Role::Doc, &["md", "mdx", "markdown"]),
    ("rst", Role::Doc, &["rst"]),
    ("dockerfile", Role::Config, &["dockerfile"]),
    ("ini", Role::Config, &["ini", "cfg", "conf", "properties"]),
    ("json", Role::Config, &["json", "jsonc"]),
    ("make", Role::Config, &["makefile", "mk"]),
    ("terraform", Role::Config, &["tf", "tfvars"]),
    ("toml", Role::Config, &["toml"]),
    ("xml", Role::Config, &["xml"]),
    ("yaml", Role::Config, &["yaml", "yml"]),
];

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn roles_follow_common_layouts() {
        let expected = [
            ("src/pay.py", Role::Source),
            ("lib/test/client.py", Role::Source),
            ("pkg/tests/helpers.py", Role::Test),
            ("pay_test.go", Role::Test),
            ("src/pay.test.tsx", Role::Test),
            ("src/latest.rs", Role::Source),
            ("app/PayoutTest.java", Role::Test),
            ("app/Contest.java", Role::Source),
            ("Shop.UnitTests/Helper.cs", Role::Test),
            ("lib/src/jvmTest/kotlin/Helper.kt", Role::Test),
            ("docs/topics/auth.txt", Role::Doc),
            ("README", Role::Doc),
            ("examples/chat.rs", Role::Example),
            ("vendor/x/y_test.go", Role::Vendored),
            ("app/locale/de/messages.po", Role::Locale),
            ("Cargo.toml", Role::Config),
            ("project_template/settings.py-tpl", Role::Config),
            ("rfcs/0001-queues.txt", Role::Doc),
        ];
        assert_eq!(expected.map(|(path, _)| (path, Role::of(path))), expected);
    }

    #[test]
    fn a_language_is_named_by_name_or_extension() {
        let names = ["Python", "tsx", "yml", "cobol"].map(language_named);
        assert_eq!(names, [Some("python"), Some("typescript"), Some("yaml"), None]);
    }
}
