//! Builds PHPUnit commands. Older versions accept only one file, so each file gets its own command.

use super::choice::{Choice, Filter};
use super::tree::{Test, Tree, argument};

const METHODS: Filter =
    Filter { option: "--filter", open: "/::(", separator: "|", close: ")( with data set .*)?$/" };

/// A test outside any class is Pest's.
pub fn choose(tree: &Tree<'_, '_>, test: &Test) -> Option<Choice> {
    test.holders.first()?;
    let (file, composer) = (tree.path(test), tree.folder_with(tree.path(test), &["composer.json"]));
    let configured = tree.folder_with(file, &["phpunit.xml", "phpunit.xml.dist", "phpunit.dist.xml"]);
    let folder = configured.or(composer).unwrap_or_default();
    let runner = if tree.has(folder, "composer.json") { "vendor/bin/phpunit" } else { "phpunit" };
    let choice = Choice::new(folder, [runner]).only_operand(argument(file, folder));
    Some(match test.case {
        Some(case) => choice.pattern(&METHODS, tree.graph.name(case).to_owned()),
        None => choice,
    })
}
