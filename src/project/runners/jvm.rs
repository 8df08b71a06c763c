//! Builds Maven Surefire and Gradle test commands. They run from the root of the build, so that the modules that a test
//! needs are built too.

use super::choice::{Choice, Filter};
use super::tree::{Test, Tree, argument};
use crate::extract::modules::Tool;
use crate::git::path;
use crate::project::packages::nearest_manifest;

const SUREFIRE: Filter = Filter { option: "", open: "-Dtest=", separator: ",", close: "" };

pub fn choose(tree: &Tree<'_, '_>, test: &Test) -> Option<Choice> {
    let (graph, view) = (tree.graph, tree.graph.view);
    let manifest = nearest_manifest(view, test.file)?;
    let class = tree.class_name(test, '$')?;
    // JUnit 4 puts the parameters of such a class after the name of each test.
    let has_parameters =
        test.holders.iter().any(|&class| tree.is_written_with(class, &["Parameterized.class"]));
    let parameters = if has_parameters { "[*]" } else { "" };
    let with_method = |mark: char| {
        test.case.map_or(class.clone(), |case| {
            format!("{class}{mark}{}{parameters}", graph.name(case).trim_matches('`'))
        })
    };
    match view.file(manifest).format.tool()? {
        Tool::Maven => Some(maven(tree, view.path(manifest)).pattern(&SUREFIRE, with_method('#'))),
        _ => Some(
            gradle(tree, view.path(manifest), tree.path(test))?
                .operand(["--tests".to_owned(), with_method('.')]),
        ),
    }
}

/// The project's own wrapper, if it has one.
pub fn launcher(tool: Tool, has_file: impl Fn(&str) -> bool) -> &'static str {
    let (wrapper, plain) = if tool == Tool::Maven { ("./mvnw", "mvn") } else { ("./gradlew", "gradle") };
    if has_file(&wrapper[2..]) { wrapper } else { plain }
}

fn maven(tree: &Tree<'_, '_>, manifest: &str) -> Choice {
    let module = path::parent(manifest);
    let top = path::ancestors(manifest).fold(module, |below, folder| {
        let lists_it =
            tree.file_contains(folder, "pom.xml", &format!("{}</module>", path::relative(below, folder)));
        if folder != below && lists_it { folder } else { below }
    });
    let mut program = vec![launcher(Tool::Maven, |name| tree.has(top, name)).to_owned(), "test".to_owned()];
    if top != module {
        let others = ["-am", "-Dsurefire.failIfNoSpecifiedTests=false", "-DfailIfNoTests=false"];
        program
            .extend(["-pl".to_owned(), argument(module, top)].into_iter().chain(others.map(str::to_owned)));
    }
    Choice::new(top, program)
}

/// `None` for a test that runs on a device.
fn gradle(tree: &Tree<'_, '_>, manifest: &str, file: &str) -> Option<Choice> {
    let module = path::parent(manifest);
    let top = tree.folder_with(manifest, &["settings.gradle", "settings.gradle.kts"]).unwrap_or(module);
    let source_set =
        path::relative(file, module).strip_prefix("src/").and_then(|rest| rest.split('/').next());
    let is_android = ["android {", "com.android."].iter().any(|mark| tree.file_contains("", manifest, mark));
    let task = match source_set.filter(|name| name.ends_with("Test")) {
        Some("androidTest" | "androidInstrumentedTest") => return None,
        Some("commonTest") => "jvmTest",
        Some(own) if own != "androidUnitTest" => own,
        _ if is_android => "testDebugUnitTest",
        _ => "test",
    };
    let project = path::join(path::relative(module, top), task).replace('/', ":");
    Some(Choice::new(
        top,
        [launcher(Tool::Gradle, |name| tree.has(top, name)).to_owned(), format!(":{project}")],
    ))
}
