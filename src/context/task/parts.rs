//! Separates a task's title and prose from the code, logs and issue template around them.

use crate::extract::text::names_in;

/// The words of a heading that only says what kind of text follows.
const FORM_WORDS: [&str; 10] =
    ["title", "description", "summary", "issue", "bug", "report", "feature", "request", "problem", "task"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    /// The first line that is not just a template heading.
    Title,
    /// The writer's own sentences.
    Prose,
    /// Code, output, links, and the headings and check boxes of an issue template.
    Other,
}

/// Each line, with the part that it belongs to.
pub fn lines(text: &str) -> impl Iterator<Item = (&str, Part)> {
    let says_something = |line: &str| {
        let is_marked = line.starts_with(['#', '*']) || line.trim_end().ends_with(':');
        names_in(line).any(|word| !is_marked || !FORM_WORDS.contains(&word.to_lowercase().as_str()))
    };
    let title = text.lines().position(says_something).unwrap_or(0);
    let (mut in_block, mut in_comment) = (false, false);
    text.lines().enumerate().map(move |(number, line)| {
        let start = line.trim_start();
        let is_fence = start.starts_with("```") || start.starts_with("~~~");
        in_block ^= is_fence;
        let is_comment = in_comment || start.starts_with("<!--");
        in_comment = is_comment && !line.contains("-->");
        let is_form = start.starts_with(['#', '>', '$'])
            || start.starts_with("- [")
            || (start.starts_with("**") && start.trim_end().ends_with("**"));
        let is_code = line.starts_with(['\t'])
            || line.starts_with("  ")
            || start.starts_with("File \"")
            || start.split(' ').count() < 4;
        match () {
            () if number == title => (without_label(line), Part::Title),
            () if in_block || is_fence || is_comment || is_form || is_code => (line, Part::Other),
            () => (line, Part::Prose),
        }
    })
}

/// What follows a label such as `## Title:`.
fn without_label(line: &str) -> &str {
    let is_label =
        |label: &str| names_in(label).all(|word| FORM_WORDS.contains(&word.to_lowercase().as_str()));
    match line.split_once(':') {
        Some((label, rest))
            if is_label(label) && rest.starts_with([' ', '*']) && names_in(rest).next().is_some() =>
        {
            rest
        }
        _ => line,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_title_is_the_first_line_that_says_something() {
        let title = |text| lines(text).find(|(_, part)| *part == Part::Title).unwrap().0.trim();
        assert_eq!(title("## Title:\n\nRefunds fail\n\nMore"), "Refunds fail");
        assert_eq!(title("# Bug report: Refunds fail"), "Refunds fail");
        assert_eq!(title("request\nRefunds fail"), "request");
        assert_eq!(title("Request::send hangs"), "Request::send hangs");
        assert_eq!(title("## Title"), "## Title");
    }
}
