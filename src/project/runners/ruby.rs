//! Builds RSpec commands, which select an example or a group by its line.

use super::choice::Choice;
use super::tree::{Test, Tree, argument};

pub fn choose(tree: &Tree<'_, '_>, test: &Test) -> Option<Choice> {
    let file = Some(tree.path(test)).filter(|file| file.ends_with("_spec.rb"))?;
    let bundler_root = tree.folder_with(file, &["Gemfile"]);
    let folder = tree.folder_with(file, &[".rspec", "spec/spec_helper.rb", "Gemfile"]).unwrap_or_default();
    let program = if bundler_root.is_some() { &["bundle", "exec", "rspec"][..] } else { &["rspec"] };
    let line = test
        .case
        .or(test.holders.last().copied())
        .map(|symbol| format!(":{}", tree.graph.lines(symbol).start()));
    Some(
        Choice::new(folder, program.iter().copied())
            .operand([argument(file, folder) + &line.unwrap_or_default()]),
    )
}
