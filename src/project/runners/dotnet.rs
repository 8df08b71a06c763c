//! Builds `dotnet test` commands, with a filter that xUnit, NUnit and MSTest all understand.

use super::choice::{Choice, Filter};
use super::tree::{Test, Tree, argument};
use crate::git::path;
use crate::project::packages::nearest_manifest;

const FILTER: Filter = Filter { option: "--filter", open: "", separator: "|", close: "" };
/// NUnit puts the arguments of such a test after its name.
const WITH_ARGUMENTS: [&str; 3] = ["[TestCase", "[Values", "[Range"];

pub fn choose(tree: &Tree<'_, '_>, test: &Test) -> Option<Choice> {
    let graph = tree.graph;
    let project = graph.view.path(nearest_manifest(graph.view, test.file)?);
    let class = tree.class_name(test, '+')?;
    let condition = match test.case {
        Some(case) if tree.is_written_with(case, &WITH_ARGUMENTS) => format!("~{class}.{}", graph.name(case)),
        Some(case) => format!("={class}.{}", graph.name(case)),
        None => format!("~{class}."),
    };
    let folder = path::parent(project);
    let program = ["dotnet".to_owned(), "test".to_owned(), argument(project, folder)];
    Some(Choice::new(folder, program).pattern(&FILTER, format!("FullyQualifiedName{condition}")))
}
