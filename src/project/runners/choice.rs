//! Describes how to select one test on a runner's command line, and merges several selections into one command.

use super::Command;
use crate::message::quote;

pub struct Choice {
    pub directory: String,
    /// The runner, with the arguments that are the same for each of its tests here.
    pub program: Vec<String>,
    /// Arguments that add this test to those of a command.
    operand: Vec<String>,
    /// Whether it shares a command only with choices of the same operand.
    has_one_operand: bool,
    /// Its part of the one pattern that a command may have.
    pattern: Option<(&'static Filter, String)>,
}

/// An option that takes a list of alternatives.
#[derive(PartialEq, Eq)]
pub struct Filter {
    /// Empty if `open` starts with it.
    pub option: &'static str,
    pub open: &'static str,
    pub separator: &'static str,
    pub close: &'static str,
}

impl Choice {
    pub fn new(directory: &str, program: impl IntoIterator<Item = impl Into<String>>) -> Self {
        let program = program.into_iter().map(Into::into).collect();
        Self {
            directory: directory.to_owned(),
            program,
            operand: Vec::new(),
            has_one_operand: false,
            pattern: None,
        }
    }

    pub fn operand(self, words: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { operand: words.into_iter().map(Into::into).collect(), ..self }
    }

    pub fn only_operand(self, word: String) -> Self {
        Self { has_one_operand: true, ..self.operand([word]) }
    }

    pub fn pattern(self, filter: &'static Filter, pattern: String) -> Self {
        Self { pattern: Some((filter, pattern)), ..self }
    }

    fn filter(&self) -> Option<&'static Filter> {
        self.pattern.as_ref().map(|(filter, _)| *filter)
    }

    fn joins(&self, other: &Self) -> bool {
        (&self.directory, &self.program, self.filter()) == (&other.directory, &other.program, other.filter())
            && (!self.has_one_operand || self.operand == other.operand)
    }
}

impl Command {
    pub fn new<'w>(directory: &str, words: impl IntoIterator<Item = &'w str>) -> Self {
        let run = Vec::from_iter(words.into_iter().map(quote::shell)).join(" ");
        Self { run, directory: if directory.is_empty() { "." } else { directory }.to_owned() }
    }
}

pub fn commands(mut choices: Vec<Choice>) -> Vec<Command> {
    let mut commands = Vec::new();
    while !choices.is_empty() {
        let first = choices.remove(0);
        let others: Vec<Choice> = choices.extract_if(.., |other| first.joins(other)).collect();
        let group = || [&first].into_iter().chain(&others);
        let operands = distinct(group().map(|choice| &choice.operand)).into_iter().flatten();
        let patterns = distinct(group().filter_map(|choice| Some(choice.pattern.as_ref()?.1.as_str())));
        let filter = first.filter().map(|filter| {
            [
                filter.option.to_owned(),
                format!("{}{}{}", filter.open, patterns.join(filter.separator), filter.close),
            ]
        });
        let words = first.program.iter().chain(operands).chain(filter.iter().flatten());
        commands
            .push(Command::new(&first.directory, words.map(String::as_str).filter(|word| !word.is_empty())));
    }
    commands
}

fn distinct<T: PartialEq>(items: impl Iterator<Item = T>) -> Vec<T> {
    items.fold(Vec::new(), |mut kept, item| {
        if !kept.contains(&item) {
            kept.push(item);
        }
        kept
    })
}
